// Reduce in one launch. Each block publishes its tile's total, and whichever block of a group arrives
// last combines the group's, and so on up. No block waits for one that has work left to do.
#pragma once
#include "core/operators.hpp"
#include "grid/tagged_slots.hpp"
#include "grid/tickets.hpp"
#include "reduce_arguments.h"
#include "tile/block_reduce.hpp"
#include "tile/serial_tile.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce(const Arguments &arguments) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using io = tile_io<Block, Source, Sink, Op>;
  using Group = block<Block::size, WFI_TOTALS_PER_THREAD, Block::lanes, method::direct, method::direct>;
  const wfi_launch_span &span = arguments.span;
  const wfi_tagged_slots &slots = arguments.slots;
  const Source source(arguments);
  const Op op{};
  WF_SHARED wave_values<Block, T> wave_totals, group_totals;
  WF_SHARED bool is_last;

  start_early<Block>(span, 0, source); // a tile that is prefetched just before it is loaded arrives later
  u64 index = span.first_tile + block_index();
  const tile own = tile_at<Block>(index, span.n);
  T values[Block::items];
  T total;
  if constexpr (is_serial<Block>) {
    with_serial_vectors<Out>([&] { total = serial_total<Block, Out, Op>(source, own); });
  } else if (own.count == Block::tile_items) { // apart, so that narrow items stay packed until they are used
    io::load(source, own, values, dynamic_shared_memory());
    total = wave_total<Block, typename io::held>(values, op);
  } else {
    io::load(source, own, values, dynamic_shared_memory());
    io::pad(own, values, Op::identity());
    total = wave_total<Block, typename io::held>(values, op);
  }
  total = block_reduce<Block>(total, op, wave_totals);

  u64 first_slot = 0;
  u32 *counters = slots.counters;
  for (u64 count = span.tiles; count > 1;) {
    const u64 group_index = index / Group::tile_items;
    const tile group = tile_at<Group>(group_index, count);
    const bool last = Block::once(is_last, [&] {
      publish(slots, first_slot + index, total);
      return draw_ticket(counters + group_index, group.count) == group.count - 1;
    });
    if (!last)
      return;

    T totals[Group::items];
    glance<T> looks[Group::items];
    const u32 start = blocked<Group>::start();
    WF_UNROLL
    for (u32 i = 0; i < Group::items; ++i)
      if (start + i < group.count)
        looks[i].take(slots, first_slot + group.first + start + i);
    WF_UNROLL
    for (u32 i = 0; i < Group::items; ++i)
      totals[i] = start + i < group.count ? looks[i].settle(slots, first_slot + group.first + start + i)
                                          : Op::identity();
    total = block_reduce<Group>(wave_total<Group, blocked<Group>>(totals, op), op, group_totals);

    first_slot += count;
    count = (count + Group::tile_items - 1) / Group::tile_items;
    counters += count;
    index = group_index;
  }
  if (Block::thread() == 0)
    Sink(span.out).put(0, convert<Out>(op(initial_value<Out, Op>(arguments.init), total)));
}

} // namespace wf::detail
