// Philox4x32-10, with oneMKL's stream: output n is word n mod 4 of the block for the counter plus n / 4.
#pragma once
#include "integers.hpp"
#include "platform_maths.hpp"

namespace wf {
namespace detail {

struct philox_block {
  u32 word[4];
};

WF_DEVICE philox_block philox_rounds(u64 key, u64 counter_low, u64 counter_high) {
  u32 k0 = static_cast<u32>(key), k1 = static_cast<u32>(key >> 32);
  philox_block c = {{static_cast<u32>(counter_low), static_cast<u32>(counter_low >> 32),
                     static_cast<u32>(counter_high), static_cast<u32>(counter_high >> 32)}};
  WF_UNROLL
  for (int round = 0; round < 10; ++round, k0 += 0x9E3779B9, k1 += 0xBB67AE85) {
    const u64 p = wide_product(c.word[0], 0xD2511F53), q = wide_product(c.word[2], 0xCD9E8D57);
    c = {{static_cast<u32>(q >> 32) ^ c.word[1] ^ k0, static_cast<u32>(q),
          static_cast<u32>(p >> 32) ^ c.word[3] ^ k1, static_cast<u32>(p)}};
  }
  return c;
}

// What a descriptor and a checkpoint hold: the next output is word `position` of this counter's block.
struct alignas(16) philox_state {
  u64 counter_low, counter_high, key, position;
};

} // namespace detail

struct philox4x32_10 {
  WF_DEVICE philox4x32_10(uint64_t seed, uint64_t offset) : key(seed) { move_on(0, offset, 0, 0); }

  // The seed's words are the key, and the counter's low and high halves.
  template <size_t S, size_t O>
  WF_DEVICE philox4x32_10(const uint64_t (&seed)[S], const uint64_t (&offset)[O])
      : key(seed[0]), low(word<1>(seed)), high(word<2>(seed)) {
    move_on(0, offset[0], word<1>(offset), word<2>(offset));
  }

  WF_DEVICE uint32_t bits() {
    if (unread == 0) {
      block = next_block();
      unread = 4;
    }
    // Not an index, which would move a GPU's array from registers to memory.
    const detail::u32 w0 = block.word[0], w1 = block.word[1], w2 = block.word[2], w3 = block.word[3];
    --unread;
    return unread & 2 ? (unread & 1 ? w0 : w1) : (unread & 1 ? w2 : w3);
  }

  WF_DEVICE void skip_ahead(uint64_t outputs) { *this = philox4x32_10(state_(), outputs); }
  template <size_t N> WF_DEVICE void skip_ahead(const uint64_t (&outputs)[N]) {
    const detail::philox_state state = state_();
    low = state.counter_low, high = state.counter_high;
    move_on(state.position, outputs[0], word<1>(outputs), word<2>(outputs));
  }

  // Private from here on.

  WF_DEVICE explicit philox4x32_10(const detail::philox_state &state, uint64_t skipped = 0)
      : key(state.key), low(state.counter_low), high(state.counter_high) {
    move_on(state.position & 3, skipped, 0, 0);
  }

  WF_DEVICE detail::philox_state state_() const {
    const bool in_block = unread != 0;
    return {low - in_block, high - (in_block && low == 0), key, (4 - unread) & 3};
  }

  // Four calls of bits(), with one block's rounds and no test for each word.
  WF_DEVICE detail::philox_block four_outputs_() {
    const detail::philox_block old = block;
    block = next_block();
    if (unread == 0)
      return block;
    if (unread == 1)
      return {{old.word[3], block.word[0], block.word[1], block.word[2]}};
    if (unread == 2)
      return {{old.word[2], old.word[3], block.word[0], block.word[1]}};
    return {{old.word[1], old.word[2], old.word[3], block.word[0]}};
  }

  // Whether it is at the start of a block, and that many more change only the counter's lowest word.
  WF_DEVICE bool has_plain_blocks_(detail::u32 blocks) const {
    return unread == 0 && static_cast<detail::u32>(low) < 0 - blocks;
  }
  WF_DEVICE detail::philox_block plain_block_(detail::u32 ahead) const {
    return detail::philox_rounds(key, low >> 32 << 32 | (static_cast<detail::u32>(low) + ahead), high);
  }
  WF_DEVICE void pass_plain_blocks_(detail::u32 blocks) { low += blocks; }

private:
  detail::u64 key, low = 0, high = 0; // the counter is that of the block after `block`
  detail::philox_block block = {};
  detail::u32 unread = 0; // of its last words

  template <size_t I, size_t N> static WF_DEVICE detail::u64 word(const uint64_t (&words)[N]) {
    if constexpr (I < N)
      return words[I];
    else
      return 0;
  }

  WF_DEVICE void add_to_counter(detail::u64 add_low, detail::u64 add_high) {
    low += add_low;
    high += add_high + (low < add_low);
  }

  WF_DEVICE detail::philox_block next_block() {
    const detail::philox_block made = detail::philox_rounds(key, low, high);
    add_to_counter(1, 0);
    return made;
  }

  // From word `position` of the counter's block, by a number of three words, modulo the period of 2^130.
  WF_DEVICE void move_on(detail::u32 position, detail::u64 n0, detail::u64 n1, detail::u64 n2) {
    position += n0 & 3;
    add_to_counter(n0 >> 2 | n1 << 62, n1 >> 2 | n2 << 62);
    add_to_counter(position / 4, 0);
    unread = (8 - position) & 3;
    if (unread != 0)
      block = next_block();
  }
};

} // namespace wf
