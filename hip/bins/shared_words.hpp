// Bins' words in a block's shared memory.
#pragma once
#include "rules.hpp"

namespace wf::detail {

template <merge How> WF_DEVICE u64 merged(u64 a, u64 b) {
  return How == merge::add      ? a + b
         : How == merge::max    ? (a > b ? a : b)
         : How == merge::bit_or ? a | b
                                : a ^ b;
}

template <class Rule> struct shared_words {
  using Word = typename Rule::Word;
  static constexpr u32 cells_a_slot = sizeof(Word) / sizeof(u32);
  u32 *cells;
  u32 slots;

  WF_DEVICE u32 *end() const { return cells + slots * cells_a_slot; }

  WF_DEVICE void merge_into(u32 slot, u64 word) const {
    if constexpr (in_halves) {
      const auto low = static_cast<u32>(word);
      const u64 with_carry = word + fetch_merge_in_block<merge::add>(cells + slot, low);
      fetch_merge_in_block<merge::add>(cells + slots + slot, static_cast<u32>(with_carry >> 32));
    } else {
      fetch_merge_in_block<Rule::how>(reinterpret_cast<Word *>(cells) + slot, static_cast<Word>(word));
    }
  }

  WF_DEVICE u64 operator[](u32 slot) const {
    if constexpr (in_halves)
      return u64{cells[slots + slot]} << 32 | cells[slot];
    else
      return reinterpret_cast<const Word *>(cells)[slot];
  }

private:
  // NVIDIA's shared memory adds only 32 bits at once.
  static constexpr bool in_halves = sizeof(Word) == 8 && Rule::how == merge::add;
};

} // namespace wf::detail
