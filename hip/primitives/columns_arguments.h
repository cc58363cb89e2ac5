/* What the kernels of columns and the host both know. */
#pragma once
#include "segments_arguments.h"
#include <wavefold/device/launch_abi.h>

enum {
  WFI_COLUMN_GROUP_BITS = 3, /* a column's tree has groups of 2^this chunks */
  WFI_MAX_SPREAD_BITS = 56   /* an array that is spread over many devices has fewer than 2^this rows */
};

/* A team takes a chunk of rows in a strip of columns: hip/primitives/column_teams.hpp has the picture. */
struct wfi_teams {
  unsigned long long width, strips;
  struct wfi_divisor across;
  unsigned down_bits, in_block, transposes;
};

/* For one device's share of a spread array, whose segments are whole subtrees. Arrays hold accumulators. */
struct wfi_share_part {
  unsigned long long origin; /* the share's first row */
  void *outer;               /* for each segment, `depth` rows: the subtrees left of it, the smallest first */
  unsigned depth;
  unsigned exports; /* a reduction leaves out init, and keeps the accumulator's type */
};

/* Subtrees that cover a spread array from its start. Those from `first_own` on are this device's segments. */
struct wfi_join {
  const void *totals;          /* a row for each */
  const unsigned char *levels; /* a subtree has 2^level rows */
  unsigned long long count, first_own;
  void *by_level; /* room for `depth` rows */
  unsigned reduces;
};

enum wfi_column_phase { WFI_CHUNKS, WFI_CHECK, WFI_JOIN };

/* `span.n` counts rows, and its tiles are blocks. */
struct wfi_column_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_teams teams;
  struct wfi_segment_list segments;
  const unsigned long long *device_count; /* limits the segments' count; or NULL */
  unsigned long long *bad_block;          /* as in wfi_segmented_arguments */
  struct wfi_reporter reporter;
  void *total;
  struct wfi_share_part share;
  struct wfi_join join;
  unsigned long long *indices; /* these two are for arg_reduce.hpp */
  unsigned long long flip;
  unsigned phase, exclusive;
  struct wfi_init init;
};

/* A team for each strip of each of these. A segment has a chunk even if it is empty. */
WFI_FOR_BOTH unsigned long long wfi_chunk_places(int has_offsets, unsigned long long count,
                                                 unsigned long long rows, unsigned chunk_bits) {
  const unsigned long long chunks = (rows + (1ULL << chunk_bits) - 1 + (rows == 0)) >> chunk_bits;
  return has_offsets ? count + chunks : count * chunks;
}
