// The order in which a tile takes its chunks.
#pragma once
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "short_segments.hpp"

namespace wf::detail {

// Some of a tile's chunks, and how the first of them stands in its segment.
template <class Range> struct tile_part {
  Range chunks;
  u64 earlier_chunks;
  bool goes_on; // in the next tile
};

// Cuts a tile into parts from its end: long chunks, which go through registers alone, and as many short ones
// as shared memory holds. The only chunk that another tile waits for thus comes first, and the only one that
// waits comes last.
template <class Block, u32 Capacity, class Range, class Visit>
WF_DEVICE void for_each_part(Range rest, const tile_cuts &cuts, Visit visit) {
  const wfi_cut &own = cuts.either[0], &next = cuts.either[1];
  if (Block::thread() == 0)
    rest.prefetch_offsets();
  const auto take_from = [&](u64 segment, bool goes_on) {
    return tile_part<Range>{rest.take_from(segment), segment == own.segment ? own.chunk : 0, goes_on};
  };
  // Most tiles of many segments fit, and then their loads need not wait for an offset.
  const auto ends_in_long_chunk = [&](bool goes_on, u32 longest) {
    if (!goes_on && rest.items <= Capacity && rest.last_segment - rest.first_segment > 1)
      return false;
    const u32 start = rest.start(rest.last_segment);
    return goes_on || start == 0 || (rest.items > Capacity && rest.items - start > longest);
  };

  // The usual case needs no loop, out of which compilers hoist more than registers hold.
  if constexpr (Capacity >= Block::tile_items) {
    if (rest.items > 0 && ends_in_long_chunk(next.chunk != 0, 0)) {
      visit(take_from(rest.last_segment, next.chunk != 0), true);
      if (rest.items > 0)
        Block::barrier();
    }
    if (rest.items > 0)
      visit(take_from(rest.first_segment, false), false);
  } else {
    WF_NO_UNROLL
    for (bool goes_on = next.chunk != 0; rest.items > 0; goes_on = false) {
      const bool is_alone = ends_in_long_chunk(goes_on, Capacity / 2);
      const u64 from = is_alone                 ? rest.last_segment
                       : rest.items <= Capacity ? rest.first_segment
                                                : rest.segment_at(rest.items - Capacity - 1) + 1;
      visit(take_from(from, goes_on), is_alone);
      Block::barrier();
    }
  }
}

} // namespace wf::detail
