/* What the kernels of this folder and the host both know.
 *
 * A bin is a few 64-bit words, all zero while it is empty, and items are merged into them by integer atomics,
 * in any order. Bins are worked through in slabs. A slab keeps word p of all its bins side by side, as plane
 * p: real data touch only a few planes, so only those are ever in a cache, or read again. */
#pragma once
#include "core/arguments.h"
#include "tile/layout.h"
#include <wavefold/device/launch_abi.h>

/* An exact sum is the sum over its digits k of word[k] * 2^(16 k), with signed words. A narrow one holds
 * floats, and a wide one doubles and integers. */
enum {
  WFI_SUM_DIGIT_BITS = 16,
  WFI_NARROW_FIRST_DIGIT = -10,
  WFI_NARROW_DIGITS = 21,
  WFI_WIDE_FIRST_DIGIT = -68,
  WFI_WIDE_DIGITS = 135,
};

/* The planes after its digits, which are marks. The last tells a bin whose items cancel from an empty one. */
enum { WFI_PLUS_INFINITIES, WFI_MINUS_INFINITIES, WFI_NANS, WFI_WAS_HIT, WFI_EXTRA_PLANES };

enum {
  WFI_MOST_PLANES = WFI_WIDE_DIGITS + WFI_EXTRA_PLANES,
  WFI_MOST_CACHED_ITEMS = 1 << 23, /* of a block: an item's piece has 40 bits, and a cached word 64 */
  WFI_BLOCK_BUCKETS = 1024,        /* that a block tells apart as it splits items */
  WFI_ALIGNED_ITEMS = 16, /* a range of items that starts at a multiple of this can be loaded in packs */
};

/* Which of an exact sum's planes are in use, as tagged words that only rise: the end of its digits,
 * WFI_MOST_PLANES less their start, and whether any item was infinite or a NaN. */
enum { WFI_END_PLANE, WFI_PLANES_FROM_FIRST, WFI_HAS_MARKS, WFI_IN_USE_WORDS };

struct wfi_slab {
  unsigned long long *words, *in_use;
  unsigned long long first_bin;
  unsigned bins, tag;
  unsigned marks_hits; /* only a bin that starts from -0 needs WFI_WAS_HIT */
};

/* A block's cache of a slab's words. Without tags it has 2^copy_bits slots for each of them. */
struct wfi_cache_shape {
  unsigned slots, has_tags, copy_bits;
};

/* How items find their bins. */
struct wfi_finder {
  const void *keys;                     /* indices, a histogram's items, or segments' offsets; or NULL */
  const unsigned long long *item_range; /* where the slab's items start and end, if they were split */
  const unsigned long long *live_count; /* limits `count`, where only the device knows it; or NULL */
  unsigned long long count;             /* of rows of bins */
  unsigned long long width, segment_rows;
  unsigned is_wide, is_signed, base, has_offsets;
  /* A histogram's. Where `scale` is not 0, it gives an item's nearest edge. */
  const double *edges;
  double low, high, step, scale;
};

struct wfi_adding_arguments {
  struct wfi_launch_span span;
  struct wfi_slab slab;
  struct wfi_cache_shape cache;
  struct wfi_finder finder;
  struct wfi_reporter reporter;
};

struct wfi_emitting_arguments {
  struct wfi_box box;
  struct wfi_slab slab;
  struct wfi_cache_shape cache;
  struct wfi_reporter reporter;
  unsigned long long bins, index_base;
};

struct wfi_part {
  unsigned crowded, index; /* which of the crowded buckets, and which of its parts */
};

/* Those that have too many items for one block. Each is cut into parts, and has a slab. */
struct wfi_crowded_buckets {
  unsigned *buckets; /* NULL where the bins are not held in buckets */
  struct wfi_part *parts;
  unsigned long long *count_and_parts; /* 32 bits each, so that one atomic counts both */
  unsigned slab_words, most_for_a_block, part_items;
};

/* With crowded buckets, `slab` is the first one's. */
struct wfi_finishing_arguments {
  struct wfi_launch_span span;
  struct wfi_slab slab;
  struct wfi_finder finder;
  struct wfi_reporter reporter;
  struct wfi_crowded_buckets crowded;
  struct wfi_init init;
  int first_digit;
  unsigned digits, accumulates;
};

/* Items that have been sorted into `count` buckets of 2^bits bins. */
struct wfi_buckets {
  unsigned long long *item_ranges; /* a start and an end for each */
  unsigned long long *total;       /* of their items */
  unsigned *bins;                  /* the low 32 bits of each item's */
  unsigned long long room;         /* for items */
  unsigned count, bits;
};

enum wfi_splitting_phase { WFI_COUNT_BUCKETS, WFI_PLACE_BUCKETS, WFI_MOVE_ITEMS };

/* `span.out` gets the items. */
struct wfi_splitting_arguments {
  struct wfi_launch_span span;
  struct wfi_finder finder;
  struct wfi_reporter reporter;
  struct wfi_buckets buckets;
  struct wfi_crowded_buckets crowded;
  unsigned long long *counts;
  unsigned group_bits; /* an earlier split has brought 2^group_bits buckets together; or 0 */
  unsigned padding;    /* buckets start where these bits of an item's index are 0 */
  unsigned tiles_a_block, phase;
};

/* `finder` has the bins of the items that were split. */
struct wfi_holding_arguments {
  struct wfi_launch_span span;
  struct wfi_finishing_arguments finishing;
  struct wfi_finder finder;
  struct wfi_buckets buckets;
  unsigned slots, most_parts;
};

/* Two tables of the buckets, and then a tile's items, their bins and their buckets. */
WFI_FOR_BOTH unsigned long long wfi_bytes_to_split(unsigned long long tile_items,
                                                   unsigned long long item_bytes) {
  return WFI_BLOCK_BUCKETS * 12ULL + 48 + tile_items * (item_bytes + 6);
}

/* Words; which planes are in use; and a byte for each mark of each bin of an exact sum. */
WFI_FOR_BOTH unsigned long long wfi_bytes_to_hold(unsigned long long slots, unsigned word_bytes,
                                                  unsigned long long marked_bins) {
  return slots * word_bytes + 4ULL * WFI_IN_USE_WORDS + marked_bins * WFI_EXTRA_PLANES;
}
