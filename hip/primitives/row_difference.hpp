// The adjacent difference of rows: an item's neighbour lies a row away, and is read again, through the cache.
#pragma once
#include "adjacent_difference_arguments.h"
#include "core/operators.hpp"
#include "grid/tickets.hpp"
#include "tile/sink.hpp"
#include "tile/source.hpp"

namespace wf::detail {

// For the next share of a spread array.
template <class Block, class Source>
WF_DEVICE void save_last_row(const wfi_adjacent_difference_arguments &arguments, const Source &source) {
  const u64 column = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
  if (column < arguments.width)
    static_cast<typename Source::item *>(arguments.edges)[column] =
        item_at(source, (arguments.span.n - 1) * arguments.width + column);
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void row_difference(const Arguments &arguments) {
  using In = typename Source::item;
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  constexpr u32 batch = Block::items % 4 == 0 && sizeof(T) <= 16 ? 4 : 1;
  const Source source(arguments);
  start_early<Block>(arguments.span, 0);
  if (arguments.phase == WFI_SAVE_LAST_ROW)
    return save_last_row<Block>(arguments, source);

  const u64 width = arguments.width, count = up_to(arguments.span.n, arguments.span.device_n) * width;
  const u64 first = (arguments.span.first_tile + block_index()) * Block::tile_items + Block::thread();
  WF_NO_UNROLL
  for (u32 turn = 0; turn < Block::items; turn += batch) {
    In own[batch] = {}, other[batch] = {};
    const auto index = [&](u32 i) { return first + (turn + i) * Block::size; };
    const auto neighbour = [&](u32 i) { return arguments.right ? index(i) + width : index(i) - width; };
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      if (index(i) < count) {
        own[i] = item_at(source, index(i));
        if (neighbour(i) < count)
          other[i] = item_at(source, neighbour(i));
        else if (arguments.before)
          other[i] = static_cast<const In *>(arguments.before)[index(i)];
      }
    }
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      if (index(i) < count) {
        Out item = convert<Out>(own[i]);
        if (neighbour(i) < count || arguments.before)
          item = convert<Out>(Op{}(convert<T>(item), convert<T>(convert<Out>(other[i]))));
        Sink::of(arguments).put(index(i), item);
      }
    }
  }
}

} // namespace wf::detail
