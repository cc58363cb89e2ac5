// Scan in one launch and one pass over memory.
#pragma once
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "grid/tile_totals.hpp"
#include "scan_arguments.h"
#include "tile/block_reduce.hpp"
#include "tile/block_scan.hpp"
#include "tile/serial_scan.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op> struct scan_parts {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using io = tile_io<Block, Source, Sink, Op>;
  using totals = tile_totals<Block, T, Op>;
  using prefixes = block_scan<Block, typename io::held, T, Op>;

  static WF_DEVICE void trade_totals(const totals &tree, u64 index, T total,
                                     typename totals::subtrees &left) {
    tree.publish_tile(index, total);
    tree.close_groups(index, total);
    tree.finish_looking(index, tree.start_looking(index), left);
    Block::barrier();
  }

  static WF_DEVICE void report_total(const wfi_scan_arguments &arguments, bool is_last, T total,
                                     typename totals::subtrees &left, int subtrees, T init) {
    if (arguments.total && is_last && Block::thread() == 0) {
      for (int i = 0; i < subtrees; ++i)
        total = Op{}(left[i], total);
      *static_cast<Out *>(arguments.total) = convert<Out>(Op{}(init, total));
    }
  }

  // Takes a tile that is scanned within itself to its outputs.
  template <class Arguments>
  static WF_DEVICE void complete(const Arguments &arguments, const wfi_launch_span &span, u64 index,
                                 prefixes &scanned, T total, typename totals::subtrees &left, void *buffer) {
    const int subtrees = count_bits(index);
    const T init = initial_value<Out, Op>(arguments.init);
    for (int i = 0; i < subtrees; ++i)
      scanned.prepend(left[i]);
    scanned.prepend(init);
    scanned.finish(arguments.exclusive);
    io::store(Sink::of(arguments), tile_at<Block>(index, span.n), scanned.values, buffer);
    report_total(arguments, index == span.tiles - 1, total, left, subtrees, init);
  }
};

// A block for each tile: the shortest way through a small input.
template <class Block, class Source, class Sink, class Op, class Arguments>
WF_INLINE_CALLS WF_DEVICE void scan(const Arguments &arguments) {
  using parts = scan_parts<Block, Source, Sink, Op>;
  using io = typename parts::io;
  using Out = typename parts::Out;
  const Source source(arguments);
  WF_SHARED typename parts::totals::subtrees left;
  WF_SHARED wave_values<Block, typename parts::T> wave_totals;
  WF_SHARED u32 ticket;

  start_early<Block>(arguments.span, 1, source);
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles)
    return;
  const typename parts::totals totals(arguments.slots, arguments.span.tiles);
  const u64 index = draw_tile<Block>(span, arguments.slots, ticket);
  const tile tile = tile_at<Block>(index, span.n);
  if constexpr (is_serial<Block>) {
    with_serial_vectors<Out>([&] {
      serial_outputs<Block, Sink> outputs(Sink::of(arguments).from(tile.first));
      serial_scan<Block::items, Out, Op> scanned(outputs.array(), tile.count);
      const auto total = with_items<Block, Out, Op>(source, tile, [&](auto item) {
        return arguments.exclusive ? scanned.template take<true>(item) : scanned.template take<false>(item);
      });
      if (span.tiles > 1)
        parts::trade_totals(totals, index, total, left);
      const int subtrees = count_bits(index);
      left[subtrees] = initial_value<Out, Op>(arguments.init);
      scanned.prepend(&left[0], subtrees + 1);
      store_serial_tile<Block, Source>(scanned, span, index);
      outputs.hand_over(tile.count);
      parts::report_total(arguments, index == span.tiles - 1, total, left, subtrees, left[subtrees]);
    });
  } else {
    typename parts::prefixes scanned;
    io::load(source, tile, scanned.values, dynamic_shared_memory());
    io::pad(tile, scanned.values, Op::identity());
    const auto total = scanned.scan_tile(arguments.exclusive, &wave_totals);
    if (span.tiles > 1)
      parts::trade_totals(totals, index, total, left);
    parts::complete(arguments, span, index, scanned, total, left, dynamic_shared_memory());
  }
}

