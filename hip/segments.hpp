// Scan and reduce of each segment, in one pass, with the bits that the segment would have alone. The
// chunks of a long segment pass their totals on as the tiles of a plain scan do.
#pragma once
#include "operators.hpp"
#include "shares.hpp"
#include "staged_runs.hpp"
#include "tickets.hpp"
#include "tile_io.hpp"
#include "tile_totals.hpp"

namespace wf::detail {

// What lies left of a tile's chunks, and what it passes to the next tile.
template <class Block, class Out, class Op> class chunk_chain {
  using T = accumulator<Out>;
  using totals = tile_totals<Block, T, Op>;

public:
  WF_DEVICE chunk_chain(const wfi_segmented_arguments &arguments, const segment_tile &tile)
      : arguments(arguments), tile(tile) {}

  WF_DEVICE void pass_on(const T &last_chunks_total) const {
    const u64 chunk = tile.next.chunk - 1;
    const totals tree(arguments.board, arguments.span.tiles, tile.index - chunk);
    tree.publish_tile(chunk, last_chunks_total);
    tree.close_groups(chunk, last_chunks_total);
  }

  WF_DEVICE void look_back() const {
    const u64 chunk = tile.own.chunk;
    if (chunk == 0)
      return;
    const totals tree(arguments.board, arguments.span.tiles, tile.index - chunk);
    tree.finish_looking(chunk, tree.start_looking(chunk), earlier_chunks());
    Block::barrier();
  }

  // After look_back: the subtrees left of a segment's chunk, the smallest first, and then init.
  template <class Take> WF_DEVICE void all_left_of(u64 segment, Take take) const {
    if (tile.continues(segment))
      for (int i = 0; i < count_bits(tile.own.chunk); ++i)
        take(earlier_chunks()[i]);
    if (arguments.outer) {
      const auto &outer = static_cast<const outer_subtrees<T> *>(arguments.outer)[segment];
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
      static_cast<Out *>(arguments.span.out)[segment] = convert<Out>(total);
  }

private:
  const wfi_segmented_arguments &arguments;
  const segment_tile &tile;

  static WF_DEVICE typename totals::subtrees &earlier_chunks() {
    WF_SHARED typename totals::subtrees found;
    return found;
  }
};

template <class Block, class Source, class Out, class Op> struct segment_parts {
  using T = accumulator<Out>;
  using io = tile_io<Block, Source, Out, Op>;
  using runs = staged_runs<Block, Out, Op>;
  const wfi_segmented_arguments &arguments;
  const Source &source;
  const segment_tile &tile; // if `chain` pointed into this struct, all of it would be in AMD's scratch memory
  const chunk_chain<Block, Out, Op> chain{arguments, tile};

  WF_DEVICE bool is_one_whole_chunk() const {
    return tile.items() == Block::tile_items && tile.end(tile.own.segment) == Block::tile_items;
  }

  WF_DEVICE void scan_whole_chunk() const {
    const detail::tile whole{tile.own.item, Block::tile_items};
    block_scan<Block, typename io::held, T, Op> scanned;
    io::load(source, whole, scanned.values, dynamic_shared_memory());
    const T total = scanned.scan_tile(arguments.exclusive);
    if (tile.next.chunk != 0)
      chain.pass_on(total);
    chain.look_back();
    chain.all_left_of(tile.own.segment, [&](const T &left) { scanned.prepend(left); });
    scanned.finish(arguments.exclusive);
    io::store(arguments.span.out, whole, scanned.values, dynamic_shared_memory());
  }

  WF_DEVICE void reduce_whole_chunk() const {
    T values[Block::items];
    io::load(source, {tile.own.item, Block::tile_items}, values, dynamic_shared_memory());
    const T total = block_reduce<Block>(wave_total<Block, typename io::held>(values, Op{}), Op{});
    if (tile.next.chunk != 0)
      return chain.pass_on(total);
    chain.look_back();
    if (Block::thread() == 0)
      chain.store_reduction(tile.own.segment, total);
  }

  WF_DEVICE void stage(runs &staged) const {
    staged.load(source);
    staged.build_trees();
    if (tile.next.chunk != 0)
      chain.pass_on(staged.total_of_whole_chunk(tile.items() - Block::tile_items));
    chain.look_back();
  }

  WF_DEVICE void scan_runs() const {
    runs staged(tile, dynamic_shared_memory());
    stage(staged);
    staged.for_each([&](const item_run &run) {
      T values[runs::length];
      staged.read(run, values);
      scan_run<runs::length>(values, Op{});
      if (arguments.exclusive)
        shift_run<runs::length>(values, Op::identity());
      T carry = Op::identity();
      const auto prepend = [&](const T &left) {
        if constexpr (Op::any_order)
          carry = Op{}(left, carry);
        else
          prepend_to<runs::length>(values, left, Op{});
      };
      staged.subtrees_left_of(run, prepend);
      chain.all_left_of(run.segment, prepend);
      if constexpr (Op::any_order)
        prepend_to<runs::length>(values, carry, Op{});
      staged.write(run, values);
    });
    staged.store(static_cast<Out *>(arguments.span.out));
  }

  WF_DEVICE void reduce_runs() const {
    runs staged(tile, dynamic_shared_memory());
    stage(staged);
    staged.for_each([&](const item_run &run) {
      if (run.start + run.count < run.chunk_end || tile.is_continued(run.segment))
        return;
      T values[runs::length];
      staged.read(run, values);
      T total = reduce_run<runs::length>(values, Op{});
      staged.subtrees_left_of(run, [&](const T &left) { total = Op{}(left, total); });
      chain.store_reduction(run.segment, total);
    });
  }
};

// A work-item for each cut, and in a reduction for each segment too: no tile has an empty one.
template <class Block, class Out, class Op, bool Reduces>
WF_DEVICE void plan_segments(const wfi_segmented_arguments &arguments) {
  const wfi_launch_span &span = arguments.span;
  const segment_list segments(arguments);
  const u64 i = (span.first_tile + block_index()) * Block::size + Block::thread();
  if (i <= span.tiles)
    arguments.cuts[i] = cut_before<Block>(i, segments, arguments.segments.count);
  if (Reduces && i < arguments.segments.count && segments.start(i) == segments.start(i + 1))
    static_cast<Out *>(span.out)[i] = convert<Out>(initial_value<Out, Op>(arguments.init));
}

template <class Block, class Source, class Out, class Op, bool Reduces>
WF_DEVICE void segmented(const wfi_segmented_arguments &arguments, const Source &source) {
  const wfi_launch_span &span = arguments.span;
  if (arguments.prefetch)
    start_early<Block>(span, arguments.phase == WFI_TILES, source);
  if (arguments.phase == WFI_PLAN)
    return plan_segments<Block, Out, Op, Reduces>(arguments);
  if (Reduces && arguments.phase == WFI_JOIN)
    return join_shares<Block, Out, Op>(arguments);

  const segment_tile tile{arguments, draw_tile<Block>(span, arguments.board)};
  if (tile.items() == 0)
    return;
  const segment_parts<Block, Source, Out, Op> parts{arguments, source, tile};
  if constexpr (Reduces)
    parts.is_one_whole_chunk() ? parts.reduce_whole_chunk() : parts.reduce_runs();
  else
    parts.is_one_whole_chunk() ? parts.scan_whole_chunk() : parts.scan_runs();
}

template <class Block, class Source, class Out, class Op>
WF_DEVICE void segmented_scan(const wfi_segmented_arguments &arguments, const Source &source) {
  segmented<Block, Source, Out, Op, false>(arguments, source);
}

template <class Block, class Source, class Out, class Op>
WF_DEVICE void segmented_reduce(const wfi_segmented_arguments &arguments, const Source &source) {
  segmented<Block, Source, Out, Op, true>(arguments, source);
}

} // namespace wf::detail
