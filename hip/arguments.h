/* The kernels' arguments, and the constants that size their memory. The C host code includes this too. */
#pragma once

enum {
  WFI_MAX_ITEM_BYTES = 64,
  /* Besides its tiles, a kernel keeps at most this many items in shared memory, or one a wave. */
  WFI_STATIC_SHARED_ITEMS = 144,
  /* A published value has at least a 32-byte sector to itself: polling one that a neighbour writes is slow.
   */
  WFI_MIN_SLOT_WORDS = 4,
  /* A reduction's block combines this many published totals a work-item. */
  WFI_TOTALS_PER_THREAD = 4,
  WFI_MAX_PIPELINE_DEPTH = 6,
  WFI_MAX_TILE_INDEX_BITS = 48,
  /* A tile in shared memory takes a multiple of this many bytes. */
  WFI_BANK_ROW_BYTES = 128
};

/* What every primitive's launch gets. It works on tiles [first_tile, first_tile + launch_tiles). */
struct wfi_launch_span {
  const void *in;
  void *out;
  unsigned long long n, tiles, first_tile;
  unsigned launch_tiles, blocks;
};

/* The scratch through which a call's blocks pass totals to each other. */
struct wfi_board {
  unsigned long long *slots; /* tagged words */
  unsigned *counters;        /* zero between calls */
  unsigned tag;
};

struct wfi_init {
  unsigned long long bytes[WFI_MAX_ITEM_BYTES / 8];
  unsigned given; /* 0: the operator's identity */
};

struct wfi_scan_arguments {
  struct wfi_launch_span span;
  struct wfi_board board;
  void *total;
  unsigned exclusive, pipeline_depth, prefetch;
  struct wfi_init init;
};

struct wfi_reduce_arguments {
  struct wfi_launch_span span;
  struct wfi_board board;
  struct wfi_init init;
};

struct wfi_adjacent_difference_arguments {
  struct wfi_launch_span span;
  void *edges;           /* in place: each tile's neighbouring item, saved before any is overwritten */
  unsigned saving_edges; /* this launch only fills `edges`, and its span counts blocks of them */
  unsigned right;
};
