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

  // The segment that holds an item, if one does.
  WF_DEVICE u64 holding(u64 item) const {
    if (!list.offsets)
      return item / list.row_items;
    u64 segment = 0;
    WF_NO_UNROLL
    for (u64 among = count; among > 1; among -= among / 2)
      if (start(segment + among / 2) <= item)
        segment += among / 2;
    return segment;
  }

private:
  const wfi_segment_list &list;
  WF_DEVICE const u64 *wide() const { return static_cast<const u64 *>(list.offsets); }
  WF_DEVICE const u32 *narrow() const { return static_cast<const u32 *>(list.offsets); }
};

template <class Block> WF_DEVICE wfi_cut cut_before(u64 tile, const segment_list &segments) {
  if (segments.count == 0)
    return {};
  const u64 covered = segments.start(segments.count);
  const u64 first = segments.start(0);
  const u64 item = tile * Block::tile_items < first ? first : tile * Block::tile_items;
  if (item >= covered)
    return {covered, covered > 0 ? segments.holding(covered - 1) : 0, 0};
  const u64 segment = segments.holding(item);
  const u64 start = segments.start(segment);
  const u64 end = segments.start(segment + 1);
  const u64 chunk = (item - start + Block::tile_items - 1) / Block::tile_items;
  const u64 chunk_start = start + chunk * Block::tile_items;
  return chunk_start < end ? wfi_cut{chunk_start, segment, chunk} : wfi_cut{end, segment, 0};
}

// The chunks between two cuts. Positions count from the first item, so an offset's low word is enough.
class chunk_range {
public:
  const wfi_cut own, next;

  WF_DEVICE chunk_range(const wfi_segment_list &list, const wfi_cut &own, const wfi_cut &next)
      : own(own), next(next), words(static_cast<const u32 *>(list.offsets)), is_wide(list.is_wide),
        row_items(list.row_items), origin(own.item + (words ? list.base : 0)) {}

  WF_DEVICE u32 items() const { return next.item - own.item; }
  WF_DEVICE u32 start(u64 segment) const { return segment == own.segment ? 0 : position_of(segment); }
  WF_DEVICE u32 end(u64 segment) const {
    return segment == next.segment ? items() : position_of(segment + 1);
  }

  WF_DEVICE u64 segment_at(u32 position) const {
    u64 segment = own.segment;
    WF_NO_UNROLL
    for (u64 among = next.segment - own.segment + 1; among > 1; among -= among / 2)
      if (position_of(segment + among / 2) <= position)
        segment += among / 2;
    return segment;
  }

private:
  const u32 *words;
  u32 is_wide, row_items, origin;

  WF_DEVICE u32 position_of(u64 segment) const {
    return (words ? words[segment << is_wide] : static_cast<u32>(segment) * row_items) - origin;
  }
};

// Where a tile's last chunk starts if that is whole, and otherwise where the tile ends.
template <class Block> WF_DEVICE wfi_cut cut_before_whole_chunk(const chunk_range &tile) {
  if (tile.next.chunk != 0)
    return {tile.next.item - Block::tile_items, tile.next.segment, tile.next.chunk - 1};
  const bool is_alone = tile.items() == Block::tile_items && tile.end(tile.own.segment) == Block::tile_items;
  return {is_alone ? tile.own.item : tile.next.item, is_alone ? tile.own.segment : tile.next.segment,
          is_alone ? tile.own.chunk : 0};
}

} // namespace wf::detail
