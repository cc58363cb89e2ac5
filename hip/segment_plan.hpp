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
// continued. Chunk c of a segment lies c tiles after its chunk 0.
#pragma once
#include "arguments.h"
#include "block.hpp"

namespace wf::detail {

class segment_list {
public:
  WF_DEVICE explicit segment_list(const wfi_segmented_arguments &arguments)
      : list(arguments.segments), n(arguments.span.n) {}

  WF_DEVICE u64 start(u64 segment) const {
    if (!list.offsets)
      return segment * list.row_items;
    const u64 offset = list.is_wide ? wide()[segment] - wide()[0] : narrow()[segment] - narrow()[0];
    return offset < n ? offset : n;
  }

  // The start less `origin`, for one that lies within 2^32 items after it, and not past n.
  WF_DEVICE u32 start_after(u64 segment, u64 origin) const {
    const u32 low = !list.offsets  ? segment * list.row_items
                    : list.is_wide ? wide()[segment] - wide()[0]
                                   : narrow()[segment] - narrow()[0];
    return low - static_cast<u32>(origin);
  }

  // The segment that holds an item, if one does.
  WF_DEVICE u64 holding(u64 item) const {
    if (!list.offsets)
      return item / list.row_items;
    u64 segment = 0;
    for (u64 among = list.count; among > 1; among -= among / 2)
      if (start(segment + among / 2) <= item)
        segment += among / 2;
    return segment;
  }

private:
  const wfi_segment_list &list;
  u64 n;
  WF_DEVICE const u64 *wide() const { return static_cast<const u64 *>(list.offsets); }
  WF_DEVICE const u32 *narrow() const { return static_cast<const u32 *>(list.offsets); }
};

template <class Block> WF_DEVICE wfi_cut cut_before(u64 tile, const segment_list &segments, u64 count) {
  const u64 covered = segments.start(count);
  const u64 item = tile * Block::tile_items;
  if (item >= covered)
    return {covered, covered > 0 ? segments.holding(covered - 1) : 0, 0};
  const u64 segment = segments.holding(item);
  const u64 start = segments.start(segment);
  const u64 end = segments.start(segment + 1);
  const u64 chunk = (item - start + Block::tile_items - 1) / Block::tile_items;
  const u64 chunk_start = start + chunk * Block::tile_items;
  return chunk_start < end ? wfi_cut{chunk_start, segment, chunk} : wfi_cut{end, segment, 0};
}

// A tile's chunks. Positions count from its first item.
struct segment_tile {
  u64 index;
  wfi_cut own, next;
  segment_list segments;

  WF_DEVICE segment_tile(const wfi_segmented_arguments &arguments, u64 index)
      : index(index), own(arguments.cuts[index]), next(arguments.cuts[index + 1]), segments(arguments) {}

  WF_DEVICE u32 items() const { return next.item - own.item; }
  WF_DEVICE u32 start(u64 segment) const {
    return segment == own.segment ? 0 : segments.start_after(segment, own.item);
  }
  WF_DEVICE u32 end(u64 segment) const {
    return segment == next.segment ? items() : segments.start_after(segment + 1, own.item);
  }
  WF_DEVICE bool continues(u64 segment) const { return segment == own.segment && own.chunk != 0; }
  WF_DEVICE bool is_continued(u64 segment) const { return segment == next.segment && next.chunk != 0; }

  WF_DEVICE u64 segment_at(u32 position) const {
    u64 segment = own.segment;
    for (u64 among = next.segment - own.segment + 1; among > 1; among -= among / 2)
      if (segments.start_after(segment + among / 2, own.item) <= position)
        segment += among / 2;
    return segment;
  }
};

} // namespace wf::detail
