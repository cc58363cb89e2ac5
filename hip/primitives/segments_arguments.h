/* What the segmented kernels and the host both know. */
#pragma once
#include "core/arguments.h"
#include "tile/layout.h"

enum {
  WFI_SEGMENT_RUN = 16,          /* the most items of a segment that one work-item combines alone */
  WFI_SEGMENT_RUN_BYTES = 256,   /* and the most bytes */
  WFI_STAGED_THREAD_BYTES = 384, /* of shared memory for short segments, at most */
  WFI_WAVE_LOAD_BYTES = 192,     /* of a lane's registers, for a wave that owns its items */
  WFI_ROW_TEAM = 8,              /* lanes that share a short row */
  WFI_RUN_LEVELS = 32,           /* more than a tree of runs has */
  WFI_CHECK_BATCH = 8            /* segments that a work-item checks at once */
};

WFI_FOR_BOTH unsigned wfi_checked_by_a_block(unsigned block_size) {
  return WFI_CHECK_BATCH * (block_size < 32 ? 32 : block_size);
}

/* Short segments in shared memory: for each cell a total, then a flag for each level,
 * and then the cells' items. A spare word after each cell puts neighbouring work-items' runs in different
 * banks. There are cells for an eighth more than a tile, since a tile runs on to its last segment's end.
 * `bytes` never falls as items widen, so the host may count in the wider of a call's types. */
struct wfi_run_layout {
  unsigned long long length, cells, levels_at, items_at, bytes;
};

WFI_FOR_BOTH struct wfi_run_layout wfi_lay_out_runs(unsigned long long block_size, unsigned items_per_thread,
                                                    unsigned total_bytes, unsigned item_bytes) {
  unsigned length = items_per_thread < WFI_SEGMENT_RUN ? items_per_thread : (unsigned)WFI_SEGMENT_RUN;
  while (length * item_bytes > WFI_SEGMENT_RUN_BYTES)
    length /= 2;
  const unsigned cell_bytes = length * item_bytes + (item_bytes < 16 ? item_bytes : 16) + total_bytes;
  const unsigned wanted = ((items_per_thread + items_per_thread / 8) * cell_bytes + length - 1) / length;
  const unsigned long long room =
      block_size *
      (wanted < WFI_STAGED_THREAD_BYTES || block_size == 1 ? wanted : (unsigned)WFI_STAGED_THREAD_BYTES);
  const unsigned long long cells = room / cell_bytes, levels_at = cells * total_bytes;
  const struct wfi_run_layout layout = {length, cells, levels_at, (levels_at + WFI_RUN_LEVELS + 15) / 16 * 16,
                                        wfi_in_bank_rows(room + WFI_RUN_LEVELS + 16)};
  return layout;
}

/* How many items each lane takes at once where a wave goes through a segment, and whether they come together
 * in shared memory. With nothing staged, there are registers for more than a config's items. */
struct wfi_wave_load {
  unsigned items, transposes;
};

WFI_FOR_BOTH struct wfi_wave_load wfi_load_by_wave(unsigned items_per_thread, unsigned item_bytes, int maps) {
  struct wfi_wave_load load = {8 * items_per_thread, !maps && 16 % item_bytes != 0};
  while (load.items * (item_bytes < 3        ? 3
                       : item_bytes % 4 != 0 ? 2 * item_bytes
                                             : item_bytes) >
         WFI_WAVE_LOAD_BYTES)
    load.items /= 2;
  return load;
}

struct wfi_segment_list {
  const void *offsets; /* NULL: equal rows */
  unsigned long long count, row_items;
  unsigned is_wide, is_signed, base;
};

/* Where a tile starts; hip/primitives/segment_plan.hpp has the picture. */
struct wfi_cut {
  unsigned long long item;
  unsigned long long segment;       /* the one that holds the item before, or else 0 */
  unsigned long long chunk, chunks; /* of that segment, if it goes on; or else 0 */
};

/* For whole_segments.hpp. A launch's first blocks are owners, and the rest are tiles. */
struct wfi_whole_segments {
  unsigned long long owning_blocks;
  unsigned long long
      *wants_tiles;     /* the call's tag if an owner left its segment; NULL unless owners launch first */
  unsigned owned_items; /* the most that an owner takes, which is a multiple of a tile */
  unsigned tile_bits, by_waves;
};

enum wfi_segmented_phase { WFI_TILES, WFI_PLAN, WFI_WHOLE, WFI_SHORT_ROWS };

struct wfi_segmented_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_segment_list segments;
  struct wfi_cut *cuts;          /* one for each tile, and one more; NULL if there is no first launch */
  unsigned long long *bad_block; /* a tagged word; NULL unless that launch checks offsets */
  struct wfi_whole_segments whole;
  struct wfi_reporter reporter;
  unsigned phase, exclusive;
  struct wfi_init init;
};
