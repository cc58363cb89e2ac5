/* What segments.hpp and the host both know. */
#pragma once
#include "core/arguments.h"
#include "tile/layout.h"

enum {
  /* The most items of a segment that one work-item combines alone. */
  WFI_SEGMENT_RUN = 16,
  /* An array that is spread over many devices has fewer than 2^this items. */
  WFI_MAX_SPREAD_BITS = 56
};

/* Short segments in shared memory: a total for each run, and then up to two tiles of items. A spare item
 * after each run puts neighbouring work-items' runs in different banks. */
struct wfi_run_layout {
  unsigned long long length, spare, items_at, bytes;
};

WFI_FOR_BOTH struct wfi_run_layout wfi_lay_out_runs(unsigned long long block_size, unsigned items_per_thread,
                                                    unsigned total_bytes, unsigned item_bytes) {
  const unsigned length = items_per_thread < WFI_SEGMENT_RUN ? items_per_thread : (unsigned)WFI_SEGMENT_RUN;
  const unsigned long long runs = 2 * block_size * items_per_thread / length;
  const unsigned spare = length > 1 && block_size > 1;
  const unsigned long long items_at = wfi_in_bank_rows(runs * total_bytes);
  const struct wfi_run_layout layout = {length, spare, items_at,
                                        items_at + wfi_in_bank_rows(runs * (length + spare) * item_bytes)};
  return layout;
}

struct wfi_segment_list {
  const void *offsets; /* NULL: equal rows */
  unsigned long long count, row_items;
  unsigned is_wide, is_signed, base;
};

/* Where a tile starts; hip/primitives/segment_plan.hpp has the picture. */
struct wfi_cut {
  unsigned long long item;
  unsigned long long segment; /* the one that holds that item, or one before it that ends there */
  unsigned long long chunk;   /* of that segment, or 0 */
};

/* Subtrees that cover a spread array from its start. Those from `first_own` on are this device's segments. */
struct wfi_join {
  const void *totals;
  const unsigned char *levels; /* a subtree has 2^level items */
  unsigned long long count, first_own;
  void *outer, *reduction;
};

enum wfi_segmented_phase { WFI_TILES, WFI_CHECK, WFI_PLAN, WFI_JOIN };

struct wfi_segmented_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_segment_list segments;
  struct wfi_cut *cuts; /* one for each tile, and one more */
  const void *outer;    /* for a share: what lies left of each segment */
  struct wfi_join join;
  struct wfi_reporter reporter;
  unsigned phase, exclusive;
  unsigned exports; /* a reduction leaves out init, and keeps the accumulator's type */
  struct wfi_init init;
};
