// The sort of what one block can hold: a small array, or a segment. All passes stay in shared memory.
#pragma once
#include "digit_ranks.hpp"
#include "windows.hpp"

namespace wf::detail {

template <class Block, class Key, class Values> struct block_sort_room {
  using Code = code_of_key<Key>;
  digit_ranks<Block> ranks;
  staged_items<Block, Key, Values> staged;
  Code varying_in_wave[Block::waves];

  // The bits in which the keys' codes differ.
  WF_DEVICE Code varying_bits(const wfi_sort_arguments &arguments, const held_items<Block, Key, Values> &held,
                              stretch part) {
    const Code first = static_cast<const Key *>(arguments.in.keys)[part.first];
    const int left = static_cast<int>(afresh(part.count - held.position(0)));
    Code varying = 0;
    with_order<Key>(arguments.order, [&](auto code) {
      held.each_row(
          [&](int row) { varying |= row * Block::lanes < left ? code(held.keys[row]) ^ code(first) : 0; });
    });
    varying = Block::wave::reduce(varying, op_or<Code>{});
    if constexpr (Block::waves > 1) {
      if (Block::wave::lane() == 0)
        varying_in_wave[Block::wave_index()] = varying;
      Block::barrier();
      for (const Code other : varying_in_wave)
        varying |= other;
    }
    return varying;
  }

  // The first pass is always made. Its barriers keep a sort in place, and the next sort, from running ahead.
  WF_DEVICE void sort(const wfi_sort_arguments &arguments, stretch part) {
    held_items<Block, Key, Values> held;
    held.fit(part.count);
    held.load(arguments.in, part, arguments.span.index_base, arguments.order);
    const Code varying = varying_bits(arguments, held, part) | 1;
    WF_NO_UNROLL
    for (u32 pass = 0; pass < sizeof(Key); ++pass) {
      if (digit_of(varying, pass) == 0)
        continue;
      const auto digits = ranks.count(held, arguments.order, pass);
      ranks.start_at(ranks.totals());
      ranks.deal(held, digits, staged);
      Block::barrier();
      held.each_row([&](int row) {
        held.keys[row] = staged.keys[held.position(row)];
        if constexpr (has_values<Values>)
          held.values[row] = staged.values[held.position(row)];
      });
    }
    const route<Key, Values> way = {arguments.in, arguments.out, arguments.value_size, part.first};
    for (u32 position = Block::thread(); position < part.count; position += Block::size)
      way.put(part.first + position, staged.keys[position], staged.value(position));
  }
};

template <class Block, class Key, class Values>
WF_DEVICE void sort_in_block(const wfi_sort_arguments &arguments) {
  auto &room = radix_shared_memory<block_sort_room<Block, Key, Values>, Block, Key, Values>();
  const u64 block = arguments.span.first_tile + block_index();
  wait_for_earlier_kernels();
  if (lacks(arguments, WFI_ANY_FOR_A_BLOCK))
    return;
  WF_NO_UNROLL
  for (u32 turn = 0; turn < (arguments.windows ? Block::waves : 1); ++turn) {
    stretch part = {block * arguments.segments.row_items,
                    static_cast<u32>(up_to(arguments.segments.row_items, arguments.span.device_n))};
    if (arguments.windows) {
      constexpr u32 window_items = Block::lanes * Block::items;
      const u64 window = block * Block::waves + turn;
      const wfi_window next = arguments.windows[window + 1];
      const u64 length = next.end - next.start;
      const bool is_ours = next.start / window_items == window && is_below(window_items, length) &&
                           !is_below(Block::tile_items, length);
      part = {next.start, is_ours ? static_cast<u32>(length) : 0};
    }
    if (part.count > 0)
      room.sort(arguments, part);
  }
}

} // namespace wf::detail
