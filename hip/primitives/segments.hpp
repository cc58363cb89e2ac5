// What the scan and the reduction of segments share: from the offsets to a tile's chunks.
#pragma once
#include "grid/tickets.hpp"
#include "segment_check.hpp"
#include "short_segments.hpp"

namespace wf::detail {

// A first launch, where there are too many offsets for every tile to read. A block checks some of them, and
// a work-item finds a cut.
template <class Block, class Sink, class Op, bool Reduces, class Arguments>
WF_DEVICE void plan_segments(const Arguments &arguments) {
  constexpr u32 checked = wfi_checked_by_a_block(Block::size);
  const wfi_segment_list &list = arguments.segments;
  const u64 block = arguments.span.first_tile + block_index(), i = block * Block::size + Block::thread();
  const u32 count = block < list.count / checked    ? checked
                    : block == list.count / checked ? list.count % checked
                                                    : 0;
  const auto fill = [&](u64 segment, u64 items) {
    if constexpr (Reduces)
      fill_if_empty<Sink, Op>(arguments, segment, items);
  };
  if (check_segments<Block>(arguments, block * checked, count, fill))
    note_bad_block(arguments, block);
  if (i <= arguments.span.tiles)
    arguments.cuts[i] = cut_before(i, arguments.span.tiles, log2_of<Block::tile_items>, {list, list.count});
}

struct tile_cuts {
  wfi_cut either[2]; // before the tile, and after it
  bool has_bad_offset;
};

WF_DEVICE bool are_unchecked(const wfi_segmented_arguments &arguments) {
  return arguments.segments.offsets && !arguments.cuts && !arguments.bad_block;
}

// Where there was no first launch.
template <class Block, class Visit>
WF_DEVICE void check_every_offset(const wfi_segmented_arguments &arguments, tile_cuts &shared, Visit visit) {
  if (!are_unchecked(arguments))
    return;
  if (Block::thread() == 0)
    shared.has_bad_offset = false;
  Block::barrier();
  if (check_segments<Block>(arguments, 0, arguments.segments.count, visit))
    shared.has_bad_offset = true;
  Block::barrier();
}

// From the first launch, unless it made none or found a bad offset. A tile has 2^`bits` items. With one
// block barrier.
template <class Block>
WF_DEVICE void find_cuts(const wfi_segmented_arguments &arguments, u64 tile, u32 bits, tile_cuts &shared) {
  const wfi_segment_list &list = arguments.segments;
  WF_NO_UNROLL
  for (u32 side = Block::thread(); side < 2; side += Block::size) {
    u32 bad_block = 0;
    wfi_cut cut = arguments.cuts ? wfi_cut(arguments.cuts[tile + side]) : wfi_cut{};
    const bool is_bad =
        are_unchecked(arguments) ? shared.has_bad_offset : has_bad_block(arguments, bad_block);
    if (is_bad || !arguments.cuts) {
      const u64 from = u64{bad_block} * wfi_checked_by_a_block(Block::size);
      const u64 count = is_bad ? good_segments(arguments, from, tile + side == 0) : list.count;
      cut = cut_before(tile + side, arguments.span.tiles, bits, {list, count});
    }
    shared.either[side] = cut;
  }
  Block::barrier();
}

// Some of a tile's chunks, and how the first of them stands in its segment.
struct tile_part {
  chunk_range chunks;
  u64 earlier_chunks;
  bool goes_on; // in the next tile
};

// Cuts a tile into parts from its end: long chunks, which go through registers alone, and as many short ones
// as shared memory holds. The only chunk that another tile waits for thus comes first, and the only one that
// waits comes last.
template <class Block, u32 Capacity, class Visit>
WF_DEVICE void for_each_part(const wfi_segmented_arguments &arguments, const tile_cuts &cuts, Visit visit) {
  const wfi_cut &own = cuts.either[0], &next = cuts.either[1];
  chunk_range rest(arguments.segments, own, next);
  if (Block::thread() == 0)
    rest.prefetch_offsets();
  const auto take_from = [&](u64 segment, bool goes_on) {
    return tile_part{rest.take_from(segment), segment == own.segment ? own.chunk : 0, goes_on};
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
