// The reduction of each segment, by offsets or equal rows.
#pragma once
#include "reduce_chunks.hpp"
#include "segments.hpp"
#include "short_rows.hpp"
#include "whole_segments.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_segments(const Arguments &arguments, const Source &source) {
  WF_SHARED tile_cuts cuts;
  const u64 index = arguments.span.first_tile + block_index();
  check_every_offset<Block>(arguments, cuts, [&](u64 segment, u64 items) {
    if (index == 0)
      fill_if_empty<Sink, Op>(arguments, segment, items);
  });
  find_cuts<Block>(arguments, index, log2_of<Block::tile_items>, cuts);
  reduce_chunks<Block, Sink, Op>(
      arguments, source, index, chunks_between(arguments.segments, cuts), cuts,
      [&](u64 segment, const auto &total) { put_reduction<Sink, Op>(arguments, segment, total); });
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_reduce(const Arguments &arguments) {
  const Source source(arguments);
  start_early<Block>(arguments.span, arguments.phase == WFI_TILES, source);
  // Each test is afresh. As one switch, the phases would hold AMD's scalar registers for each other.
  const auto is_phase = [&](u32 phase) {
    return uniform_afresh(Block::wave::lanes(), arguments.phase) == phase;
  };
  if (!is_phase(WFI_TILES) && !is_phase(WFI_WHOLE)) {
    if constexpr (has_row_teams<Block, Source>)
      if (is_phase(WFI_SHORT_ROWS))
        return reduce_short_rows<Block, Source, Sink, Op>(arguments, source);
    return plan_segments<Block, Sink, Op, true>(arguments);
  }
  if constexpr (Block::lanes > 1)
    if (is_phase(WFI_WHOLE))
      return reduce_whole_segments<Block, Source, Sink, Op>(arguments, source);
  reduce_segments<Block, Source, Sink, Op>(arguments, source);
}

} // namespace wf::detail
