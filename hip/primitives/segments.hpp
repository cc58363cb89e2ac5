// What the scan and the reduction of segments share: from the offsets to a tile's chunks.
#pragma once
#include "grid/tickets.hpp"
#include "segment_check.hpp"
#include "segment_plan.hpp"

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

} // namespace wf::detail
