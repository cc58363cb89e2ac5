// A tile of items, each with what its finder needs. Their order does not matter, so neighbouring work-items
// take neighbouring packs.
#pragma once
#include "finders.hpp"
#include "tile/source.hpp"
#include "tile/tile_loads.hpp"

namespace wf::detail {

// The source of a call that counts.
struct ones {
  using stored = void;
  using item = u32;
  static constexpr bool maps = false;

  template <class Arguments> WF_DEVICE explicit ones(const Arguments & /*arguments*/) {}
  WF_DEVICE u32 make(u8 /*value*/, u64 /*index*/) const { return 1; }
};

template <class T> using or_byte = choose<same<T, void>, u8, T>;

template <class Block, class Source, class Finder> struct keyed_tile {
  using Key = or_byte<typename Finder::key>;
  using Stored = or_byte<typename Source::stored>;
  static constexpr bool has_keys = !same<typename Finder::key, void>,
                        has_values = !same<typename Source::stored, void>;
  static constexpr int run = pack_items<sizeof(Key), pack_items<sizeof(Stored), Block::items>>;
  using order = arrangement<Block, run, Block::size>;

  tile_loads<Key, Block::items, run, order> key_loads = {};
  tile_loads<Stored, Block::items, run, order> value_loads = {};

  // Nothing waits for these loads until `each`.
  WF_DEVICE void fetch_keys(const Finder &finder, tile tile) {
    if constexpr (has_keys)
      if (finder.keys())
        key_loads.fetch(finder.keys() + tile.first, tile.count, tile.count == Block::tile_items);
  }
  WF_DEVICE void fetch_values(const Source &source, tile tile) {
    if constexpr (has_values)
      if (source.has_array())
        value_loads.fetch(source.in + tile.first, tile.count, tile.count == Block::tile_items);
  }
  WF_DEVICE void fetch(const Source &source, const Finder &finder, tile tile) {
    fetch_keys(finder, tile);
    fetch_values(source, tile);
  }

  // Calls visit(slot, key, value, index) for this work-item's items.
  template <class Visit> WF_DEVICE void each(tile tile, Visit visit) const {
    Key keys[Block::items];
    Stored values[Block::items];
    key_loads.unpack(keys);
    value_loads.unpack(values);
    const int left = static_cast<int>(tile.count - order::start());
    const auto visit_up_to = [&](bool is_whole) {
      WF_UNROLL
      for (int slot = 0; slot < Block::items; ++slot)
        if (is_whole || order::offset(slot) < left)
          visit(slot, keys[slot], values[slot], tile.first + order::start() + order::offset(slot));
    };
    tile.count == Block::tile_items ? visit_up_to(true) : visit_up_to(false);
  }
};

} // namespace wf::detail
