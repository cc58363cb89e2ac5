/* What bound.hpp and the host both know. */
#pragma once
#include "core/arguments.h"
#include "tile/layout.h"

enum { WFI_BOUND_SORTED, WFI_BOUND_NEEDLES, WFI_BOUND_OUT }; /* operands */
enum { WFI_MOST_SAMPLE_BYTES = 32 << 10 };

/* Milestones form a tree over the sorted items. Level k has the last of every 2^(LEAF_BITS + k NODE_BITS). */
enum { WFI_LEAF_BITS = 4, WFI_NODE_BITS = 3, WFI_MILESTONE_LEVELS = 10 };

/* Where a level starts. Each is padded to whole nodes. */
WFI_FOR_BOTH unsigned long long wfi_milestones_below(unsigned long long count, unsigned level) {
  unsigned long long below = 0;
  for (unsigned k = 1; k <= level; ++k)
    below += ((count >> (WFI_LEAF_BITS + k * WFI_NODE_BITS)) + 1) << WFI_NODE_BITS;
  return below;
}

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
  void *milestones;               /* or NULL */
  unsigned long long flip;        /* gives a signed type's order to the unsigned one that the kernel has */
  unsigned long long last_needle; /* where needles are their indices: the last whose value the type holds */
  unsigned is_upper, sets_milestones;
};
