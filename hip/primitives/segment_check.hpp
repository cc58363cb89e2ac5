// The first launch of a segmented call, which reads every offset once. Offsets that fell would make tiles
// overlap, and wait for totals that never come, so the later launches end before the first bad segment.
#pragma once
#include "core/operators.hpp"
#include "grid/report.hpp"
#include "segments_arguments.h"
#include "tile/block.hpp"

namespace wf::detail {

// How many segments are left out. It lies after the ticket's counter, and the last launch clears it again.
WF_DEVICE u64 *segments_left_out(const wfi_segmented_arguments &arguments) {
  return reinterpret_cast<u64 *>(arguments.slots.counters) + 1;
}

// Takes a tile's worth of segments. A reduction's empty ones get init here, since no tile has them.
template <class Block, class Sink, class Op, bool Reduces, class Offset>
WF_DEVICE void check_offsets(const wfi_segmented_arguments &arguments) {
  using Out = typename Sink::item;
  constexpr u32 batch = Block::items < 8 ? Block::items : 8;
  const wfi_segment_list &list = arguments.segments;
  const tile own = tile_at<Block>(arguments.span.first_tile + block_index(), list.count);
  const auto *offsets = static_cast<const Offset *>(list.offsets);
  // A negative offset is among the large ones, which a signed type must not reach.
  const u64 largest = static_cast<Offset>(~Offset{0}) >> list.is_signed, end = arguments.span.n + list.base;
  const Offset most = static_cast<i64>(end - largest) < 0 || sizeof(Offset) == 8 ? end : largest;

  WF_NO_UNROLL
  for (u32 first = Block::thread(); first < own.count; first += batch * Block::size) {
    Offset starts[batch] = {}, ends[batch] = {};
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      if (offsets && first + i * Block::size < own.count) {
        starts[i] = offsets[own.first + first + i * Block::size];
        ends[i] = offsets[own.first + first + i * Block::size + 1];
      }
    }
    u32 bad_turn = batch;
    Offset bad = 0;
    // With the step in its condition, LLVM 19 makes three loops of this for AMD, and loses the bad lanes.
    WF_UNROLL
    for (u32 left = batch; left > 0; --left) {
      const u32 i = left - 1;
      if (first + i * Block::size >= own.count)
        continue;
      const bool starts_outside = starts[i] < list.base || starts[i] > most;
      if (offsets && (starts_outside || ends[i] < starts[i] || ends[i] > most)) {
        bad_turn = i;
        bad = starts_outside ? starts[i] : ends[i];
      } else if (Reduces && starts[i] == ends[i]) {
        Sink(arguments.span.out)
            .put(own.first + first + i * Block::size, convert<Out>(initial_value<Out, Op>(arguments.init)));
      }
    }
    if (bad_turn < batch) {
      const u64 left_out = list.count - (own.first + first + bad_turn * Block::size);
      if (load_relaxed(segments_left_out(arguments)) < left_out) { // so that few cross the bus to the host
        raise_to(segments_left_out(arguments), left_out);
        const bool extends = list.is_signed && sizeof(Offset) == 4;
        report(arguments.reporter, extends ? static_cast<u64>(static_cast<i32>(bad)) : bad, list.is_signed);
      }
    }
  }
}

} // namespace wf::detail
