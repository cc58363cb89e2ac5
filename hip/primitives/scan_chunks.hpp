// The scan of a tile's chunks, each with the bits that its segment would have alone. The chunks of a long
// segment pass their totals on as the tiles of a plain scan do.
#pragma once
#include "grid/tile_totals.hpp"
#include "tile/block_scan.hpp"
#include "tile/tile_io.hpp"
#include "tile_parts.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments, class Range> struct part_scan {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using totals = tile_totals<Block, T, Op>;
  using runs = short_segments<Block, Out, Op, Range>;

  const Arguments &arguments;
  const Source &source;
  const tile_part<Range> &part;
  const totals tree; // of the part's first segment
  typename totals::subtrees &earlier;

  WF_DEVICE void alone(wave_values<Block, T> &wave_totals) const {
    using io = tile_io<Block, Source, Sink, Op>;
    const tile chunk{part.chunks.first_item, part.chunks.items};
    block_scan<Block, typename io::held, T, Op> scanned;
    io::load(source, chunk, scanned.values, dynamic_shared_memory());
    io::pad(chunk, scanned.values, Op::identity());
    const T total = scanned.scan_tile(arguments.exclusive, &wave_totals);
    if (part.goes_on) {
      tree.publish_tile(part.earlier_chunks, total);
      tree.close_groups(part.earlier_chunks, total);
    }
    look_back();
    complete(scanned, true);
    io::store(Sink::of(arguments), chunk, scanned.values, dynamic_shared_memory());
  }

  WF_DEVICE void together() const {
    constexpr int length = runs::length;
    const runs staged(part.chunks, dynamic_shared_memory());
    staged.load(source);
    look_back();
    const auto is_in_first_chunk = [](const item_run &run) { return run.start == run.index * length; };
    staged.for_each_run([&](const item_run &run) {
      lone_scan<length, T, Op> scanned{};
      T total = Op::identity();
      if (run.count > 0) {
        staged.template read<length>(run.start, length, scanned.values);
        total = scanned.scan_tile(arguments.exclusive, nullptr);
      }
      staged.join(run, total, [&](const T &left) { scanned.prepend(left); });
      if (run.count > 0) {
        complete(scanned, is_in_first_chunk(run));
        staged.template write<length>(run.start, length, scanned.values);
      }
    });
    staged.for_each_tail([&](const item_run &tail, u64 /*segment*/, auto most) {
      constexpr int items = decltype(most)::value;
      if (tail.count == 0)
        return;
      lone_scan<items, T, Op> scanned;
      staged.template read<items>(tail.start, tail.count, scanned.values);
      scanned.scan_tile(arguments.exclusive, nullptr);
      staged.subtrees_left_of(tail, [&](const T &left) { scanned.prepend(left); });
      complete(scanned, is_in_first_chunk(tail));
      staged.template write<items>(tail.start, afresh(tail.count), scanned.values);
    });
    staged.store(Sink::of(arguments));
  }

  WF_DEVICE void look_back() const {
    if (part.earlier_chunks == 0)
      return;
    tree.finish_looking(part.earlier_chunks, tree.start_looking(part.earlier_chunks), earlier);
    Block::barrier();
  }

  // Prepends the subtrees left of a chunk, the smallest first, and then init.
  template <class Scan> WF_DEVICE void complete(Scan &scanned, bool is_first_chunk) const {
    const int count = is_first_chunk ? count_bits(part.earlier_chunks) : 0;
    WF_NO_UNROLL
    for (int i = 0; i < count; ++i)
      scanned.prepend(earlier[i]);
    scanned.prepend(initial_value<Out, Op>(arguments.init));
    scanned.finish(arguments.exclusive);
  }
};

template <class Block, class Sink, class Op, class Arguments, class Source, class Range>
WF_DEVICE void scan_chunks(const Arguments &arguments, const Source &source, u64 index, const Range &chunks,
                           const tile_cuts &cuts) {
  using parts = part_scan<Block, Source, Sink, Op, Arguments, Range>;
  WF_SHARED typename parts::totals::subtrees earlier;
  WF_SHARED wave_values<Block, typename parts::T> wave_totals;
  for_each_part<Block, parts::runs::capacity>(chunks, cuts, [&](const tile_part<Range> &part, bool is_alone) {
    const parts scan{arguments,
                     source,
                     part,
                     {arguments.slots, arguments.span.tiles, index - part.earlier_chunks},
                     earlier};
    is_alone ? scan.alone(wave_totals) : scan.together();
  });
}

} // namespace wf::detail
