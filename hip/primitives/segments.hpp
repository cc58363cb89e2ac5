// Scan and reduce of each segment, in one pass, with the bits that the segment would have alone. The
// chunks of a long segment pass their totals on as the tiles of a plain scan do.
#pragma once
#include "core/operators.hpp"
#include "distributed.hpp"
#include "grid/tickets.hpp"
#include "grid/tile_totals.hpp"
#include "segment_check.hpp"
#include "short_segments.hpp"
#include "tile/block_scan.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

// What lies left of some of a tile's chunks, and what the last passes to the next tile.
template <class Block, class Sink, class Op> class chunk_chain {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using totals = tile_totals<Block, T, Op>;

public:
  WF_DEVICE chunk_chain(const wfi_segmented_arguments &arguments, u64 tile, const wfi_cut &first,
                        typename totals::subtrees &storage)
      : arguments(arguments), first(first), tree(arguments.slots, arguments.span.tiles, tile - first.chunk),
        earlier_chunks(storage) {}

  WF_DEVICE void pass_on(const T &total) const {
    tree.publish_tile(first.chunk, total);
    tree.close_groups(first.chunk, total);
  }

  WF_DEVICE void look_back() const {
    if (first.chunk == 0)
      return;
    tree.finish_looking(first.chunk, tree.start_looking(first.chunk), earlier_chunks);
    Block::barrier();
  }

  // After look_back: the subtrees left of a segment's chunk, the smallest first, and then init.
  template <class Take> WF_DEVICE void all_left_of(u64 segment, Take take) const {
    const int earlier = segment == first.segment ? count_bits(first.chunk) : 0;
    WF_NO_UNROLL
    for (int i = 0; i < earlier; ++i)
      take(earlier_chunks[i]);
    if (arguments.outer) {
      const auto &outer = static_cast<const outer_subtrees<T> *>(arguments.outer)[segment];
      WF_NO_UNROLL
      for (u32 i = 0; i < outer.count; ++i)
        take(outer.left[i]);
    }
    if (!arguments.exports)
      take(initial_value<Out, Op>(arguments.init));
  }

  // `total` is that of the segment's last chunk.
  WF_DEVICE void store_reduction(u64 segment, T total) const {
    all_left_of(segment, [&](const T &left) { total = Op{}(left, total); });
    if (arguments.exports)
      static_cast<T *>(arguments.span.out)[segment] = total;
    else
      Sink(arguments.span.out).put(segment, convert<Out>(total));
  }

private:
  const wfi_segmented_arguments &arguments;
  const wfi_cut first;
  const totals tree;
  typename totals::subtrees &earlier_chunks; // in shared memory
};

template <class Block, class Source, class Sink, class Op> struct segment_parts {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using io = tile_io<Block, Source, Sink, Op>;
  using runs = short_segments<Block, Out, Op>;
  using alone = block<1, runs::length, 1, method::direct, method::direct>;
  using run_scan = block_scan<alone, blocked<alone>, T, Op>;
  const wfi_segmented_arguments &arguments;
  const Source &source;
  const u64 tile;
  typename tile_totals<Block, T, Op>::subtrees &earlier_chunks;
  wave_values<Block, T> &wave_totals;

  WF_DEVICE void scan_whole_chunk(const wfi_cut &cut, bool is_continued) const {
    const chunk_chain<Block, Sink, Op> chain(arguments, tile, cut, earlier_chunks);
    block_scan<Block, typename io::held, T, Op> scanned;
    io::load(source, {cut.item, Block::tile_items}, scanned.values, dynamic_shared_memory());
    const T total = scanned.scan_tile(arguments.exclusive, &wave_totals);
    if (is_continued)
      chain.pass_on(total);
    chain.look_back();
    chain.all_left_of(cut.segment, [&](const T &left) { scanned.prepend(left); });
    scanned.finish(arguments.exclusive);
    io::store(Sink(arguments.span.out), {cut.item, Block::tile_items}, scanned.values,
              dynamic_shared_memory());
  }

  WF_DEVICE void reduce_whole_chunk(const wfi_cut &cut, bool is_continued) const {
    const chunk_chain<Block, Sink, Op> chain(arguments, tile, cut, earlier_chunks);
    T values[Block::items];
    io::load(source, {cut.item, Block::tile_items}, values, dynamic_shared_memory());
    const T total =
        block_reduce<Block>(wave_total<Block, typename io::held>(values, Op{}), Op{}, wave_totals);
    if (is_continued)
      return chain.pass_on(total);
    chain.look_back();
    if (Block::thread() == 0)
      chain.store_reduction(cut.segment, total);
  }

  WF_DEVICE void scan_staged(const chunk_range &chunks) const {
    const chunk_chain<Block, Sink, Op> chain(arguments, tile, chunks.own, earlier_chunks);
    runs staged(chunks, dynamic_shared_memory());
    staged.load(source);
    chain.look_back();
    const auto start = [&](const item_run &run, u32 count, run_scan &scanned) {
      staged.read(run.start, count, scanned.values);
      return scanned.scan_tile(arguments.exclusive, nullptr);
    };
    const auto finish = [&](const item_run &run, u32 count, run_scan &scanned) {
      chain.all_left_of(run.segment, [&](const T &left) { scanned.prepend(left); });
      scanned.finish(arguments.exclusive);
      staged.write(run.start, count, scanned.values);
    };
    staged.for_each_run([&](const item_run &run) {
      run_scan scanned{};
      staged.join(run, run.count > 0 ? start(run, runs::length, scanned) : Op::identity(),
                  [&](const T &left) { scanned.prepend(left); });
      if (run.count > 0)
        finish(run, runs::length, scanned);
    });
    staged.for_each_tail([&](const item_run &tail) {
      if (tail.count == 0)
        return;
      run_scan scanned;
      start(tail, tail.count, scanned);
      staged.subtrees_left_of(tail, [&](const T &left) { scanned.prepend(left); });
      finish(tail, afresh(tail.count), scanned);
    });
    staged.store(Sink(arguments.span.out));
  }

  WF_DEVICE void reduce_staged(const chunk_range &chunks) const {
    const chunk_chain<Block, Sink, Op> chain(arguments, tile, chunks.own, earlier_chunks);
    runs staged(chunks, dynamic_shared_memory());
    staged.load(source);
    const auto total_of = [&](const item_run &run, u32 count) {
      T values[runs::length];
      staged.read(run.start, count, values);
      return reduce_run<runs::length>(values, Op{});
    };
    staged.for_each_run([&](const item_run &run) {
      staged.join(run, run.count > 0 ? total_of(run, runs::length) : Op::identity(), [](const T &) {});
    });
    chain.look_back();
    staged.for_each_tail([&](const item_run &tail) {
      T total = tail.count > 0 ? total_of(tail, tail.count) : Op::identity();
      staged.subtrees_left_of(tail, [&](const T &left) { total = Op{}(left, total); });
      chain.store_reduction(tail.segment, total);
    });
  }
};

