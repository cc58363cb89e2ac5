// Collectives of the work-items of one wave.
#pragma once
#include "launch_abi.h"
#include "platform.hpp"

namespace wf::detail {

// Any trivially copyable type, with a default constructor or none.
template <class T> WF_DEVICE T from_bytes(const void *bytes) {
  union holder {
    T value;
    WF_DEVICE holder() {}
  } held;
  copy_bytes(static_cast<void *>(&held.value), bytes, sizeof(T));
  return held.value;
}

// A trivially copyable type need not be assignable.
template <class T> WF_DEVICE void overwrite(T &to, const T &from) {
  copy_bytes(static_cast<void *>(&to), &from, sizeof(T));
}

template <class To, class From> WF_DEVICE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From));
  return from_bytes<To>(&from);
}

// Of two counts below 2^63. With a mask, since AMD's scalar unit cannot order 64-bit numbers.
WF_DEVICE u64 least(u64 a, u64 b) { return b + ((a - b) & static_cast<u64>(static_cast<i64>(a - b) >> 63)); }

WF_DEVICE u32 divided(u32 n, const wfi_divisor &by) {
  return (multiply_high(n, by.multiplier) + n) >> by.shift;
}

WF_DEVICE u32 bit_length(u64 x) {
  return x >> 32 ? 64 - leading_zeros(x >> 32) : x ? 32 - leading_zeros(x) : 0;
}

// How many of n items a call takes under options.device_n, which may hold any value, or be null.
WF_DEVICE u64 up_to(u64 n, const u64 *device_n) {
  const u64 limit = device_n ? *device_n : n;
  return limit >> 63 ? n : least(n, limit);
}

// Any trivially copyable value, as the 32-bit words that shuffles and atomics move.
template <class T> struct words_of {
  static constexpr int count = (sizeof(T) + 3) / 4;
  u32 word[count] = {};

  words_of() = default;
  WF_DEVICE explicit words_of(const T &value) { copy_bytes(word, &value, sizeof value); }
  WF_DEVICE T value() const { return from_bytes<T>(word); }
};

// A word at a time: `?:` on two structs picks an address, which puts both in memory.
template <class T> WF_DEVICE T pick(bool takes_first, const T first, const T second) {
  if constexpr (__is_class(T)) {
    words_of<T> picked(second);
    const words_of<T> other(first);
    WF_UNROLL
    for (int i = 0; i < words_of<T>::count; ++i)
      if (takes_first)
        picked.word[i] = other.word[i];
    return picked.value();
  } else {
    T picked = second;
    if (takes_first)
      picked = first;
    return picked;
  }
}

template <class T> WF_DEVICE T shuffle(lane_range lanes, const T &value, u32 from) {
  words_of<T> words(value);
  WF_UNROLL
  for (u32 &word : words.word)
    word = shuffle_word(lanes, word, from);
  return words.value();
}

template <class T> WF_DEVICE T shuffle_xor(lane_range lanes, const T &value, u32 mask) {
  words_of<T> words(value);
  WF_UNROLL
  for (u32 &word : words.word)
    word = shuffle_word_xor(lanes, word, mask);
  return words.value();
}

// op(earlier, later), of a value and its sibling in a tree.
template <class T, class Op>
WF_DEVICE T join_siblings(const T &own, const T &sibling, bool sibling_is_left, Op op) {
  if constexpr (Op::commutes)
    return op(sibling, own);
  else
    return op(pick(sibling_is_left, sibling, own), pick(sibling_is_left, own, sibling));
}

// A block cut into waves of `Lanes` work-items: a power of two that divides the block and fits the
// hardware's wave. With one lane, nothing here touches the platform.
template <int Lanes> struct wave {
  static constexpr u32 size = Lanes;
  static WF_DEVICE u32 lane() { return Lanes == 1 ? 0 : thread_index() % Lanes; }
  static WF_DEVICE lane_range lanes() { return {thread_index() / Lanes * Lanes, Lanes}; }

  static WF_DEVICE void barrier() {
    if constexpr (Lanes > 1)
      wave_barrier(lanes());
  }

  template <class T> static WF_DEVICE T select(const T &value, u32 from) {
    if constexpr (Lanes > 1)
      return shuffle(lanes(), value, from);
    else
      return value;
  }

  // A bit for each lane.
  static WF_DEVICE choose<(Lanes > 32), u64, u32> vote(bool yes) {
    if constexpr (Lanes > 1)
      return ballot(lanes(), yes);
    else
      return yes;
  }

  // The sum of all lanes' counts. `before` gets that of the earlier lanes.
  static WF_DEVICE u32 count(u32 own, u32 &before) {
    const u32 place = here(lane()); // or a loop around this would keep a mask for each level
    before = 0;
    WF_UNROLL
    for (u32 span = 1; span < Lanes; span *= 2) {
      const u32 sibling = shuffle_xor(lanes(), own, span);
      before += place & span ? sibling : 0;
      own += sibling;
    }
    return own;
  }

  // Gives every lane the pairwise total of its `Width` lanes. On the way, `on_sibling` sees the subtree
  // beside this lane's at each level, the smallest first, and whether it is on the left.
  template <int Width = Lanes, class T, class Op, class OnSibling>
  static WF_DEVICE T reduce(T value, Op op, OnSibling on_sibling) {
    WF_UNROLL
    for (u32 span = 1; span < Width; span *= 2) {
      const T sibling = shuffle_xor(lanes(), value, span);
      const bool sibling_is_left = lane() & span;
      on_sibling(sibling, sibling_is_left);
      value = join_siblings(value, sibling, sibling_is_left, op);
    }
    return value;
  }

  template <int Width = Lanes, class T, class Op> static WF_DEVICE T reduce(T value, Op op) {
    return reduce<Width>(value, op, [](const T &, bool) {});
  }
};

} // namespace wf::detail