// A block that waits for its neighbours' totals moves no data. So here blocks stay, and each has
// several tiles under way. In a round, one tile starts to load; the `fresh` one, which has arrived, is
// parked in shared memory and its total published; and the `ripe` one, parked so long ago that the
// totals left of it are there, is scanned and stored.
template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void pipelined_scan(const Arguments &arguments) {
  using parts = scan_parts<Block, Source, Sink, Op>;
  using io = typename parts::io;
  using T = typename parts::T;
  const Source source(arguments);
  start_early<Block>(arguments.span, 2, source);
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  const typename parts::totals totals(arguments.slots, arguments.span.tiles);
  const u32 count = span.launch_tiles;
  const u32 lag = arguments.pipeline_depth - 1;
  WF_SHARED typename parts::totals::subtrees left;
  WF_SHARED wave_values<Block, T> fresh_totals, ripe_totals;

  // AMD's waves of 64 keep one count of their loads, so a wait for a total or a ticket would wait for the
  // next tile too. There it starts to load once those have come.
  constexpr bool fetches_late = Block::lanes == 64;

  // Each round's ticket is drawn two rounds ahead. A block's first one past `count` is its last.
  constexpr u32 kept = 8;
  static_assert(kept >= WFI_MAX_PIPELINE_DEPTH + 2);
  WF_SHARED u32 tickets[kept];
  const bool draws = Block::thread() == Block::size - 1;
  const auto draw_after = [&](u32 previous) {
    return previous < count ? draw_ticket(arguments.slots.counters, count + span.blocks) : previous;
  };
  const auto tile_of = [&](u32 ticket) { return tile_at<Block>(span.first_tile + ticket, span.n); };
  const auto buffer = [&](u32 stage) {
    return static_cast<u8 *>(dynamic_shared_memory()) + stage * io::buffer_bytes;
  };

  typename io::arriving loads;
  if (draws)
    tickets[0] = draw_after(0);
  Block::barrier();
  if (tickets[0] >= count)
    return;
  io::fetch(source, tile_of(tickets[0]), loads);
  if (draws)
    tickets[1] = draw_after(tickets[0]);
  Block::barrier();

  for (u32 round = 0, stage = 0; round < lag || tickets[(round - lag) % kept] < count; ++round) {
    const u32 ripe = round < lag ? count : tickets[(round - lag) % kept];
    const u32 fresh = tickets[round % kept];
    const u32 next = tickets[(round + 1) % kept];
    const u32 drawn = draws ? draw_after(next) : 0;
    const glance<T> seen = totals.start_looking(ripe < count ? span.first_tile + ripe : 0);

    T fresh_total = Op::identity();
    if (fresh < count) {
      io::park(source, tile_of(fresh), loads, buffer(stage));
      if (!fetches_late && next < count)
        io::fetch(source, tile_of(next), loads);
    }
    const bool publishes = fresh < count && span.first_tile + fresh + 1 < span.tiles; // none reads the last
    if (publishes) {
      T values[Block::items];
      io::template unpark<blocked<Block>>(buffer(stage), values); // which takes the fewest shuffles
      fresh_total = Block::wave::reduce(reduce_run<Block::items>(values, Op{}), Op{});
      fresh_total = block_reduce<Block>(fresh_total, Op{}, fresh_totals);
      totals.publish_tile(span.first_tile + fresh, fresh_total);
    }
    if (draws)
      tickets[(round + 2) % kept] = drawn;

    stage = stage == lag ? 0 : stage + 1;
    if (ripe < count)
      totals.finish_looking(span.first_tile + ripe, seen, left);
    if constexpr (fetches_late) {
      finish_loads();
      if (next < count)
        io::fetch(source, tile_of(next), loads);
    }
    if (ripe < count) {
      typename parts::prefixes scanned;
      io::unpark(buffer(stage), scanned.values);
      io::pad(tile_of(ripe), scanned.values, Op::identity());
      const T total = scanned.scan_tile(arguments.exclusive, &ripe_totals);
      if (draws && span.prefetch && drawn < count) // any sooner costs an H100 3%; any later, an H200 1%
        source.prefetch(tile_of(drawn));
      parts::complete(arguments, span, span.first_tile + ripe, scanned, total, left, buffer(stage));
    }
    Block::barrier();
    if (publishes)
      totals.close_groups(span.first_tile + fresh, fresh_total);
  }
}

} // namespace wf::detail
