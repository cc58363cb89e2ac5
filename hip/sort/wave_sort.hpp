// The sort of segments that one wave can hold. Waves work apart, each on those that start in its window.
#pragma once
#include "block_sort.hpp"

namespace wf::detail {

template <class Block, class Key, class Values> struct wave_sort_room {
  using Wave = block<Block::lanes, Block::items, Block::lanes, Block::load, Block::store>;
  using wave = typename Block::wave;
  using Code = code_of_key<Key>;
  // Up to this length, comparing every two items of a segment beats a radix sort's passes.
  static constexpr u32 tiny = 24 * sizeof(Key) < Wave::tile_items ? 24 * sizeof(Key) : Wave::tile_items;
  static constexpr int wanted_rows = Block::lanes < 16 ? 128 / Block::lanes : 8;
  static constexpr int batch_rows = wanted_rows < Block::items ? wanted_rows : Block::items;
  block_sort_room<Wave, Key, Values> radix;

  // An item's place is the number of its segment's items that come before it.
  static WF_DEVICE u32 place_among(const Key *codes, u32 start, u32 end, u32 position) {
    const Code own = codes[position];
    u32 place = 0;
    for (u32 other = start; other < end; ++other) {
      if constexpr (sizeof(Key) < 8)
        place += (u64{codes[other]} << 32 | other) < (u64{own} << 32 | position);
      else
        place += (codes[other] < own) | ((codes[other] == own) & (other < position));
    }
    return place;
  }

  // A batch of whole tiny segments. Each lane has one's start and end in it, or else starts past it.
  WF_DEVICE void sort_tiny(const wfi_sort_arguments &arguments, stretch batch, u32 own_start, u32 own_end) {
    held_items<Wave, Key, Values, batch_rows> held;
    held.fit(batch.count);
    held.load(arguments.in, batch, arguments.span.index_base, arguments.order);
    Key *codes = radix.staged.keys;
    with_order<Key>(arguments.order, [&](auto code) {
      held.each_row([&](int row) { codes[held.position(row)] = code(held.keys[row]); });
    });
    wave::barrier();
    const route<Key, Values> way = {arguments.in, arguments.out, arguments.value_size, batch.first};
    held.each_row([&](int row) {
      const u32 position = held.position(row);
      u32 owner = 0;
      WF_UNROLL
      for (u32 step = Block::lanes / 2; step > 0; step /= 2)
        owner += wave::select(own_start, owner + step) <= position ? step : 0;
      const u32 start = wave::select(own_start, owner), end = wave::select(own_end, owner);
      if (position < batch.count)
        way.put(batch.first + start + place_among(codes, start, end, position), held.keys[row],
                held.value(row) - (is_integer<Values> && !arguments.in.values ? start : 0));
    });
  }

  // Sorts a batch of tiny segments, or else one segment, if it fits. Returns how many it has dealt with.
  WF_DEVICE u32 sort_next(const wfi_sort_arguments &arguments, u64 segment, u64 end_segment) {
    const u64 own = least(segment + wave::lane(), end_segment - 1);
    const u64 start = segment_start(arguments.segments, own),
              end = segment_start(arguments.segments, own + 1);
    const u64 first = wave::select(start, 0);
    const u32 own_end = least(end - first, Wave::tile_items + 1);
    const bool fits =
        own == segment + wave::lane() && end - start <= tiny && own_end <= batch_rows * Block::lanes;
    const lane_set<Block> misfits = lanes_where<Block>(!fits);
    const u32 taken = misfits ? count_bits((misfits - 1) & ~misfits) : Block::lanes;
    const u32 count = wave::select(own_end, taken > 0 ? taken - 1 : 0);
    wave::barrier();
    if (taken > 0)
      sort_tiny(arguments, {first, count}, wave::lane() < taken ? start - first : count, own_end);
    else if (count <= Wave::tile_items)
      radix.sort(arguments, {first, count});
    return taken > 0 ? taken : 1;
  }
};

template <class Block, class Key, class Values>
WF_DEVICE void sort_in_waves(const wfi_sort_arguments &arguments) {
  auto &rooms = radix_shared_memory<wave_sort_room<Block, Key, Values>[Block::waves], Block, Key, Values>();
  const u64 window = (arguments.span.first_tile + block_index()) * Block::waves + Block::wave_index();
  wait_for_earlier_kernels();
  const u64 end = arguments.windows[window + 1].first_segment;
  WF_NO_UNROLL
  for (u64 segment = arguments.windows[window].first_segment; segment != end;)
    segment += rooms[Block::wave_index()].sort_next(arguments, segment, end);
}

} // namespace wf::detail
