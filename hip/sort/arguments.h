/* What the sorts' kernels and the host both know. */
#pragma once
#include "primitives/segments_arguments.h"

enum {
  WFI_RADIX_BITS = 8,
  WFI_DIGITS = 1 << WFI_RADIX_BITS,
  WFI_MOST_PASSES = 8,
  WFI_LOOK_BACK = 4 /* tiles whose counts are read at once */
};

/* The call's tagged words. The first are notes, one for each pass, that its digit varies. */
enum { WFI_ANY_LONG = WFI_MOST_PASSES, WFI_ANY_FOR_A_BLOCK, WFI_BAD_BLOCK, WFI_SORT_WORDS };

/* An even number, so that a sort in place can end where it started. A byte's second digit is 0. */
WFI_FOR_BOTH unsigned wfi_passes(unsigned key_bytes) { return key_bytes < 2 ? 2 : key_bytes; }

/* For a tile in shared memory, each wave's counts of digits, and the little that waves tell each other. */
WFI_FOR_BOTH unsigned long long wfi_radix_shared_bytes(unsigned long long tile_items, unsigned waves,
                                                       unsigned item_bytes) {
  return tile_items * item_bytes + waves * (4ULL * WFI_DIGITS + 64) + 8ULL * WFI_DIGITS + 64;
}

/* For the positions that a tile of top-k keeps, the counts of each digit, and two counts for each wave. */
enum { WFI_TILE_TO_K = 4 }; /* at least, where a round of selection is worth its launch */
WFI_FOR_BOTH unsigned long long wfi_top_k_shared_bytes(unsigned long long tile_items, unsigned block_size,
                                                       unsigned key_bytes) {
  return 4 * (tile_items / WFI_TILE_TO_K + 1ULL * key_bytes * WFI_DIGITS + 2ULL * block_size + 8);
}

/* Which type the keys have, and which way they go, so that one kernel serves all keys of a width. */
struct wfi_key_order {
  unsigned long long flip;     /* the bits of a key's code that are inverted */
  unsigned long long infinity; /* its bits; 0 for integers */
  unsigned long long last;     /* a key whose code is all ones */
};

/* Values of any size move as `count` units of 1, 2, 4 or 8 bytes. */
struct wfi_value_size {
  unsigned unit_bytes, count;
};

/* NULL values are the items' places where they are read, and NULL keys are not wanted where they are written.
 */
struct wfi_sort_arrays {
  void *keys, *values;
};

/* The array is cut into windows, each of as many items as a wave holds. This is what lies at one's start. */
struct wfi_window {
  unsigned long long first_segment; /* of those that start here or later */
  unsigned long long start, end;    /* of the segment before that one; both 0 if there is none */
  unsigned long long counts;        /* if that is long, which of the counts of digits are its own */
};

struct wfi_window_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_segment_list segments;
  struct wfi_reporter reporter;
  unsigned long long *bad_block; /* a tagged word; NULL for rows */
  struct wfi_window *windows;    /* NULL in the launch that checks the offsets */
  unsigned long long window_count, window_items, tile_items;
};

struct wfi_sort_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_key_order order;
  struct wfi_value_size value_size;
  struct wfi_sort_arrays in, out, spare;
  struct wfi_segment_list segments;
  const struct wfi_window *windows; /* NULL: a whole array, or rows of which a block has one */
  unsigned long long *counts;       /* of each long segment's digits; zero between calls */
  unsigned long long *progress;     /* a word for each digit of each tile */
  unsigned long long tiles_a_block; /* where digits are counted */
  unsigned pass, in_place, drops_keys;
};

/* The first k of each tile of each row, in no order but that of equal keys. */
struct wfi_select_first_arguments {
  struct wfi_launch_span span; /* whose n is a row's */
  struct wfi_key_order order;
  struct wfi_sort_arrays in, out;
  unsigned long long *out_n; /* where options.device_n is given, gets what it is to the next step */
  unsigned long long tiles_a_row, out_row_items;
  unsigned k;
};

/* The first k of each sorted segment. */
struct wfi_take_first_arguments {
  struct wfi_launch_span span;
  struct wfi_segment_list segments;
  struct wfi_sort_arrays in, out;
  unsigned long long k;
  unsigned key_bytes;
};

enum wfi_merge_phase { WFI_SORT_TILES, WFI_SPLIT, WFI_MERGE };

/* Merges a with b; or with `run_tiles`, a power of two, each pair of sorted runs of a. */
struct wfi_merge_arguments {
  struct wfi_launch_span span;
  struct wfi_key_order order;
  struct wfi_value_size value_size;
  struct wfi_sort_arrays a, b, out;
  /* For each tile, how many of its first run's items come before it. NULL: the tiles search for themselves.
   */
  unsigned long long *splits;
  unsigned long long a_n, run_tiles;
  unsigned ahead; /* how many items past its own a tile prefetches; 0 for none */
  unsigned phase;
};
