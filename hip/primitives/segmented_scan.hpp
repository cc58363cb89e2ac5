// The scan of each segment, by offsets or equal rows, in one pass.
#pragma once
#include "scan_chunks.hpp"
#include "segments.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_scan(const Arguments &arguments) {
  WF_SHARED tile_cuts cuts;
  WF_SHARED u32 ticket;
  const wfi_launch_span &span = arguments.span;
  const Source source(arguments);

  start_early<Block>(span, arguments.phase == WFI_TILES, source);
  if (arguments.phase == WFI_PLAN)
    return plan_segments<Block, Sink, Op, false>(arguments);
  if (arguments.cuts && Block::thread() == Block::size - 1) // the ticket will be near the block's id
    prefetch(arguments.cuts + span.first_tile + block_index(), 2 * sizeof(wfi_cut));
  const bool may_wait = arguments.segments.offsets || arguments.segments.row_items > Block::tile_items;
  const u64 index =
      may_wait ? draw_tile<Block>(span, arguments.slots, ticket) : span.first_tile + block_index();
  check_every_offset<Block>(arguments, cuts, [](u64 /*segment*/, u64 /*items*/) {});
  find_cuts<Block>(arguments, index, log2_of<Block::tile_items>, cuts);
  scan_chunks<Block, Sink, Op>(arguments, source, index, chunks_between(arguments.segments, cuts), cuts);
}

} // namespace wf::detail