// A work-item for each cut.
template <class Block> WF_DEVICE void plan_segments(const wfi_segmented_arguments &arguments) {
  const u64 i = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
  const u64 left_out = arguments.reporter.to ? *segments_left_out(arguments) : 0;
  if (i <= arguments.span.tiles)
    arguments.cuts[i] = cut_before<Block>(i, {arguments.segments, arguments.segments.count - left_out});
}

template <class Block, class Source, class Sink, class Op, bool Reduces>
WF_DEVICE void segmented(const wfi_segmented_arguments &arguments, const Source &source) {
  using Out = typename Sink::item;
  WF_SHARED typename tile_totals<Block, accumulator<Out>, Op>::subtrees earlier_chunks;
  WF_SHARED wave_values<Block, accumulator<Out>> wave_totals;
  WF_SHARED u32 ticket;
  const wfi_launch_span &span = arguments.span;
  start_early<Block>(span, arguments.phase == WFI_TILES, source);
  if (arguments.phase == WFI_CHECK)
    return arguments.segments.is_wide ? check_offsets<Block, Sink, Op, Reduces, u64>(arguments)
                                      : check_offsets<Block, Sink, Op, Reduces, u32>(arguments);
  if (arguments.phase == WFI_PLAN)
    return plan_segments<Block>(arguments);
  if (Reduces && arguments.phase == WFI_JOIN)
    return join_shares<Block, Out, Op>(arguments);

  const bool may_wait = arguments.segments.offsets || arguments.segments.row_items > Block::tile_items;
  const u64 index =
      may_wait ? draw_tile<Block>(span, arguments.slots, ticket) : span.first_tile + block_index();
  if (index == 0 && Block::thread() == 0 && arguments.reporter.to)
    *segments_left_out(arguments) = 0;
  const segment_parts<Block, Source, Sink, Op> parts{arguments, source, index, earlier_chunks, wave_totals};
  const chunk_range tile(arguments.segments, arguments.cuts[index], arguments.cuts[index + 1]);
  const wfi_cut whole = cut_before_whole_chunk<Block>(tile);
  // The whole chunk goes first, so that the next tile never waits for one that is waiting itself.
  if (whole.item != tile.next.item) {
    if constexpr (Reduces)
      parts.reduce_whole_chunk(whole, tile.next.chunk != 0);
    else
      parts.scan_whole_chunk(whole, tile.next.chunk != 0);
  }
  if (static_cast<u32>(whole.item - tile.own.item) == 0)
    return;
  Block::barrier();
  const chunk_range others(arguments.segments, tile.own, whole);
  if constexpr (Reduces)
    parts.reduce_staged(others);
  else
    parts.scan_staged(others);
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_scan(const Arguments &arguments) {
  segmented<Block, Source, Sink, Op, false>(arguments, Source(arguments));
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void segmented_reduce(const Arguments &arguments) {
  segmented<Block, Source, Sink, Op, true>(arguments, Source(arguments));
}

} // namespace wf::detail
