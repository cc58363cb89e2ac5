// Reduce in one launch.
#pragma once
#include "core/operators.hpp"
#include "grid/gather_totals.hpp"
#include "grid/tickets.hpp"
#include "reduce_arguments.h"
#include "tile/tile_total.hpp"

namespace wf::detail {

// total_of(tile, wave_totals) gives the first work-item a tile's total.
template <class Block, class Sink, class Op, class Arguments, class TotalOf>
WF_DEVICE void reduce_tiles(const Arguments &arguments, TotalOf total_of) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  WF_SHARED wave_values<Block, T> wave_totals;
  WF_SHARED gathering<Block, T> gathered;

  start_early<Block>(arguments.span, 0); // a tile that is prefetched just before it is loaded arrives later
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles)
    return;
  const u64 index = span.first_tile + block_index();
  T total = total_of(tile_at<Block>(index, span.n), wave_totals);
  if (gather_totals<Block, Op>(arguments.slots, lone_tree{}, index, span.tiles, total, gathered) &&
      Block::thread() == 0)
    Sink::of(arguments).put(0, convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce(const Arguments &arguments) {
  const Source source(arguments);
  reduce_tiles<Block, Sink, Op>(arguments, [&](tile tile, auto &wave_totals) {
    return tile_total<Block, Sink, Op>(source, tile, wave_totals);
  });
}

} // namespace wf::detail
