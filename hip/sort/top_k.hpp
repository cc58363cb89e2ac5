// Top-k selects before it sorts: each tile keeps only its own first k items. It finds the code of the last of
// them digit by digit, from the highest, by counting alone.
#pragma once
#include "digit_ranks.hpp"
#include "windows.hpp"

namespace wf::detail {

// The items whose codes are below `low` are kept, and the first `wanted` of those from there to `high`.
template <class Code> struct threshold {
  Code low, high;
  u32 wanted;
};

// Narrows it to one digit's codes, given their counts. Returns whether all of those are kept. Every wave
// works this out for itself, which saves a barrier.
template <class Block, class Code> WF_DEVICE bool narrow(threshold<Code> &cut, const u32 *counts, u32 pass) {
  using Wave = block<Block::lanes, 1, Block::lanes, Block::load, Block::store>;
  by_digit<Wave, u32> each;
  each.each_digit([&](int i, u32 digit) { each.own[i] = counts[digit]; });
  const by_digit<Wave, u32> below = each.totals_below(nullptr);
  u32 found = 0, skipped = 0;
  each.each_digit([&](int i, u32 digit) {
    if (below.own[i] < cut.wanted) {
      found = digit;
      skipped = below.own[i];
    }
  });
  const u32 lane = highest_lane(lanes_where<Block>(below.own[0] < cut.wanted));
  found = Block::wave::select(found, lane);
  cut.wanted -= Block::wave::select(skipped, lane);
  cut.low += Code{found} << pass * WFI_RADIX_BITS;
  cut.high = cut.low + ((Code{1} << pass * WFI_RADIX_BITS) - 1);
  return counts[found] == cut.wanted;
}

template <class Block, class Key> struct select_first_room {
  using Code = code_of_key<Key>;
  using Codes = held_items<Block, Key, no_values>;
  alignas(16) u32 counts[sizeof(Key) * WFI_DIGITS];
  u32 in_wave[Block::waves][2];
  u32 positions[Block::tile_items / WFI_TILE_TO_K + 1];

  WF_DEVICE threshold<Code> find_threshold(const Codes &codes, u32 kept) {
    for (u32 i = Block::thread(); i < sizeof(Key) * WFI_DIGITS; i += Block::size)
      counts[i] = 0;
    Block::barrier();
    threshold<Code> cut = {0, static_cast<Key>(~Key{0}), kept};
    WF_NO_UNROLL
    for (u32 pass = sizeof(Key); pass-- > 0;) {
      u32 *own = counts + pass * WFI_DIGITS;
      codes.each_row([&](int row) {
        if (codes.keys[row] - cut.low <= cut.high - cut.low)
          add_in_block(own + digit_of(codes.keys[row], pass), 1);
      });
      Block::barrier();
      if (narrow<Block>(cut, own, pass))
        break;
    }
    return cut;
  }

  // Those of the items below the threshold, in order, and then of those at it.
  WF_DEVICE void list_positions(const Codes &codes, threshold<Code> cut, u32 kept) {
    u32 below = 0, at = 0;
    codes.each_row([&](int row) {
      below += codes.keys[row] < cut.low;
      at += codes.keys[row] <= cut.high;
    });
    at = Block::wave::reduce(at - below, op_sum<u32>{});
    below = Block::wave::reduce(below, op_sum<u32>{});
    if (Block::wave::lane() == 0) {
      in_wave[Block::wave_index()][0] = below;
      in_wave[Block::wave_index()][1] = at;
    }
    Block::barrier();
    cut = {all_afresh(cut.low), all_afresh(cut.high), cut.wanted}; // or every comparison above is kept
    u32 next_below = 0, next_at = kept - cut.wanted;
    for (u32 other = 0; other < Block::wave_index(); ++other) {
      next_below += in_wave[other][0];
      next_at += in_wave[other][1];
    }
    codes.each_row([&](int row) {
      const lane_set<Block> candidates = lanes_where<Block>(codes.keys[row] <= cut.high);
      if (!candidates)
        return;
      const bool is_below = codes.keys[row] < cut.low;
      const lane_set<Block> lower = lanes_where<Block>(is_below), level = candidates & ~lower;
      const u32 place =
          (is_below ? next_below : next_at) + count_lower_lanes<Block>(is_below ? lower : level);
      if (codes.keys[row] <= cut.high && place < kept)
        positions[place] = codes.position(row);
      next_below += count_bits(lower);
      next_at += count_bits(level);
    });
    Block::barrier();
  }
};

// The values are 64-bit places, and are optional.
template <class Block, class Key> WF_DEVICE void select_first(const wfi_select_first_arguments &arguments) {
  auto &room = *static_cast<select_first_room<Block, Key> *>(dynamic_shared_memory());
  static_assert(sizeof room <= wfi_top_k_shared_bytes(Block::tile_items, Block::size, sizeof(Key)));
  const u64 block = arguments.span.first_tile + block_index();
  const u64 row = block / arguments.tiles_a_row, tile = block % arguments.tiles_a_row;
  const u64 place = tile * Block::tile_items;
  wait_for_earlier_kernels();
  const u64 n = up_to(arguments.span.n, arguments.span.device_n);
  if (arguments.out_n && block == 0 && Block::thread() == 0)
    *arguments.out_n = n / Block::tile_items * arguments.k + least(n % Block::tile_items, arguments.k);
  const stretch part = {row * arguments.span.n + place,
                        static_cast<u32>(least(n - least(n, place), Block::tile_items))};
  if (part.count == 0)
    return;

  held_items<Block, Key, no_values> codes;
  codes.load(arguments.in, part, 0, arguments.order);
  with_order<Key>(arguments.order, [&](auto code) {
    codes.each_row([&](int slot) { codes.keys[slot] = code(codes.keys[slot]); });
  });
  const u32 kept = least(part.count, arguments.k);
  room.list_positions(codes, room.find_threshold(codes, kept), kept);
  const u64 out = row * arguments.out_row_items + tile * arguments.k;
  const auto *places = static_cast<const u64 *>(arguments.in.values);
  for (u32 i = Block::thread(); i < kept; i += Block::size) {
    const u64 index = part.first + room.positions[i];
    static_cast<Key *>(arguments.out.keys)[out + i] = static_cast<const Key *>(arguments.in.keys)[index];
    if (arguments.out.values)
      static_cast<u64 *>(arguments.out.values)[out + i] = places ? places[index] : place + room.positions[i];
  }
}

// The last step, after the sort. That has reported any bad offsets, which here need only stay in the arrays.
template <class Block> WF_DEVICE void take_first(const wfi_take_first_arguments &arguments) {
  const u64 i = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
  wait_for_earlier_kernels();
  const u64 n = up_to(arguments.span.n, arguments.span.device_n);
  if (i < arguments.segments.count * arguments.k) {
    const u64 segment = i / arguments.k, index = segment_start(arguments.segments, segment) + i % arguments.k;
    const bool is_there = index < n && index < segment_start(arguments.segments, segment + 1);
    if (is_there && arguments.out.keys)
      copy_value({arguments.key_bytes, 1}, arguments.out.keys, i, arguments.in.keys, index);
    if (arguments.out.values)
      static_cast<u64 *>(arguments.out.values)[i] =
          is_there ? static_cast<const u64 *>(arguments.in.values)[index] + arguments.span.index_base
                   : ~u64{0};
  }
}

} // namespace wf::detail
