// Where bins need many slabs, items are first sorted into buckets of bins, so that a slab reads only its own.
// One launch counts the buckets, a second places them, and a third moves the items, in any order.
#pragma once
#include "keyed_tile.hpp"

namespace wf::detail {

// Each bucket starts at a multiple of WFI_ALIGNED_ITEMS. Its end rises from there as its items are moved.
template <class Block> WF_DEVICE void place_buckets(const wfi_splitting_arguments &arguments) {
  for (u32 bucket = thread_index(); bucket < arguments.buckets; bucket += Block::size) {
    u64 start = 0;
    for (u32 earlier = 0; earlier < bucket; ++earlier)
      start += (arguments.counts[earlier] + WFI_ALIGNED_ITEMS - 1) / WFI_ALIGNED_ITEMS * WFI_ALIGNED_ITEMS;
    arguments.item_ranges[2 * u64{bucket}] = arguments.item_ranges[2 * u64{bucket} + 1] = start;
  }
}

// As wfi_bytes_to_split counts it.
template <class Block, class Item> struct split_tile {
  u64 *to_memory; // from a place in the tile
  u32 *counts, *starts;
  in_pieces<Item> *items;
  u32 *bins;
  u8 *buckets;

  WF_DEVICE split_tile()
      : to_memory(static_cast<u64 *>(dynamic_shared_memory())),
        counts(reinterpret_cast<u32 *>(to_memory + WFI_MOST_BUCKETS)), starts(counts + WFI_MOST_BUCKETS),
        items(reinterpret_cast<in_pieces<Item> *>(starts + WFI_MOST_BUCKETS)),
        bins(reinterpret_cast<u32 *>(items + item_room)),
        buckets(reinterpret_cast<u8 *>(bins + Block::tile_items)) {}

private:
  static constexpr u32 item_room = wfi_in_bank_rows(Block::tile_items * sizeof(Item)) / sizeof(Item);
};

template <class Block, class Source, class Finder, class Arguments>
WF_DEVICE void split_by_bucket(const Arguments &arguments) {
  using Item = typename Source::item;
  constexpr u32 no_bucket = WFI_MOST_BUCKETS;
  wait_for_earlier_kernels();
  if (arguments.phase == WFI_PLACE_BUCKETS)
    return place_buckets<Block>(arguments);
  const auto each_bucket = [&](auto visit) {
    for (u32 bucket = Block::thread(); bucket < arguments.buckets; bucket += Block::size)
      visit(bucket);
  };
  const u64 index = arguments.span.first_tile + block_index();
  const u64 n = up_to(arguments.span.n, arguments.span.device_n) * arguments.finder.width;
  const bool moves = arguments.phase == WFI_MOVE_ITEMS;
  if (moves && index == 0)
    each_bucket([&](u32 bucket) { arguments.counts[bucket] = 0; });
  if (index * Block::tile_items >= n)
    return;

  const Source source(arguments);
  Finder finder(arguments);
  const tile tile = tile_at<Block>(index, n);
  keyed_tile<Block, Source, Finder> loaded;
  if (moves)
    loaded.fetch_values(source, tile);
  loaded.fetch_keys(finder, tile);
  const split_tile<Block, Item> shared;
  each_bucket([&](u32 bucket) { shared.counts[bucket] = 0; });
  Block::barrier();

  u32 bins[Block::items], buckets[Block::items], ranks[Block::items];
  const u64 bin_count = arguments.finder.count * arguments.finder.width;
  loaded.each(tile, [&](int slot, auto key, auto /*value*/, u64 i) {
    const u64 bin = finder.bin(key, i);
    buckets[slot] = bin < bin_count ? bin >> arguments.bucket_bits : no_bucket;
    bins[slot] = bin & ((u64{1} << arguments.bucket_bits) - 1);
    if (bin < bin_count)
      ranks[slot] = fetch_merge_in_block<merge::add>(shared.counts + buckets[slot], 1U);
  });
  Block::barrier();
  if (!moves) {
    each_bucket([&](u32 bucket) {
      if (shared.counts[bucket] > 0)
        fetch_merge<merge::add>(arguments.counts + bucket, u64{shared.counts[bucket]});
    });
    return finder.report_to(arguments.reporter);
  }

  each_bucket([&](u32 bucket) {
    const u64 count = shared.counts[bucket];
    const u64 place =
        count > 0 ? fetch_merge<merge::add>(arguments.item_ranges + 2 * u64{bucket} + 1, count) : 0;
    u32 start = 0;
    for (u32 earlier = 0; earlier < bucket; ++earlier)
      start += shared.counts[earlier];
    shared.starts[bucket] = start;
    shared.to_memory[bucket] = place - start;
  });
  Block::barrier();

  // Through shared memory, so that neighbouring work-items store neighbouring items.
  loaded.each(tile, [&](int slot, auto /*key*/, auto value, u64 i) {
    if (buckets[slot] == no_bucket)
      return;
    const u32 place = shared.starts[buckets[slot]] + ranks[slot];
    shared.items[place].set(source.make(value, i));
    shared.bins[place] = bins[slot];
    shared.buckets[place] = buckets[slot];
  });
  Block::barrier();
  const u32 kept = shared.starts[arguments.buckets - 1] + shared.counts[arguments.buckets - 1];
  for (u32 place = Block::thread(); place < kept; place += Block::size) {
    const u64 to = shared.to_memory[shared.buckets[place]] + place;
    if (to >= arguments.room) // only if a histogram's map has changed its mind since the count
      continue;
    arguments.bins_in_bucket[to] = shared.bins[place];
    if constexpr (!same<Source, ones>)
      static_cast<Item *>(arguments.span.out)[to] = shared.items[place].get();
  }
}

} // namespace wf::detail
