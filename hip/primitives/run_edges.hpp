// A rule of selection among the indices 0 to n. It keeps those where a run of keys starts, and n, where the
// last one ends. The keys come in the place of flags.
#pragma once
#include "select.hpp"

namespace wf::detail {

template <class Key> struct keep_run_edges {
  const Key *keys;
  u64 n;

  WF_DEVICE explicit keep_run_edges(const wfi_select_arguments &arguments)
      : keys(reinterpret_cast<const Key *>(arguments.flags)), n(arguments.span.n - 1) {}
  WF_DEVICE void prefetch(tile tile) const {
    if (tile.first + tile.count <= n)
      detail::prefetch(keys + tile.first, tile.count * sizeof(Key));
  }

  template <class Block, class Held, class Index, class T>
  WF_DEVICE marks<Block::items> mark(tile tile, const Index * /*in*/, const T * /*values*/) const {
    const Key *own = keys + tile.first;
    const auto starts_run = [&](int /*slot*/, u32 position) {
      const Key *key = own + position;
      return !equality<Key>::holds(key[-1], key[0]);
    };
    // With no conditions between them, an inner tile's loads are all in flight at once.
    if (tile.first > 0 && tile.first + Block::tile_items <= n)
      return mark_each<Block, Held>({tile.first, Block::tile_items}, starts_run);
    return mark_each<Block, Held>(tile, [&](int slot, u32 position) {
      return tile.first + position == 0 || tile.first + position == n || starts_run(slot, position);
    });
  }
};

} // namespace wf::detail
