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
  /* An array that is spread over many devices has fewer than 2^this items. */
  WFI_MAX_SPREAD_BITS = 56,
  /* A tile in shared memory takes a multiple of this many bytes. */
  WFI_BANK_ROW_BYTES = 128,
  /* The most items of a segment that one work-item combines alone. */
  WFI_SEGMENT_RUN = 16
};

/* What every primitive's launch gets. It works on tiles [first_tile, first_tile + launch_tiles). */
struct wfi_launch_span {
  const void *in;
  void *out;
  unsigned long long n, tiles, first_tile;
  unsigned launch_tiles, blocks, prefetch;
};

/* The scratch through which a call's blocks pass totals to each other. */
struct wfi_tagged_slots {
  unsigned long long *words; /* tagged words */
  unsigned *counters;        /* zero between calls */
  unsigned tag;
};

/* A bad value that only the device can see. `call` and `rule` are the host's texts, which it only hands back.
 */
struct wfi_mistake {
  const char *call, *rule;
  unsigned long long value, is_signed;
};

struct wfi_reporter {
  struct wfi_mistake *to; /* host memory */
  const char *call, *rule;
};

struct wfi_init {
  unsigned long long bytes[WFI_MAX_ITEM_BYTES / 8];
  unsigned given; /* 0: the operator's identity */
};

struct wfi_scan_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  void *total;
  unsigned exclusive, pipeline_depth;
  struct wfi_init init;
};

struct wfi_reduce_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_init init;
};

enum wfi_difference_phase {
  WFI_DIFFERENCES,
  WFI_SAVE_EDGES,     /* in place: each tile's neighbouring item, before any is overwritten */
  WFI_SAVE_LAST_ITEM, /* of a share, as the output's type, for the next share */
  WFI_MEND_FIRST_ITEM /* of a share, which was copied, with the last item of the share before */
};

struct wfi_adjacent_difference_arguments {
  struct wfi_launch_span span;
  void *edges;
  unsigned phase, right;
};

struct wfi_select_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  const unsigned char *flags;
  void *rest;
  unsigned long long *count;
  unsigned long long capacity; /* of `out`, and of `rest` */
};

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
