/* What fill.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

enum wfi_filling { WFI_ONE_VALUE, WFI_SEQUENCE }; /* the variants of a call */
enum { WFI_FILL_PACK_BYTES = 16 };

/* The output is units, `period` to an item. Unit i is first + i * step if that is 1, and else the pattern's.
 */
struct wfi_fill_arguments {
  struct wfi_launch_span span;
  unsigned long long first, step;
  unsigned period, packs_per_thread;
  unsigned long long pattern[(WFI_MAX_ITEM_BYTES + WFI_FILL_PACK_BYTES) / 8]; /* an item, over and over */
};
