// Selection in one pass. A tile packs its kept items in shared memory, learns from a scan's tree of totals
// how many were kept before it, and stores them side by side.
#pragma once
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "grid/tile_totals.hpp"
#include "select_rules.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

// Finds how many of the tile's items are kept before each of this work-item's runs, with one block barrier.
// Returns how many are kept in all. Unlike block_scan, it takes any shape.
template <class Block, class Held>
WF_DEVICE u32 rank_runs(const marks<Block::items> &kept, u32 *ranks, wave_values<Block, u32> &wave_counts) {
  using wave = typename Block::wave;
  u32 in_wave = 0;
  WF_UNROLL
  for (int row = 0; row < Held::rows; ++row) {
    u32 in_run = 0;
    WF_UNROLL
    for (int i = 0; i < Held::run; ++i)
      in_run += kept[row * Held::run + i];
    const u32 in_row = wave::count(in_run, ranks[row]);
    ranks[row] += in_wave;
    in_wave += in_row;
  }

  if (wave::lane() == 0)
    wave_counts[Block::wave_index()] = in_wave;
  Block::barrier();
  u32 before_wave = 0;
  u32 in_tile = 0;
  for (u32 other = 0; other < Block::waves; ++other) {
    if (other == Block::wave_index())
      before_wave = in_tile;
    in_tile += wave_counts[other];
  }
  WF_UNROLL
  for (int row = 0; row < Held::rows; ++row)
    ranks[row] += before_wave;
  return in_tile;
}

// The kept items, and for a partition the rest after them.
template <class Held, bool WithRest, class T, int Items, class Item>
WF_DEVICE void pack_tile(const T *values, marks<Items> kept, u32 *ranks, u32 kept_count, u32 count,
                         in_pieces<Item> *packed) {
  WF_UNROLL
  for (u32 &word : kept.words)
    word = afresh(word); // or each mark would have stayed in a register since it was counted
  const int left = static_cast<int>(afresh(count - Held::start()));
  WF_UNROLL
  for (int slot = 0; slot < Items; ++slot) {
    u32 &rank = ranks[slot / Held::run];
    const u32 position = Held::start() + Held::offset(slot);
    if (kept[slot] || (WithRest && Held::offset(slot) < left))
      packed[kept[slot] ? rank : kept_count + position - rank].set(convert<Item>(values[slot]));
    rank += kept[slot];
  }
}

// Leaves out what is past the capacity. Starts from a 128-byte line, so that each wave stores whole lines.
template <class Block, class Sink, class Item>
WF_DEVICE void store_packed(const Sink &sink, u64 first, u64 capacity, const in_pieces<Item> *packed,
                            int count) {
  using Unit = typename Sink::unit;
  const i64 left_out = static_cast<i64>(first + count - capacity);
  if (left_out > 0)
    count = left_out >> 31 ? 0 : count - static_cast<int>(left_out);
  const auto to = sink.from(first).template as<Unit>();
  const int units = count * static_cast<int>(sizeof(Item) / sizeof(Unit));
  const int skew = Block::size > 1 ? to.template skew<128 / alignof(Unit)>() : 0;
  for (int i = static_cast<int>(Block::thread()) - skew; i < units; i += Block::size)
    if (i >= 0)
      to.template store<1>(i, reinterpret_cast<const Unit *>(packed) + i);
}

template <class Block, class Source, class Sink, class Rule, class Arguments>
WF_DEVICE void select(const Arguments &arguments) {
  using Item = typename Source::item;
  using io = tile_io<Block, Source, Sink, no_op>;
  using held = typename io::held;
  const tile_totals<Block, u64, op_sum<u64>> totals(arguments.slots, arguments.span.tiles);
  WF_SHARED typename decltype(totals)::subtrees left;
  WF_SHARED wave_values<Block, u32> wave_counts;
  WF_SHARED u32 ticket;
  const Source source(arguments);
  const Rule rule(arguments);

  source.in ? start_early<Block>(arguments.span, 1, source, rule)
            : start_early<Block>(arguments.span, 1, rule);
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles)
    return;
  const u64 index = draw_tile<Block>(span, arguments.slots, ticket);
  const tile tile = tile_at<Block>(index, span.n);
  accumulator<Item> values[Block::items];
  if (source.in) {
    io::load(source, tile, values, dynamic_shared_memory());
  } else {
    WF_UNROLL
    for (int slot = 0; slot < Block::items; ++slot)
      if constexpr (is_integer<Item>)
        values[slot] = static_cast<Item>(tile.first + span.index_base + held::start() + held::offset(slot));
      else
        values[slot] = {};
  }
  const marks<Block::items> kept = rule.template mark<Block, held>(tile, source.in, values);
  u32 ranks[held::rows];
  const u32 kept_here = rank_runs<Block, held>(kept, ranks, wave_counts);

  // In place, the count lets later tiles overwrite this one, so first its items must have arrived.
  const bool in_place = span.out && span.in == span.out;
  const bool only_counts = Sink::is_array && !span.out;
  const bool has_successor = index + 1 < span.tiles;
  if (has_successor && !in_place)
    totals.publish_tile(index, kept_here);
  auto *packed = static_cast<in_pieces<Item> *>(dynamic_shared_memory());
  if (arguments.rest)
    pack_tile<held, true>(values, kept, ranks, kept_here, tile.count, packed);
  else
    pack_tile<held, false>(values, kept, ranks, kept_here, tile.count, packed);
  if (has_successor && in_place) {
    Block::barrier();
    totals.publish_tile(index, kept_here);
  }
  if (has_successor)
    totals.close_groups(index, kept_here);
  if (has_successor && only_counts)
    return;
  totals.finish_looking(index, totals.start_looking(index), left);
  Block::barrier();

  u64 kept_before = 0;
  for (int i = 0; i < count_bits(index); ++i)
    kept_before += left[i];
  const bool stays = in_place && kept_before + kept_here == tile.first + tile.count;
  if (!stays && !only_counts)
    store_packed<Block>(Sink::of(arguments), kept_before, arguments.capacity, packed, kept_here);
  if (arguments.rest)
    store_packed<Block>(array_sink<Item>(arguments.rest), tile.first - kept_before, arguments.capacity,
                        packed + kept_here, tile.count - kept_here);
  if (!has_successor && Block::thread() == 0)
    *arguments.count = kept_before + kept_here;
}

} // namespace wf::detail
