// One pass of a radix sort within a block. Each wave counts its digits; a scan turns the counts into the
// places where each wave's items of each digit start; and each wave then deals its items out, row by row.
#pragma once
#include "items.hpp"

namespace wf::detail {

template <class Block> using lane_set = choose<(Block::lanes > 32), u64, u32>;

template <class Block> WF_DEVICE lane_set<Block> lanes_where(bool vote) {
  if constexpr (Block::lanes > 1)
    return ballot(Block::wave::lanes(), vote);
  else
    return vote;
}

template <class Block> WF_DEVICE u32 count_lower_lanes(lane_set<Block> lanes) {
  return count_bits(lanes & ((lane_set<Block>{1} << Block::wave::lane()) - 1));
}

// There must be one.
template <class Set> WF_DEVICE u32 highest_lane(Set lanes) {
  const u32 high = static_cast<u32>(u64{lanes} >> 32);
  return high ? 63 - leading_zeros(high) : 31 - leading_zeros(static_cast<u32>(lanes));
}

template <class Block> WF_DEVICE lane_set<Block> lanes_with_my(u32 digit) {
  if constexpr (Block::lanes > 1)
    return lanes_with_byte(Block::wave::lanes(), digit);
  else
    return 1;
}

// A number for each digit, spread over a block. Each work-item has neighbouring digits, or none.
template <class Block, class T> struct by_digit {
  static constexpr int each = (WFI_DIGITS + Block::size - 1) / Block::size;
  T own[each] = {};

  template <class Visit> static WF_DEVICE void each_digit(Visit visit) {
    WF_UNROLL
    for (int i = 0; i < each; ++i)
      if (const u32 digit = Block::thread() * each + i;
          each * Block::size == WFI_DIGITS || digit < WFI_DIGITS)
        visit(i, digit);
  }

  // For each digit, the total of those below it.
  WF_DEVICE by_digit totals_below(T *wave_totals) const {
    T sum = 0, below = 0;
    each_digit([&](int i, u32) { sum += own[i]; });
    u32 sides = afresh(Block::wave::lane()); // or each level's would stay in a pair of AMD's scalar registers
    const T in_wave = Block::wave::reduce(sum, op_sum<T>{}, [&](T sibling, bool) {
      below += sides % 2 ? sibling : 0;
      sides /= 2;
    });
    if constexpr (Block::waves > 1) {
      constexpr u32 waves_with_digits = (WFI_DIGITS - 1) / (each * Block::lanes) + 1;
      if (Block::wave::lane() == 0)
        wave_totals[Block::wave_index()] = in_wave;
      Block::barrier();
      const u32 own_wave = afresh(Block::wave_index());
      for (u32 other = 0; other + 1 < waves_with_digits; ++other)
        below += other < own_wave ? wave_totals[other] : 0;
    }
    by_digit totals;
    each_digit([&](int i, u32) {
      totals.own[i] = below;
      below += own[i];
    });
    return totals;
  }
};

// Four to a register.
template <int Rows> struct held_digits {
  u32 words[(Rows + 3) / 4] = {};

  WF_DEVICE u32 operator[](int row) const {
    return words[row / 4] >> row % 4 * WFI_RADIX_BITS & (WFI_DIGITS - 1);
  }
  WF_DEVICE void set(int row, u32 digit) { words[row / 4] |= digit << row % 4 * WFI_RADIX_BITS; }
};

// In shared memory. The block goes through `count`, `totals`, `start_at` and `deal`, and then has a barrier.
template <class Block> struct digit_ranks {
  using wave = typename Block::wave;
  using digits = held_digits<Block::items>;
  alignas(16) u32 of_wave[Block::waves][WFI_DIGITS];
  u32 wave_totals[Block::waves];

  template <class Key, class Values>
  WF_DEVICE digits count(const held_items<Block, Key, Values> &held, const wfi_key_order &order, u32 pass) {
    u32 *own = of_wave[Block::wave_index()];
    for (u32 first = 0; first < WFI_DIGITS; first += Block::lanes)
      own[first + wave::lane()] = 0;
    wave::barrier();
    digits found;
    with_order<Key>(order, [&](auto code) {
      held.each_row([&](int row) {
        const u32 digit = digit_of(code(held.keys[row]), pass);
        add_in_block(own + digit, 1);
        found.set(row, digit);
      });
    });
    Block::barrier();
    return found;
  }

  WF_DEVICE by_digit<Block, u32> totals() const {
    by_digit<Block, u32> sums;
    sums.each_digit([&](int i, u32 digit) {
      for (u32 other = 0; other < Block::waves; ++other)
        sums.own[i] += of_wave[other][digit];
    });
    return sums;
  }

  // Returns where each digit starts in the tile.
  WF_DEVICE by_digit<Block, u32> start_at(const by_digit<Block, u32> &totals) {
    const by_digit<Block, u32> starts = totals.totals_below(wave_totals);
    starts.each_digit([&](int i, u32 digit) {
      u32 next = starts.own[i];
      for (u32 other = 0; other < Block::waves; ++other) {
        const u32 count = of_wave[other][digit];
        of_wave[other][digit] = next;
        next += count;
      }
    });
    Block::barrier();
    return starts;
  }

  template <class Key, class Values>
  WF_DEVICE void deal(const held_items<Block, Key, Values> &held, const digits &found,
                      staged_items<Block, Key, Values> &staged) {
    u32 *own = of_wave[Block::wave_index()];
    held.each_row([&](int row) {
      const lane_set<Block> peers = lanes_with_my<Block>(found[row]);
      const u32 leader = highest_lane(peers), before = count_lower_lanes<Block>(peers);
      u32 start = 0;
      if (wave::lane() == leader)
        start = add_in_block(own + found[row], before + 1);
      staged.set(wave::select(start, leader) + before, held.keys[row], held.value(row));
    });
  }

  // For a wave whose items of one digit may take any order. It is quicker, unless many lanes share a digit.
  template <class Key, class Values>
  WF_DEVICE void deal_in_any_order(const held_items<Block, Key, Values> &held, const digits &found,
                                   staged_items<Block, Key, Values> &staged) {
    u32 *own = of_wave[Block::wave_index()];
    held.each_row(
        [&](int row) { staged.set(add_in_block(own + found[row], 1), held.keys[row], held.value(row)); });
  }

  // Integers with no values need no stability: only their order by the digits of earlier passes must last. So
  // a wave with no padding, whose first and last keys agree in those, may deal in any order.
  template <class Key, class Values>
  WF_DEVICE void deal_quickly(const held_items<Block, Key, Values> &held, const digits &found,
                              staged_items<Block, Key, Values> &staged, bool is_full_of_integers, u32 pass) {
    if constexpr (!has_values<Values> && Block::lanes > 1 && Block::items >= 8) {
      using Code = code_of_key<Key>;
      constexpr int crowd = Block::lanes / 8;
      const Code differing =
          wave::select(held.keys[0], 0) ^ wave::select(held.keys[Block::items - 1], Block::lanes - 1);
      if (is_full_of_integers && (differing & ((Code{1} << pass * WFI_RADIX_BITS) - 1)) == 0 &&
          !lanes_where<Block>(count_bits(lanes_with_my<Block>(found[0])) > crowd))
        return deal_in_any_order(held, found, staged);
    }
    deal(held, found, staged);
  }
};

} // namespace wf::detail
