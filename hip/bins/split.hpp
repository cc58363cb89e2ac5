// Sorts items into buckets of neighbouring bins, in any order. One launch counts the buckets, a second places
// them, and a third moves the items.
//
// A block tells WFI_BLOCK_BUCKETS of them apart. For more, a first split makes groups of buckets, and a
// second reads those. Nearly all of a block's items then fall into the few groups from that of its first item
// on.
#pragma once
#include "core/operators.hpp"
#include "keyed_tile.hpp"

namespace wf::detail {

// As wfi_bytes_to_split counts it. Only the move needs more than the tables of the buckets.
template <class Block, class Item> struct split_room {
  u64 to_memory[WFI_BLOCK_BUCKETS]; // from a place in the tile
  u32 counts[WFI_BLOCK_BUCKETS];    // and later the next place of each bucket
  u64 block_start;                  // in the array, of the buckets that it places
  u32 staged;
  alignas(16) in_pieces<Item> items[Block::tile_items];
  u32 bins[Block::tile_items];
  u16 buckets[Block::tile_items];
};

WF_DEVICE void cut_into_parts(const wfi_crowded_buckets &crowded, u32 bucket, u64 items) {
  const auto count = static_cast<u32>((items - 1) / crowded.part_items + 1);
  const u64 before = fetch_merge<merge::add>(crowded.count_and_parts, u64{1} << 32 | count);
  crowded.buckets[before >> 32] = bucket;
  WF_NO_UNROLL
  for (u32 index = 0; index < count; ++index)
    crowded.parts[static_cast<u32>(before) + index] = {static_cast<u32>(before >> 32), index};
}

// A block's buckets lie in their order. Each one's end rises from its start as its items are moved.
template <class Block, class Room>
WF_DEVICE void place_buckets(const wfi_splitting_arguments &arguments, Room &room) {
  const wfi_buckets &buckets = arguments.buckets;
  constexpr u32 each = (WFI_BLOCK_BUCKETS - 1) / Block::size + 1;
  const u32 first = (arguments.span.first_tile + block_index()) * WFI_BLOCK_BUCKETS + Block::thread() * each;
  const u32 end = first + each < buckets.count ? first + each : buckets.count;
  const auto padded = [&](u64 count) { return (count + arguments.padding) & ~u64{arguments.padding}; };
  u64 own = 0, start = 0;
  for (u32 bucket = first; bucket < end; ++bucket)
    own += padded(arguments.counts[bucket]);
  const u64 in_wave = Block::wave::reduce(own, op_sum<u64>{},
                                          [&](u64 sibling, bool is_left) { start += is_left ? sibling : 0; });
  if (Block::wave::lane() == 0)
    room.to_memory[Block::wave_index()] = in_wave;
  Block::barrier();
  u64 in_block = 0;
  WF_NO_UNROLL
  for (u32 wave = 0; wave < Block::waves; ++wave) {
    start += wave == Block::wave_index() ? in_block : 0;
    in_block += room.to_memory[wave];
  }
  start += Block::once(room.block_start, [&] { return fetch_merge<merge::add>(buckets.total, in_block); });
  WF_NO_UNROLL
  for (u32 bucket = first; bucket < end; ++bucket) {
    const u64 count = arguments.counts[bucket];
    arguments.counts[bucket] = 0;
    buckets.item_ranges[2 * u64{bucket}] = buckets.item_ranges[2 * u64{bucket} + 1] = start;
    if (arguments.crowded.buckets && count > arguments.crowded.most_for_a_block)
      cut_into_parts(arguments.crowded, bucket, start % WFI_ALIGNED_ITEMS + count);
    start += padded(count);
  }
}

template <class Block, class Source, class Finder> class splitter {
public:
  using Item = typename Source::item;
  using Room = split_room<Block, Item>;

  template <class Arguments>
  WF_DEVICE splitter(const Arguments &arguments, Room &room, u64 first_item)
      : arguments(arguments), buckets(arguments.buckets), room(room), source(arguments), finder(arguments),
        last_bin(least(arguments.finder.count * arguments.finder.width - 1, ~Bin{0} >> (sizeof(Bin) / 8))) {
    if (const u32 group_bits = arguments.group_bits)
      first_bucket = index_at(arguments.finder, first_item) >> buckets.bits >> group_bits << group_bits;
    each_bucket([&](int /*i*/, u32 near) { room.counts[near] = 0; });
    if (Block::thread() == 0)
      room.staged = 0;
    Block::barrier();
  }

  WF_DEVICE void count(u64 first_tile, u64 n) {
    const u32 tiles = least(arguments.tiles_a_block, (n - 1) / Block::tile_items + 1 - first_tile);
    WF_NO_UNROLL
    for (u32 done = 0; done < tiles; ++done) {
      const tile tile = tile_at<Block>(first_tile + done, n);
      keyed_tile<Block, Source, Finder> loaded;
      loaded.fetch_keys(finder, tile);
      loaded.each(tile, [&](int /*slot*/, auto key, auto /*value*/, u64 i) {
        const Bin bin = finder.bin(key, i);
        if (bin <= last_bin && !count_if_near(bin))
          fetch_merge<merge::add>(arguments.counts + (bin >> buckets.bits), u64{1});
      });
    }
    Block::barrier();
    each_bucket([&](int /*i*/, u32 near) {
      if (room.counts[near] > 0)
        fetch_merge<merge::add>(arguments.counts + (first_bucket + near), u64{room.counts[near]});
    });
    if (!arguments.group_bits)
      finder.report_to(arguments.reporter);
  }

  // Through shared memory, so that neighbouring work-items store neighbouring items.
  WF_DEVICE void move(const tile tile) {
    keyed_tile<Block, Source, Finder> loaded;
    loaded.fetch(source, finder, tile);
    Bin bins[Block::items];
    loaded.each(tile, [&](int slot, auto key, auto /*value*/, u64 i) {
      bins[slot] = finder.bin(key, i);
      if (bins[slot] <= last_bin)
        count_if_near(bins[slot]);
    });
    Block::barrier();
    u64 to_memory[buckets_each];
    u32 starts[buckets_each];
    claim_places(to_memory, starts);
    Block::barrier();
    loaded.each(tile, [&](int slot, auto /*key*/, auto value, u64 i) {
      if (bins[slot] <= last_bin)
        stage(bins[slot], source.make(value, i));
    });
    each_bucket([&](int i, u32 near) { room.to_memory[near] = to_memory[i] - starts[i]; });
    Block::barrier();
    const u32 staged = room.staged;
    for (u32 place = Block::thread(); place < staged; place += Block::size) {
      const u32 near = sizeof(Bin) == 8 ? room.buckets[place] : near_bucket(room.bins[place]);
      store(room.to_memory[near] + place, room.bins[place], room.items[place].get());
    }
  }

private:
  static constexpr int buckets_each = (WFI_BLOCK_BUCKETS - 1) / Block::size + 1;
  const wfi_splitting_arguments &arguments;
  const wfi_buckets &buckets;
  Room &room;
  const Source source;
  Finder finder;
  using Bin = decltype(finder.bin({}, 0));
  const Bin last_bin;
  u32 first_bucket = 0;

  WF_DEVICE u32 near_bucket(Bin bin) const { return static_cast<u32>(bin >> buckets.bits) - first_bucket; }
  WF_DEVICE u64 *end_of(u32 bucket) const { return buckets.item_ranges + 2 * u64{bucket} + 1; }

  template <class Visit> WF_DEVICE void each_bucket(Visit visit) const {
    WF_UNROLL
    for (int i = 0; i < buckets_each; ++i)
      if (const u32 near = i * Block::size + Block::thread();
          near < WFI_BLOCK_BUCKETS && near < buckets.count)
        visit(i, near);
  }

  WF_DEVICE bool count_if_near(Bin bin) const {
    const u32 near = near_bucket(bin);
    if (near < WFI_BLOCK_BUCKETS)
      fetch_merge_in_block<merge::add>(room.counts + near, 1U);
    return near < WFI_BLOCK_BUCKETS;
  }

  // In the array and in the tile. Nothing waits for the first until the items are staged.
  WF_DEVICE void claim_places(u64 *to_memory, u32 *starts) const {
    u32 own = 0, start = 0, wave_start = 0;
    each_bucket([&](int i, u32 near) {
      const u32 count = room.counts[near];
      to_memory[i] = count > 0 ? fetch_merge<merge::add>(end_of(first_bucket + near), u64{count}) : 0;
      starts[i] = own;
      own += count;
    });
    const u32 in_wave = Block::wave::count(own, start);
    if (Block::wave::lane() == 0)
      wave_start = fetch_merge_in_block<merge::add>(&room.staged, in_wave);
    start += Block::wave::select(wave_start, 0);
    each_bucket([&](int i, u32 near) { room.counts[near] = starts[i] += start; });
  }

  WF_DEVICE void stage(Bin bin, const Item &item) const {
    const u32 near = near_bucket(bin);
    if (near >= WFI_BLOCK_BUCKETS)
      return store(fetch_merge<merge::add>(end_of(first_bucket + near), u64{1}), bin, item);
    const u32 place = fetch_merge_in_block<merge::add>(room.counts + near, 1U);
    room.bins[place] = bin;
    if constexpr (!same<Source, ones>)
      room.items[place].set(item);
    if constexpr (sizeof(Bin) == 8)
      room.buckets[place] = near;
  }

  WF_DEVICE void store(u64 to, u32 bin, const Item &item) const {
    if (to >= buckets.room) // only if a histogram's map has changed its mind since the count
      return;
    buckets.bins[to] = bin;
    if constexpr (!same<Source, ones>)
      static_cast<Item *>(arguments.span.out)[to] = item;
  }
};

template <class Block, class Source, class Finder, class Arguments>
WF_DEVICE void split_by_bucket(const Arguments &arguments) {
  using Splitter = splitter<Block, Source, Finder>;
  using Room = typename Splitter::Room;
  static_assert(sizeof(Room) <= wfi_bytes_to_split(Block::tile_items, sizeof(typename Source::item)));
  Room &room = *static_cast<Room *>(dynamic_shared_memory());
  wait_for_earlier_kernels();
  if (arguments.phase == WFI_PLACE_BUCKETS)
    return place_buckets<Block>(arguments, room);
  const bool counts = arguments.phase == WFI_COUNT_BUCKETS;
  const u64 first_tile = (arguments.span.first_tile + block_index()) * (counts ? arguments.tiles_a_block : 1);
  const u64 n = up_to(arguments.span.n, arguments.span.device_n) * arguments.finder.width;
  if (counts && first_tile == 0 && Block::thread() == 0) {
    *arguments.buckets.total = 0;
    if (arguments.crowded.buckets)
      *arguments.crowded.count_and_parts = 0;
  }
  if (first_tile * Block::tile_items >= n)
    return;
  Splitter own(arguments, room, first_tile * Block::tile_items);
  counts ? own.count(first_tile, n) : own.move(tile_at<Block>(first_tile, n));
}

} // namespace wf::detail
