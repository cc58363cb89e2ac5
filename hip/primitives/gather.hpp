// out[j] = in[indices[j]] for several columns. A tile checks its indices once, and keeps them in shared
// memory. Neighbouring work-items then move neighbouring units of each column's output, whatever its items'
// size.
#pragma once
#include "core/pack.hpp"
#include "gather_arguments.h"
#include "grid/report.hpp"
#include "grid/tickets.hpp"

namespace wf::detail {

constexpr u64 bad_index = ~u64{0};

template <class Block> constexpr u32 gathered_at_once = Block::items < 8 ? Block::items : 8;

template <class Block, class Index>
WF_DEVICE void stage_indices(const wfi_gather_arguments &arguments, tile own, u64 *staged) {
  constexpr u32 batch = gathered_at_once<Block>;
  const Index *indices = static_cast<const Index *>(arguments.span.in) + own.first;
  WF_NO_UNROLL
  for (u32 first = Block::thread(); first < own.count; first += batch * Block::size) {
    Index loaded[batch] = {};
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i)
      if (first + i * Block::size < own.count)
        loaded[i] = load_one(indices + first + i * Block::size);
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      const bool extends_sign = sizeof(Index) == 4 && arguments.is_signed;
      const u64 given = extends_sign ? static_cast<u64>(static_cast<i32>(loaded[i])) : loaded[i];
      const u64 index = given - arguments.span.index_base;
      if (first + i * Block::size < own.count) {
        staged[first + i * Block::size] = index < arguments.items ? index : bad_index;
        if (index >= arguments.items)
          report(arguments.reporter, given, arguments.is_signed);
      }
    }
  }
}

template <class Block, class Unit>
WF_DEVICE void gather_column(const wfi_gathered_column &column, tile own, const u64 *staged) {
  constexpr u32 batch = gathered_at_once<Block>;
  const wfi_divisor per_item = column.units;
  const Unit *in = static_cast<const Unit *>(column.in);
  Unit *out = static_cast<Unit *>(column.out) + own.first * per_item.divisor;
  const u32 units = own.count * per_item.divisor;
  WF_NO_UNROLL
  for (u32 first = Block::thread(); first < units; first += batch * Block::size) {
    Unit loaded[batch] = {};
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      const u32 unit = first + i * Block::size;
      const u32 item = divided(unit, per_item);
      if (const u64 index = unit < units ? staged[item] : bad_index; index != bad_index)
        loaded[i] = in[index * per_item.divisor + (unit - item * per_item.divisor)];
    }
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i)
      if (first + i * Block::size < units)
        store_once(out + first + i * Block::size, loaded[i]);
  }
}

template <class Block, class Arguments> WF_DEVICE void gather(const Arguments &arguments) {
  start_early<Block>(arguments.span, 0);
  const u64 m = up_to(arguments.span.n, arguments.span.device_n);
  const u64 first = (arguments.span.first_tile + block_index()) * arguments.tile_items;
  const tile own{first, static_cast<u32>(least(m - least(m, first), arguments.tile_items))};
  u64 *staged = static_cast<u64 *>(dynamic_shared_memory());
  arguments.is_wide ? stage_indices<Block, u64>(arguments, own, staged)
                    : stage_indices<Block, u32>(arguments, own, staged);
  Block::barrier();
  WF_NO_UNROLL
  for (u32 i = 0; i < arguments.count; ++i) {
    const wfi_gathered_column &column = arguments.columns[i];
    if (column.unit_bytes == 4)
      gather_column<Block, u32>(column, own, staged);
    else if (column.unit_bytes == 8)
      gather_column<Block, two_words>(column, own, staged);
    else if (column.unit_bytes == 16)
      gather_column<Block, four_words>(column, own, staged);
    else if (column.unit_bytes == 2)
      gather_column<Block, u16>(column, own, staged);
    else
      gather_column<Block, u8>(column, own, staged);
  }
}

} // namespace wf::detail
