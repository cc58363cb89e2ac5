// How segments are shared out among tiles.
//
// A segment is cut into chunks of a tile's size W, counted from its own start, so that each chunk is a
// subtree of its pairwise order. Tile t takes the chunks that start among items [t W, (t + 1) W):
//
//   segments   |-------------- a --------------|- b -|- c -|---------- d --------
//   chunks     |     a0     |     a1     | a2  | b0  | c0  |     d0     |   d1
//   t W      ^            ^            ^            ^            ^            ^
//   tile       0            1            2     2     3     3            4
//
// So a tile has under 2 W items, only its first chunk can continue a segment, and only its last can be
// whole. Chunk c of a segment lies c tiles after its chunk 0.
#pragma once
#include "segments_arguments.h"
#include "tile/block.hpp"

namespace wf::detail {

class segment_list {
public:
  const u64 count;

  WF_DEVICE segment_list(const wfi_segment_list &list, u64 count) : count(count), list(list) {}

  WF_DEVICE u64 start(u64 segment) const {
    if (!list.offsets)
      return segment * list.row_items;
    return (list.is_wide ? wide()[segment] : narrow()[segment]) - list.base;
  }

  // The segment that holds an item, in steps that double from a guess, and then halve. Each waits for the
  // one before, and a good guess saves most of them. Bad offsets give some segment.
  WF_DEVICE u64 holding(u64 item, u64 guess) const {
    if (!list.offsets)
      return item / list.row_items;
    u64 low = guess < count ? guess : count - 1, among = 1;
    WF_NO_UNROLL
    for (u64 step = 1; low > 0 && start(low) > item; step *= 2) {
      among = step < low ? step : low;
      low -= among;
    }
    WF_NO_UNROLL
    while (low + among < count && start(low + among) <= item) {
      low += among;
      among = 2 * among < count - low ? 2 * among : count - low;
    }
    WF_NO_UNROLL
    for (; among > 1; among -= among / 2)
      if (start(low + among / 2) <= item)
        low += among / 2;
    return low;
  }

private:
  const wfi_segment_list &list;

  WF_DEVICE const u64 *wide() const { return static_cast<const u64 *>(list.offsets); }
  WF_DEVICE const u32 *narrow() const { return static_cast<const u32 *>(list.offsets); }
};

// For a tile of 2^`bits` items that starts at `item`, where the segment holds the item before.
WF_DEVICE wfi_cut cut_in_segment(u64 item, u64 segment, u64 start, u64 end, u32 bits) {
  const u32 width = 1U << bits;
  const u64 chunk = (item - start + width - 1) >> bits, chunks = (end - start + width - 1) >> bits;
  return chunk < chunks ? wfi_cut{start + chunk * width, segment, chunk, chunks}
                        : wfi_cut{end, segment, 0, 0};
}

WF_DEVICE wfi_cut cut_before(u64 tile, u64 tiles, u32 bits, const segment_list &segments) {
  const u32 width = 1U << bits;
  if (segments.count == 0)
    return {};
  const u64 first = segments.start(0), covered = segments.start(segments.count);
  const u64 item = tile * width < covered ? tile * width : covered;
  if (item <= first)
    return {first, 0, 0, 0};
  const u64 segment = segments.holding(item - 1, (segments.count << 16) / tiles * tile >> 16);
  return cut_in_segment(item, segment, segments.start(segment), segments.start(segment + 1), bits);
}

struct tile_cuts {
  wfi_cut either[2]; // before the tile, and after it
  bool has_bad_offset;
};

// Neighbouring chunks of one tile. Positions count from their first item, so an offset's low word is enough.
// starts(segment) gives that word, counted from item `zero`.
template <class Starts> class chunk_range {
public:
  u64 first_item, first_segment, last_segment; // which may have no items here
  u32 items;

  WF_DEVICE chunk_range(const Starts &starts, u64 zero, const tile_cuts &cuts)
      : first_item(cuts.either[0].item), first_segment(cuts.either[0].segment),
        last_segment(cuts.either[1].segment), items(cuts.either[1].item - first_item), starts(starts),
        origin(first_item - zero) {}

  WF_DEVICE u32 start(u64 segment) const { return segment == first_segment ? 0 : position_of(segment); }
  WF_DEVICE u32 end(u64 segment) const { return segment == last_segment ? items : position_of(segment + 1); }

  WF_DEVICE u64 segment_at(u32 position) const {
    u64 segment = first_segment;
    WF_NO_UNROLL
    for (u64 among = last_segment - first_segment + 1; among > 1; among -= among / 2)
      if (position_of(segment + among / 2) <= position)
        segment += among / 2;
    return segment;
  }

  // Takes the chunks from this segment on out of the range.
  WF_DEVICE chunk_range take_from(u64 segment) {
    const u32 position = start(segment);
    chunk_range taken = *this;
    taken.first_item += position;
    taken.first_segment = segment;
    taken.items -= position;
    taken.origin += position;
    items = position;
    if (position > 0)
      last_segment = position_of(segment - 1) < position || segment - 1 == first_segment
                         ? segment - 1
                         : segment_at(position - 1);
    return taken;
  }

  WF_DEVICE void prefetch_offsets() const { starts.prefetch(first_segment, last_segment - first_segment); }

private:
  Starts starts;
  u32 origin;

  WF_DEVICE u32 position_of(u64 segment) const { return starts(segment) - origin; }
};

struct given_starts {
  const u32 *words; // or null, for rows
  u32 is_wide, row_items;

  WF_DEVICE u32 operator()(u64 segment) const {
    return words ? words[segment << is_wide] : static_cast<u32>(segment) * row_items;
  }
  WF_DEVICE void prefetch(u64 first, u64 count) const {
    if (words && count >> 16 == 0)
      detail::prefetch(words + (first << is_wide), static_cast<u32>(count) * sizeof(u32) << is_wide);
  }
};

WF_DEVICE chunk_range<given_starts> chunks_between(const wfi_segment_list &list, const tile_cuts &cuts) {
  return {{static_cast<const u32 *>(list.offsets), list.is_wide, static_cast<u32>(list.row_items)},
          list.offsets ? -u64{list.base} : 0,
          cuts};
}

} // namespace wf::detail
