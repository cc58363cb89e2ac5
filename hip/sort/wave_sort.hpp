// The sort of segments that one wave can hold. Waves work apart, each on those that start in its window.
#pragma once
#include "block_sort.hpp"
#include "sort_network.hpp"

namespace wf::detail {

// One segment of a batch, which starts at `first` in the array.
template <class Key, class Values> struct batch_segment {
  const wfi_sort_arguments &arguments;
  u64 first;
  u32 start, length;
  const Key *keys = static_cast<const Key *>(arguments.in.keys) + first + start;
  Key padding = arguments.order.last;

  WF_DEVICE Key key_or_padding(u32 position) const { return position < length ? keys[position] : padding; }

  WF_DEVICE carried<Values> value(u32 position) const {
    if constexpr (is_integer<Values>)
      return arguments.in.values
                 ? (static_cast<const Values *>(arguments.in.values) + first + start)[position]
                 : arguments.span.index_base + position;
    else
      return start + position;
  }
};

template <class Block, class Key, class Values> class wave_sort_room {
public:
  // Sorts a batch of short segments, or else one segment, if it fits. Returns how many it has dealt with.
  WF_DEVICE u32 sort_next(const wfi_sort_arguments &arguments, u64 segment, u64 end_segment) {
    const u64 own = least(segment + wave::lane(), end_segment - 1);
    const u64 start = segment_start(arguments.segments, own),
              end = segment_start(arguments.segments, own + 1);
    const u64 first = wave::select(start, 0);
    const u32 length = own == segment + wave::lane() ? least(end - start, too_long) : too_long;
    const batch next = largest_batch(length);
    const u32 own_start = start - first;
    const u32 count = wave::select(own_start + length, next.segments > 0 ? next.segments - 1 : 0);
    wave::barrier();
    if (next.segments > 0)
      sort_batch(arguments, {first, count}, next.width, own_start, wave::lane() < next.segments ? length : 0);
    else if (count < too_long)
      radix.sort(arguments, {first, count});
    return next.segments > 0 ? next.segments : 1;
  }

private:
  using Wave = block<Block::lanes, Block::items, Block::lanes, Block::load, Block::store>;
  using wave = typename Block::wave;
  using Code = code_of_key<Key>;
  using segment_reader = batch_segment<Key, Values>;
  static constexpr u32 too_long = Wave::tile_items + 1;
  // A lone lane inserts, which beats a radix sort's passes up to this length.
  static constexpr u32 most_inserted = 24 * sizeof(Key) < Block::items ? 24 * sizeof(Key) : Block::items;
  static constexpr int rows = Block::items >= 8 ? 8 : Block::items >= 4 ? 4 : Block::items >= 2 ? 2 : 1;
  static constexpr u32 lane_items = Block::lanes > 1 ? rows : most_inserted;
  block_sort_room<Wave, Key, Values> radix;

  // Each of its segments has `width` lanes.
  struct batch {
    u32 segments, width;
  };

  static WF_DEVICE batch largest_batch(u32 length) {
    batch best = {0, 1};
    WF_NO_UNROLL
    for (u32 width = 1, most = Block::lanes; most > best.segments; width *= 2, most /= 2) {
      const lane_set<Block> misfits = lanes_where<Block>(length > width * lane_items || wave::lane() >= most);
      const u32 segments = misfits ? count_bits((misfits - 1) & ~misfits) : Block::lanes;
      best = pick(segments > best.segments, batch{segments, width}, best);
    }
    return best;
  }

  // A lane stages a run of items, and this puts those of neighbouring lanes in different banks.
  static WF_DEVICE u32 slot_of(u32 position) {
    return Block::lanes > 1 ? position ^ position / 32 % rows : position;
  }

  // Lane i has the start in the batch, and the length, of its segment i.
  WF_DEVICE void sort_batch(const wfi_sort_arguments &arguments, stretch all, u32 width, u32 own_start,
                            u32 own_length) {
    const u32 segment = wave::lane() >> count_bits(width - 1);
    const segment_reader from = {arguments, all.first, wave::select(own_start, segment),
                                 wave::select(own_length, segment)};
    if constexpr (Block::lanes == 1)
      insert(from);
    else if (has_values<Values> || arguments.order.infinity)
      sort_with_positions(from, width);
    else
      sort_integers(from, width);
    wave::barrier();
    const route<Key, Values> way = {arguments.in, arguments.out, arguments.value_size, all.first};
    for (u32 position = wave::lane(); position < all.count; position += Block::lanes)
      way.put(all.first + position, radix.staged.keys[slot_of(position)],
              radix.staged.value(slot_of(position)));
  }

  WF_DEVICE void sort_integers(const segment_reader &from, u32 width) {
    const integer_order<Key> code(from.arguments.order); // which is its own inverse
    const u32 member = wave::lane() & (width - 1);
    sort_network<wave, rows, Code> network;
    WF_UNROLL
    for (int row = 0; row < rows; ++row)
      network.entries[row] = code(from.key_or_padding(row * width + member));
    network.sort(width);
    WF_UNROLL
    for (int row = 0; row < rows; ++row)
      if (const u32 place = member * rows + row; place < from.length)
        radix.staged.set(slot_of(from.start + place), code(network.entries[row]), 0);
  }

  WF_DEVICE void sort_with_positions(const segment_reader &from, u32 width) {
    const u32 member = wave::lane() & (width - 1);
    sort_network<wave, rows, placed_code<Code>> network;
    WF_UNROLL
    for (int row = 0; row < rows; ++row)
      network.entries[row] = {from.key_or_padding(row * width + member), row * width + member};
    with_order<Key>(from.arguments.order, [&](auto code) {
      WF_UNROLL
      for (placed_code<Code> &entry : network.entries)
        entry.code = code(entry.code);
    });
    network.sort(width);
    // All loads start before the first is waited for.
    Key keys[rows];
    carried<Values> values[rows];
    WF_UNROLL
    for (int row = 0; row < rows; ++row) {
      const u32 position = network.entries[row].position;
      keys[row] = from.key_or_padding(position);
      values[row] = position < from.length ? from.value(position) : 0;
    }
    WF_UNROLL
    for (int row = 0; row < rows; ++row)
      if (const u32 place = member * rows + row; place < from.length)
        radix.staged.set(slot_of(from.start + place), keys[row], values[row]);
  }

  WF_DEVICE void insert(const segment_reader &from) {
    auto &staged = radix.staged;
    with_order<Key>(from.arguments.order, [&](auto code) {
      for (u32 position = 0; position < from.length; ++position) {
        const Key key = from.key_or_padding(position);
        u32 place = position;
        for (; place > 0 && code(key) < code(staged.keys[place - 1]); --place)
          staged.set(place, staged.keys[place - 1], staged.value(place - 1));
        staged.set(place, key, from.value(position));
      }
    });
  }
};

template <class Block, class Key, class Values>
WF_DEVICE void sort_in_waves(const wfi_sort_arguments &arguments) {
  auto &rooms = radix_shared_memory<wave_sort_room<Block, Key, Values>[Block::waves], Block, Key, Values>();
  const u64 window = (arguments.span.first_tile + block_index()) * Block::waves + Block::wave_index();
  wait_for_earlier_kernels();
  const u64 end = arguments.windows[window + 1].first_segment;
  u64 segment = arguments.windows[window].first_segment;
  // Batches load one after another, and would each wait for memory.
  constexpr u32 window_items = Block::lanes * Block::items;
  if (Block::wave::lane() == 0 && end - segment > 1 && (window + 1) * window_items <= arguments.span.n)
    prefetch(static_cast<const Key *>(arguments.in.keys) + window * window_items, window_items * sizeof(Key));
  WF_NO_UNROLL
  while (segment != end)
    segment += rooms[Block::wave_index()].sort_next(arguments, segment, end);
}

} // namespace wf::detail
