// Reduce in one launch.
#pragma once
#include "core/operators.hpp"
#include "grid/gather_totals.hpp"
#include "grid/tickets.hpp"
#include "reduce_arguments.h"
#include "tile/tile_total.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce(const Arguments &arguments) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  const Source source(arguments);
  WF_SHARED wave_values<Block, T> wave_totals;
  WF_SHARED gathering<Block, T> gathered;

  start_early<Block>(arguments.span, 0,
                     source); // a tile that is prefetched just before it is loaded arrives later
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles)
    return;
  const u64 index = span.first_tile + block_index();
  T total = tile_total<Block, Sink, Op>(source, tile_at<Block>(index, span.n), wave_totals);
  if (gather_totals<Block, Op>(arguments.slots, lone_tree{}, index, span.tiles, total, gathered) &&
      Block::thread() == 0)
    Sink::of(arguments).put(0, convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
}

} // namespace wf::detail
