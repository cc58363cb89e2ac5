// Merges an array's items into a slab's bins. Each block takes one stretch of the items, so that sorted ones
// meet in its cache.
#pragma once
#include "cache.hpp"
#include "keyed_tile.hpp"

namespace wf::detail {

// A work-item's items, each with its bin in the slab, or the one past its last.
template <class Block, class Item> struct binned_items {
  u32 bins[Block::items];
  Item items[Block::items] = {};

  template <class Source, class Finder>
  WF_DEVICE binned_items(const keyed_tile<Block, Source, Finder> &loaded, tile tile, const Source &source,
                         Finder &finder, const wfi_slab &slab) {
    WF_UNROLL
    for (u32 &bin : bins)
      bin = slab.bins;
    loaded.each(tile, [&](int slot, auto key, auto value, u64 index) {
      using Bin = decltype(finder.bin(key, index));
      const Bin in_slab = finder.bin(key, index) - static_cast<Bin>(slab.first_bin);
      bins[slot] = same<Finder, one_bin> ? 0 : in_slab < slab.bins ? in_slab : slab.bins;
      if (!Source::maps || bins[slot] < slab.bins)
        items[slot] = source.make(value, index);
    });
  }

  // The usual case of few bins takes one branch for all items.
  template <class Rule> WF_DEVICE void add_to(bin_cache &cache, u32 slab_bins, bool has_tags) const {
    bool are_ordinary = !has_tags;
    WF_UNROLL
    for (const Item &item : items)
      are_ordinary &= bin_cache::is_ordinary<Rule>(item);
    if (are_ordinary) {
      WF_UNROLL
      for (int slot = 0; slot < Block::items; ++slot)
        cache.add_ordinary<Rule>(bins[slot], items[slot]);
    } else {
      WF_UNROLL
      for (int slot = 0; slot < Block::items; ++slot)
        if (bins[slot] < slab_bins)
          cache.add<Rule>(bins[slot], items[slot]);
    }
  }
};

template <class Block, class Source, class Finder, class Rule, class Arguments>
WF_DEVICE void add_to_bins(const Arguments &arguments) {
  const wfi_launch_span &span = arguments.span;
  const wfi_slab &slab = arguments.slab;
  wait_for_earlier_kernels();
  const Source source(arguments);
  Finder finder(arguments);
  const item_range all = finder.items_of(slab, up_to(span.n, span.device_n) * arguments.finder.width);
  const u64 count = all.end - least(all.first, all.end);
  const u64 share = ((count - (count > 0)) / Block::tile_items / span.blocks + 1) * Block::tile_items;
  const u64 before = least(block_index() * share, count), first = all.first + before;
  const u32 own_count = least(share, count - before);
  const bool is_in_reach = sizeof finder.bin({}, 0) == sizeof(u64) || slab.first_bin >> 32 == 0;
  if (own_count == 0 || !is_in_reach)
    return;
  const auto tile_from = [&](u32 done) {
    return tile{first + done, own_count - done < Block::tile_items ? own_count - done : Block::tile_items};
  };

  // Each tile is loaded while the one before it is added.
  keyed_tile<Block, Source, Finder> loaded;
  loaded.fetch(source, finder, tile_from(0));
  bin_cache cache = bin_cache::open<Rule>(slab, arguments.cache, Block::size);
  for (u32 done = 0; done < own_count; done += Block::tile_items) {
    const binned_items<Block, typename Source::item> binned(loaded, tile_from(done), source, finder, slab);
    if (done + Block::tile_items < own_count)
      loaded.fetch(source, finder, tile_from(done + Block::tile_items));
    binned.template add_to<Rule>(cache, slab.bins, arguments.cache.has_tags);
  }
  cache.flush<Rule>();
  finder.report_to(arguments.reporter);
}

} // namespace wf::detail
