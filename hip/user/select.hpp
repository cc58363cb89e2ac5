// Users' rules of selection, and their types' equality.
#pragma once
#include "primitives/select_rules.hpp"
#include "user_code.hpp"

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

template <class User> struct equality<opaque<User>> {
  static WF_DEVICE bool holds(const opaque<User> &a, const opaque<User> &b) {
    auto left = shown(a);
    auto right = shown(b);
    return compare(left, right, 0);
  }

private:
  template <class U> static WF_DEVICE auto compare(U &a, U &b, int) -> decltype(static_cast<bool>(a == b)) {
    return static_cast<bool>(a == b);
  }
  template <class U> static WF_DEVICE bool compare(U & /*a*/, U & /*b*/, long) {
    static_assert(sizeof(U) == 0, "wavefold refuses: the type's source defines no __device__ operator==");
    return false;
  }
};

} // namespace wf::detail
