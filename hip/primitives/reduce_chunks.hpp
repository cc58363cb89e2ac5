// The reduction of a tile's chunks, each with the bits that its segment would have alone. The chunks of a
// long segment come together as the tiles of a plain reduction do.
#pragma once
#include "grid/gather_totals.hpp"
#include "tile/tile_total.hpp"
#include "tile_parts.hpp"

namespace wf::detail {

template <class Sink, class Op, class Arguments, class T>
WF_DEVICE void put_reduction(const Arguments &arguments, u64 index, const T &total) {
  using Out = typename Sink::item;
  Sink::of(arguments).put(index, convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
}

// store(segment, total) sees each segment that is not empty, in the block that completes it.
template <class Block, class Sink, class Op, class Arguments, class Source, class Range, class Store>
WF_DEVICE void reduce_chunks(const Arguments &arguments, const Source &source, u64 index, const Range &chunks,
                             const tile_cuts &cuts, Store store) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using runs = short_segments<Block, Out, Op, Range>;
  WF_SHARED wave_values<Block, T> wave_totals;
  WF_SHARED gathering<Block, T> gathered;

  // The first work-item has the total of the part's first chunk.
  const auto gather = [&](const tile_part<Range> &part, T total) {
    const u64 chunk = part.earlier_chunks, count = part.goes_on ? cuts.either[1].chunks : chunk + 1;
    const tree_among_others tree{index - chunk, arguments.span.tiles};
    if (gather_totals<Block, Op>(arguments.slots, tree, chunk, count, total, gathered) &&
        Block::thread() == 0)
      store(part.chunks.first_segment, total);
  };

  for_each_part<Block, runs::capacity>(chunks, cuts, [&](const tile_part<Range> &part, bool is_alone) {
    T first_total = Op::identity();
    if (is_alone) {
      first_total =
          tile_total<Block, Sink, Op>(source, {part.chunks.first_item, part.chunks.items}, wave_totals);
    } else {
      const runs staged(part.chunks, dynamic_shared_memory());
      staged.load(source);
      staged.for_each_run([&](const item_run &run) {
        staged.join(run,
                    run.count > 0 ? staged.template total_of<runs::length>(run.start, runs::length)
                                  : Op::identity(),
                    [](const T &) {});
      });
      staged.for_each_tail([&](const item_run &tail, u64 segment, auto most) {
        T total = tail.count > 0 ? staged.template total_of<decltype(most)::value>(tail.start, tail.count)
                                 : Op::identity();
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

} // namespace wf::detail
