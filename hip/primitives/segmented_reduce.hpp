// The reduction of each segment, with the bits that it would have alone. The chunks of a long one come
// together as the tiles of a plain reduction do.
#pragma once
#include "distributed.hpp"
#include "grid/gather_totals.hpp"
#include "segments.hpp"
#include "tile/tile_total.hpp"
#include "whole_segments.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_segments(const Arguments &arguments, const Source &source) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using runs = short_segments<Block, Out, Op>;
  WF_SHARED tile_cuts cuts;
  WF_SHARED wave_values<Block, T> wave_totals;
  WF_SHARED gathering<Block, T> gathered;
  const wfi_launch_span &span = arguments.span;
  const u64 index = span.first_tile + block_index();

  const auto store = [&](u64 segment, const T &total) {
    if (arguments.exports)
      static_cast<T *>(span.out)[segment] = total;
    else
      Sink::of(arguments).put(segment, convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
  };
  // The first work-item has the total of the part's first chunk.
  const auto gather = [&](const tile_part &part, T total) {
    const u64 chunk = part.earlier_chunks, chunks = part.goes_on ? cuts.either[1].chunks : chunk + 1;
    const tree_among_others tree{index - chunk, span.tiles};
    if (gather_totals<Block, Op>(arguments.slots, tree, chunk, chunks, total, gathered) &&
        Block::thread() == 0)
      store(part.chunks.first_segment, total);
  };

  check_every_offset<Block>(arguments, cuts, [&](u64 segment, u64 items) {
    if (index == 0)
      fill_if_empty<Sink, Op>(arguments, segment, items);
  });
  find_cuts<Block>(arguments, index, log2_of<Block::tile_items>, cuts);
  for_each_part<Block, runs::capacity>(arguments, cuts, [&](const tile_part &part, bool is_alone) {
    T first_total = Op::identity();
    if (is_alone) {
      first_total =
          tile_total<Block, Sink, Op>(source, {part.chunks.first_item, part.chunks.items}, wave_totals);
    } else {
      const runs staged(part.chunks, dynamic_shared_memory());
      staged.load(source);
      staged.for_each_run([&](const item_run &run) {
        staged.join(run, run.count > 0 ? staged.total_of(run.start, runs::length) : Op::identity(),
                    [](const T &) {});
      });
      staged.for_each_tail([&](const item_run &tail, u64 segment) {
        T total = tail.count > 0 ? staged.total_of(tail.start, tail.count) : Op::identity();
        staged.subtrees_left_of(tail, [&](const T &left) { total = Op{}(left, total); });
        if (part.earlier_chunks > 0 && segment == part.chunks.first_segment)
          first_total = total;
        else
          store(segment, total);
      });
    }
    if (is_alone || part.earlier_chunks > 0)
      gather(part, first_total);
  });
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_reduce(const Arguments &arguments) {
  const Source source(arguments);
  start_early<Block>(arguments.span, arguments.phase == WFI_TILES, source);
  if constexpr (Block::lanes > 1)
    if (arguments.phase == WFI_WHOLE)
      return reduce_whole_segments<Block, Source, Sink, Op>(arguments, source);
  if (arguments.phase == WFI_TILES)
    reduce_segments<Block, Source, Sink, Op>(arguments, source);
  else if (arguments.phase == WFI_PLAN)
    plan_segments<Block, Sink, Op, true>(arguments);
  else
    join_shares<Block, typename Sink::item, Op>(arguments);
}

} // namespace wf::detail
