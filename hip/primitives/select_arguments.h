/* What select.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

/* The variants of a call, and its operands. */
enum wfi_selection { WFI_SELECT_FLAGGED, WFI_PARTITION, WFI_UNIQUE, WFI_SELECT_IF };
enum { WFI_SELECT_IN, WFI_SELECT_FLAGS, WFI_SELECT_OUT, WFI_SELECT_REST, WFI_SELECT_COUNT };

struct wfi_select_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  const unsigned char *flags;
  void *rest;
  unsigned long long *count;
  unsigned long long capacity; /* of `out`, and of `rest` */
};
