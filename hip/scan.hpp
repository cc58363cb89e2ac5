// Scan in one launch, and one pass over memory.
//
// A tile cannot be scanned before every tile left of it has been summed, and a block that waits for
// that moves no data. So each block sums one tile, and then scans the one `lag` tiles back: by now the
// totals left of that one have arrived, and its items are still in the L2 cache.
#pragma once
#include "block_reduce.hpp"
#include "block_scan.hpp"
#include "operators.hpp"
#include "tile_io.hpp"
#include "tile_totals.hpp"

namespace wf::detail {

template <class Block, class In, class Out, class Op> WF_DEVICE void scan(const wfi_scan_arguments &arguments) {
  using T = accumulator<Out>;
  using io = tile_io<Block, In, Out>;
  using totals_type = tile_totals<Block, T, Op>;
  const wfi_launch_span &span = arguments.span;
  const totals_type totals(arguments.board, span.tiles);
  const Op op;
  u64 index = 0;

  if (span.tiles > 1) {
    // With its own id for a number, a block could wait for one that has not started.
    const u32 ticket =
        Block::once([&] { return draw_ticket(arguments.board.counters, span.launch_tiles + arguments.lag); });
    if (ticket < span.launch_tiles) {
      T values[Block::items];
      io::template load<reuse::soon>(span.in, tile_at<Block>(span.first_tile + ticket, span.n), values, Op::identity());
      const T total = block_reduce<Block, typename io::held>(values, op);
      if (Block::wave_index() == 0)
        totals.add(span.first_tile + ticket, total);
    }
    if (ticket < arguments.lag)
      return;
    index = span.first_tile + ticket - arguments.lag;
  }

  const tile tile = tile_at<Block>(index, span.n);
  block_scan<Block, typename io::held, T, Op> prefixes;
  io::template load<reuse::never>(span.in, tile, prefixes.values, Op::identity());
  WF_SHARED typename totals_type::subtrees left;
  totals.find_left_of(index, left);
  // In place, the block that sums this tile must have read it before it is overwritten.
  if (span.in == span.out && arguments.lag > 0 && Block::thread() == Block::size - 1)
    totals.wait_for(index);

  T total = prefixes.scan_tile(arguments.exclusive);
  const int subtrees = count_bits(index);
  for (int i = 0; i < subtrees; ++i)
    prefixes.prepend(left[i]);
  const T init = initial_value<Out, Op>(arguments.init);
  prefixes.prepend(init);
  prefixes.finish();
  io::store(span.out, tile, prefixes.values);

  if (arguments.total && index == span.tiles - 1 && Block::thread() == 0) {
    for (int i = 0; i < subtrees; ++i)
      total = op(left[i], total);
    *static_cast<Out *>(arguments.total) = convert<Out>(op(init, total));
  }
}

} // namespace wf::detail
