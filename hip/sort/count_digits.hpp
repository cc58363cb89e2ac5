// The first launch of a long sort. It counts the digits of every pass, and notes the passes whose digits
// vary.
#pragma once
#include "windows.hpp"

namespace wf::detail {

template <class Block, class Key> class digit_counts {
public:
  static constexpr u32 passes = wfi_passes(sizeof(Key));

  WF_DEVICE void clear() {
    for (u32 i = Block::thread(); i < passes * WFI_DIGITS; i += Block::size)
      counts[i] = 0;
    Block::barrier();
  }

  WF_DEVICE void add(const wfi_sort_arguments &arguments, stretch part) {
    held_items<Block, Key, no_values> held;
    held.load(arguments.in, part, 0, arguments.order);
    const int left = static_cast<int>(afresh(part.count - held.position(0)));
    with_order<Key>(arguments.order, [&](auto code) {
      held.each_row([&](int row) { held.keys[row] = code(held.keys[row]); });
    });
    held.each_row([&](int row) {
      if (row * Block::lanes < left)
        for (u32 pass = 0; pass < passes; ++pass)
          add_in_block(counts + pass * WFI_DIGITS + digit_of(held.keys[row], pass), 1);
    });
  }

  // To the segment of this chunk. A digit varies if any key's is not that of the segment's first.
  WF_DEVICE void hand_over(const wfi_sort_arguments &arguments, u64 segment_start, u64 segment_counts) {
    code_of_key<Key> first = static_cast<const Key *>(arguments.in.keys)[segment_start];
    with_order<Key>(arguments.order, [&](auto code) { first = code(first); });
    Block::barrier();
    for (u32 i = Block::thread(); i < passes * WFI_DIGITS; i += Block::size) {
      if (counts[i] == 0)
        continue;
      fetch_merge<merge::add, u64>(arguments.counts + segment_counts * (passes * WFI_DIGITS) + i, counts[i]);
      if (i % WFI_DIGITS != digit_of(first, i / WFI_DIGITS))
        note(arguments.slots, i / WFI_DIGITS);
    }
  }

private:
  u32 counts[passes * WFI_DIGITS];
};

template <class Block, class Key> WF_DEVICE void count_digits(const wfi_sort_arguments &arguments) {
  WF_SHARED digit_counts<Block, Key> counts;
  const u64 first_tile = (arguments.span.first_tile + block_index()) * arguments.tiles_a_block;
  const u32 tiles = least(arguments.tiles_a_block, arguments.span.tiles - first_tile);
  bool is_counting = false;
  wait_for_earlier_kernels();
  if (lacks(arguments, WFI_ANY_LONG))
    return;
  const u64 n = up_to(arguments.span.n, arguments.span.device_n);
  WF_NO_UNROLL
  for (u32 turn = 0; turn < 2 * tiles; ++turn) {
    const u64 tile = first_tile + turn / 2;
    const chunk own = chunk_of<Block>(arguments.windows, n, tile, 1 - turn % 2);
    if (own.count == 0)
      continue;
    if (!is_counting)
      counts.clear();
    counts.add(arguments, own);
    if (own.has_successor)
      for (u32 digit = Block::thread(); digit < WFI_DIGITS; digit += Block::size)
        arguments.progress[tile * WFI_DIGITS + digit] = 0;
    is_counting = own.has_successor && turn / 2 + 1 < tiles;
    if (!is_counting)
      counts.hand_over(arguments, own.first - own.place, own.counts);
  }
}

} // namespace wf::detail
