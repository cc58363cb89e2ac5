/* What gather.hpp and the host both know. */
#pragma once
#include "core/arguments.h"
#include <wavefold/device/launch_abi.h>

enum { WFI_COLUMNS_A_LAUNCH = 16 };

/* An item moves as units of up to 16 bytes, as wide as its size and both addresses allow. */
struct wfi_gathered_column {
  const void *in;
  void *out;
  struct wfi_divisor units; /* of an item */
  unsigned unit_bytes;
};

/* The span is the indices'. */
struct wfi_gather_arguments {
  struct wfi_launch_span span;
  struct wfi_reporter reporter;
  unsigned long long items; /* of each column's `in` */
  unsigned tile_items;      /* fewer than the block's shape says, where items are large */
  unsigned is_wide, is_signed, count;
  struct wfi_gathered_column columns[WFI_COLUMNS_A_LAUNCH];
};
