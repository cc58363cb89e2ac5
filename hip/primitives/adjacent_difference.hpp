// out[i] = op(in[i], its left or right neighbour). Neighbours come from the work-item's own run, from
// the next lane, from the next wave through shared memory, or from beyond the tile's edge.
#pragma once
#include "adjacent_difference_arguments.h"
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "row_difference.hpp"
#include "tile/serial_tile.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

template <bool Right> WF_DEVICE bool has_neighbour(u64 index, u64 tiles) {
  return Right ? index + 1 < tiles : index > 0;
}

template <bool Right>
WF_DEVICE bool has_edge(const wfi_adjacent_difference_arguments &arguments, u64 index, u64 tiles) {
  return has_neighbour<Right>(index, tiles) || (!Right && arguments.before);
}

template <class Block, bool Right> WF_DEVICE u64 edge_position(u64 index) {
  return Right ? (index + 1) * Block::tile_items : index * Block::tile_items - 1;
}

template <class Block, bool Right, class Source, class In = typename Source::item>
WF_DEVICE In edge_of(const wfi_adjacent_difference_arguments &arguments, const Source &source, u64 index) {
  if (!Right && index == 0)
    return *static_cast<const In *>(arguments.before);
  if (arguments.edges)
    return static_cast<const In *>(arguments.edges)[index];
  return item_at(source, edge_position<Block, Right>(index));
}

template <class Block, class Source, bool Right>
WF_DEVICE void save_edges(const wfi_adjacent_difference_arguments &arguments, const Source &source) {
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  const u64 index = (span.first_tile + block_index()) * Block::size + Block::thread();
  if (index < span.tiles && has_neighbour<Right>(index, span.tiles))
    static_cast<typename Source::item *>(arguments.edges)[index] =
        item_at(source, edge_position<Block, Right>(index));
}

template <class Block, class Source, class Sink, class Op, bool Right, class Arguments>
WF_DEVICE void difference_serial_tile(const Arguments &arguments, const wfi_launch_span &span,
                                      const Source source) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  const u64 index = span.first_tile + block_index();
  const tile tile = tile_at<Block>(index, span.n);
  const Sink out = Sink::of(arguments).from(tile.first);
  Out items[Block::items + 1];
  Out *own = items + !Right, *neighbours = items + Right;
  for (u64 i = 0; i < tile.count; ++i)
    own[i] = convert<Out>(item_at(source, tile.first + i));

  const u64 outermost = Right ? tile.count - 1 : 0;
  const bool at_end = !has_edge<Right>(arguments, index, span.tiles);
  if (at_end) {
    out.put(outermost, convert<Out>(item_at(source, tile.first + outermost)));
  } else {
    neighbours[outermost] = convert<Out>(edge_of<Block, Right>(arguments, source, index));
  }
  for (u64 i = at_end && !Right, end = tile.count - (at_end && Right); i < end; ++i)
    out.put(i, convert<Out>(Op{}(convert<T>(own[i]), convert<T>(neighbours[i]))));
}

template <class Block, class Source, class Sink, class Op, bool Right, class Arguments>
WF_DEVICE void difference_shared_tile(const Arguments &arguments, const wfi_launch_span &span,
                                      const Source &source) {
  using In = typename Source::item;
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using io = tile_io<Block, Source, Sink, Op>;
  using wave = typename Block::wave;
  constexpr int run = io::held::run;
  constexpr int rows = io::held::rows;
  // Counted away from the side that neighbours are on, so that one body serves both directions.
  const auto away = [](u32 i, u32 count) { return Right ? count - 1 - i : i; };
  const u32 lane = away(wave::lane(), Block::lanes);
  const u32 wave_index = away(Block::wave_index(), Block::waves);

  const u64 index = span.first_tile + block_index();
  const tile tile = tile_at<Block>(index, span.n);
  In edge{};
  if (lane == Block::lanes - 1 && wave_index == 0 && has_edge<Right>(arguments, index, span.tiles))
    edge = edge_of<Block, Right>(arguments, source, index);
  T values[Block::items];
  io::load(source, tile, values, dynamic_shared_memory());
  const auto item = [&](int row, int i) -> T & { return values[away(row * run + i, Block::items)]; };

  WF_SHARED wave_values<Block, T> wave_ends;
  if (lane == Block::lanes - 1)
    wave_ends[wave_index] = item(rows - 1, run - 1);
  Block::barrier();
  const T before_wave = wave_index == 0 ? convert<T>(convert<Out>(edge)) : wave_ends[wave_index - 1];

  // The item at the array's end is copied, and the operator never sees what lies past the last tile.
  const bool at_end = !has_edge<Right>(arguments, index, span.tiles);
  const bool all_paired = !at_end && tile.count == Block::tile_items;
  const auto pair_up = [&](auto is_paired) {
    WF_UNROLL
    for (int row = rows - 1; row >= 0; --row) {
      // The last lane serves the first, from the row before.
      const T offered =
          pick(lane != Block::lanes - 1, item(row, run - 1), row > 0 ? item(row - 1, run - 1) : before_wave);
      const T before_run =
          wave::select(offered, away((lane + Block::lanes - 1) % Block::lanes, Block::lanes));
      WF_UNROLL
      for (int i = run - 1; i >= 0; --i)
        if (is_paired(away(row * run + i, Block::items)))
          item(row, i) = Op{}(item(row, i), i > 0 ? item(row, i - 1) : before_run);
    }
  };
  if (all_paired) {
    pair_up([](int) { return true; });
  } else {
    pair_up([&](int slot) {
      const u32 position = io::held::start() + io::held::offset(slot);
      return position < tile.count && !(at_end && position == (Right ? tile.count - 1 : 0));
    });
  }
  io::store(Sink::of(arguments), tile, values, dynamic_shared_memory());
}

template <class Block, class Source, class Sink, class Op, bool Right, class Arguments>
WF_DEVICE void difference_tile(const Arguments &arguments, const Source &source) {
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles || span.n == 0)
    return;
  if constexpr (is_serial<Block>)
    difference_serial_tile<Block, Source, Sink, Op, Right>(arguments, span, source);
  else
    difference_shared_tile<Block, Source, Sink, Op, Right>(arguments, span, source);
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void adjacent_difference(const Arguments &arguments) {
  const Source source(arguments);
  start_early<Block>(arguments.span, arguments.phase == WFI_DIFFERENCES, source);
  if (arguments.phase == WFI_DIFFERENCES)
    arguments.right ? difference_tile<Block, Source, Sink, Op, true>(arguments, source)
                    : difference_tile<Block, Source, Sink, Op, false>(arguments, source);
  else if (arguments.phase == WFI_SAVE_EDGES)
    arguments.right ? save_edges<Block, Source, true>(arguments, source)
                    : save_edges<Block, Source, false>(arguments, source);
  else
    save_last_row<Block>(arguments, source);
}

} // namespace wf::detail
