/* What reduce_by_key.hpp and the host both know. */
#pragma once
#include "segments_arguments.h"

enum { WFI_BY_KEY_KEYS, WFI_BY_KEY_IN, WFI_BY_KEY_KEYS_OUT, WFI_BY_KEY_OUT, WFI_BY_KEY_COUNT }; /* operands */

struct wfi_by_key_arguments {
  struct wfi_segmented_arguments runs; /* whose count is the capacity */
  const unsigned long long *edges;     /* how many offsets there would be, with room for all */
  unsigned long long *count;
  const void *keys;
  void *keys_out;
  unsigned key_bytes;
};
