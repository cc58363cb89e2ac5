// The scan of each segment, in one pass, with the bits that it would have alone. The chunks of a long one
// pass their totals on as the tiles of a plain scan do.
#pragma once
#include "distributed.hpp"
#include "grid/tile_totals.hpp"
#include "segments.hpp"
#include "tile/block_scan.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op> struct part_scan {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using totals = tile_totals<Block, T, Op>;
  using runs = short_segments<Block, Out, Op>;

  const wfi_segmented_arguments &arguments;
  const Source &source;
  const Sink sink;
  const tile_part &part;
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
    complete(scanned, true, part.chunks.first_segment);
    io::store(sink, chunk, scanned.values, dynamic_shared_memory());
  }

  WF_DEVICE void together() const {
    using one = block<1, runs::length, 1, method::direct, method::direct>;
    const runs staged(part.chunks, dynamic_shared_memory());
    staged.load(source);
    look_back();
    using run_scan = block_scan<one, blocked<one>, T, Op>;
    const auto start = [&](const item_run &run, u32 count, run_scan &scanned) {
      staged.read(run.start, count, scanned.values);
      return scanned.scan_tile(arguments.exclusive, nullptr);
    };
    const auto finish = [&](const item_run &run, u32 count, u64 segment, run_scan &scanned) {
      complete(scanned, run.start == run.index * runs::length, segment);
      staged.write(run.start, count, scanned.values);
    };
    staged.for_each_run([&](const item_run &run) {
      run_scan scanned{};
      staged.join(run, run.count > 0 ? start(run, runs::length, scanned) : Op::identity(),
                  [&](const T &left) { scanned.prepend(left); });
      if (run.count > 0)
        finish(run, runs::length, arguments.outer ? part.chunks.segment_at(run.start) : 0, scanned);
    });
    staged.for_each_tail([&](const item_run &tail, u64 segment) {
      if (tail.count == 0)
        return;
      run_scan scanned;
      start(tail, tail.count, scanned);
      staged.subtrees_left_of(tail, [&](const T &left) { scanned.prepend(left); });
      finish(tail, afresh(tail.count), segment, scanned);
    });
    staged.store(sink);
  }

  WF_DEVICE void look_back() const {
    if (part.earlier_chunks == 0)
      return;
    tree.finish_looking(part.earlier_chunks, tree.start_looking(part.earlier_chunks), earlier);
    Block::barrier();
  }

  // Prepends the subtrees left of a chunk, the smallest first, and then init.
  template <class Scan> WF_DEVICE void complete(Scan &scanned, bool is_first_chunk, u64 segment) const {
    const int count = is_first_chunk ? count_bits(part.earlier_chunks) : 0;
    WF_NO_UNROLL
    for (int i = 0; i < count; ++i)
      scanned.prepend(earlier[i]);
    if (arguments.outer) {
      const auto &outer = static_cast<const outer_subtrees<T> *>(arguments.outer)[segment];
      WF_NO_UNROLL
      for (u32 i = 0; i < outer.count; ++i)
        scanned.prepend(outer.left[i]);
    }
    scanned.prepend(initial_value<Out, Op>(arguments.init));
    scanned.finish(arguments.exclusive);
  }
};

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_scan(const Arguments &arguments) {
  using parts = part_scan<Block, Source, Sink, Op>;
  WF_SHARED typename parts::totals::subtrees earlier;
  WF_SHARED wave_values<Block, typename parts::T> wave_totals;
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
  for_each_part<Block, parts::runs::capacity>(arguments, cuts, [&](const tile_part &part, bool is_alone) {
    const parts scan{arguments,
                     source,
                     Sink::of(arguments),
                     part,
                     {arguments.slots, span.tiles, index - part.earlier_chunks},
                     earlier};
    is_alone ? scan.alone(wave_totals) : scan.together();
  });
}

} // namespace wf::detail
