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
  WFI_MOST_BUCKETS = 256,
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
  unsigned long long bins;
};

struct wfi_finishing_arguments {
  struct wfi_launch_span span;
  struct wfi_slab slab;
  struct wfi_finder finder;
  struct wfi_reporter reporter;
  struct wfi_init init;
  int first_digit;
  unsigned digits, accumulates;
};

enum wfi_splitting_phase { WFI_COUNT_BUCKETS, WFI_PLACE_BUCKETS, WFI_MOVE_ITEMS };

/* A bucket is 2^bucket_bits bins. `span.out` gets the items, bucket by bucket. */
struct wfi_splitting_arguments {
  struct wfi_launch_span span;
  struct wfi_finder finder;
  struct wfi_reporter reporter;
  unsigned long long *counts, *item_ranges;
  unsigned *bins_in_bucket; /* of each moved item */
  unsigned long long room;  /* for moved items */
  unsigned buckets, bucket_bits, phase;
};

/* A tile's items, their bins and their buckets, after three tables of the buckets. */
WFI_FOR_BOTH unsigned long long wfi_bytes_to_split(unsigned long long tile_items,
                                                   unsigned long long item_bytes) {
  return WFI_MOST_BUCKETS * 16ULL + wfi_in_bank_rows(tile_items * item_bytes) + tile_items * 5;
}
