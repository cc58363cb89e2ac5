// Which items a selection keeps. A rule marks a work-item's items, which it gets as unsigned bits and
// judges as `Shown`. A user's rule is in user/select.hpp.
#pragma once
#include "core/order.hpp"
#include "select_arguments.h"
#include "tile/source.hpp"

namespace wf::detail {

template <int N> struct marks {
  u32 words[(N + 31) / 32] = {};

  WF_DEVICE void set(int slot, bool kept) { words[slot / 32] |= u32{kept} << slot % 32; }
  WF_DEVICE u32 operator[](int slot) const { return words[slot / 32] >> slot % 32 & 1; }
};

// Marks the items for which keeps(slot, position in the tile) holds, and asks of none past the tile's end.
template <class Block, class Held, class Keeps>
WF_DEVICE marks<Block::items> mark_each(tile tile, Keeps keeps) {
  marks<Block::items> kept;
  WF_UNROLL
  for (int slot = 0; slot < Block::items; ++slot)
    if (const u32 position = Held::start() + Held::offset(slot); position < tile.count)
      kept.set(slot, keeps(slot, position));
  return kept;
}

// An item of the array, or its index if there is no array.
template <class Item> WF_DEVICE Item item_or_index(const Item *in, u64 index) {
  if constexpr (is_integer<Item>)
    return in ? in[index] : static_cast<Item>(index);
  else
    return in[index];
}

template <class Shown> struct keep_flagged {
  const u8 *flags;

  WF_DEVICE explicit keep_flagged(const wfi_select_arguments &arguments) : flags(arguments.flags) {}
  WF_DEVICE void prefetch(tile tile) const { detail::prefetch(flags + tile.first, tile.count); }

  template <class Block, class Held, class Item, class T>
  WF_DEVICE marks<Block::items> mark(tile tile, const Item * /*in*/, const T * /*values*/) const {
    constexpr int per_load = Block::size > 1 ? pack_items<1, Held::run> : 1;
    using packed = pack<u8, per_load>;
    const u8 *own = flags + tile.first;
    if (tile.count < Block::tile_items || !packed::fits(own))
      return mark_each<Block, Held>(tile, [&](int, u32 position) { return own[position] != 0; });
    marks<Block::items> kept;
    WF_UNROLL
    for (int first = 0; first < Block::items; first += per_load) {
      u8 loaded[per_load];
      packed::split(packed::load(own + Held::start() + Held::offset(first)), loaded);
      WF_UNROLL
      for (int i = 0; i < per_load; ++i)
        kept.set(first + i, loaded[i] != 0);
    }
    return kept;
  }
};

// In place, an earlier tile reaches the item before this one only if all were kept, and so leaves it as is.
template <class Shown> struct keep_unique {
  WF_DEVICE explicit keep_unique(const wfi_select_arguments & /*arguments*/) {}
  WF_DEVICE void prefetch(tile /*tile*/) const {}

  template <class Block, class Held, class Item, class T>
  WF_DEVICE marks<Block::items> mark(tile tile, const Item *in, const T *values) const {
    using wave = typename Block::wave;
    const u32 lane = wave::lane(), start = Held::start();
    const bool reads = lane == 0 && start < tile.count && (tile.first > 0 || start > 0);
    const Item before_wave = reads ? item_or_index(in, tile.first + start - 1) : Item{};
    const auto last_of = [&](int row) { return convert<Item>(values[(row + 1) * Held::run - 1]); };
    Item before_run[Held::rows];
    WF_UNROLL
    for (int row = 0; row < Held::rows; ++row) { // the last lane serves the first, from the row before
      const Item offered = pick(lane == Block::lanes - 1, last_of(row > 0 ? row - 1 : 0), last_of(row));
      before_run[row] = wave::select(offered, (lane + Block::lanes - 1) % Block::lanes);
    }
    before_run[0] = pick(lane == 0, before_wave, before_run[0]);
    const auto differs = [&](int slot, u32 position) {
      const Item before = slot % Held::run ? convert<Item>(values[slot - 1]) : before_run[slot / Held::run];
      const bool is_first = slot == 0 && position == 0 && tile.first == 0;
      return is_first || !equality<Shown>::holds(before, convert<Item>(values[slot]));
    };
    if (tile.count < Block::tile_items)
      return mark_each<Block, Held>(tile, differs);
    marks<Block::items> kept;
    WF_UNROLL
    for (int slot = 0; slot < Block::items; ++slot)
      kept.set(slot, differs(slot, Held::start() + Held::offset(slot)));
    return kept;
  }
};

} // namespace wf::detail
