// Users' rules of selection.
#pragma once
#include "comparisons.hpp"
#include "primitives/select_rules.hpp"

namespace wf::detail {

template <class Shown, class Code> struct keep_chosen {
  using parameters = map_parameters<Shown, Code>;
  const u64 *arguments;

  template <class Arguments> WF_DEVICE explicit keep_chosen(const Arguments &all) : arguments(all.values) {}
  WF_DEVICE void prefetch(tile /*tile*/) const {}

  template <class Block, class Held, class Item, class T>
  WF_DEVICE marks<Block::items> mark(tile tile, const Item * /*in*/, const T *values) const {
    return mark_each<Block, Held>(tile, [&](int slot, u32 position) {
      const auto x = shown(bit_cast<Shown>(convert<Item>(values[slot])));
      return static_cast<bool>(parameters::call(Code::function(), arguments, x, tile.first + position));
    });
  }
};

template <class Shown, class Code>
constexpr WF_DEVICE void note_types(wfi_parameter_types &types, keep_chosen<Shown, Code> * /*part*/) {
  note_item_and_index<Shown, Code>(types.item, types.index);
}

} // namespace wf::detail
