/* What bound.hpp and the host both know. */
#pragma once
#include "core/arguments.h"
#include "tile/layout.h"

enum { WFI_BOUND_SORTED, WFI_BOUND_NEEDLES, WFI_BOUND_OUT }; /* operands */
enum { WFI_MILESTONE_BITS = 4, WFI_MOST_SAMPLE_BYTES = 32 << 10 };

/* A tile's sample has fewer than 2^this items. One with more items than the tile has needles would not pay.
 */
WFI_FOR_BOTH unsigned wfi_sample_levels(unsigned long long tile_items, unsigned item_bytes) {
  unsigned levels = 0;
  while (2ULL << levels <= tile_items && (2ULL << levels) * item_bytes <= WFI_MOST_SAMPLE_BYTES)
    ++levels;
  return levels;
}

/* The span is the needles'. Its `device_n` limits `count`. */
struct wfi_bound_arguments {
  struct wfi_launch_span span;
  const void *sorted;
  unsigned long long count;
  void *milestones;               /* the last of every 2^WFI_MILESTONE_BITS sorted items; or NULL */
  unsigned long long flip;        /* gives a signed type's order to the unsigned one that the kernel has */
  unsigned long long last_needle; /* where needles are their indices: the largest that the type holds */
  unsigned is_upper, sets_milestones;
};
