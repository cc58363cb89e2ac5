// How blocks pass values to each other, with no fence and no clearing between calls: each 32 bits of
// a value share an atomic word with the call's tag.
#pragma once
#include "core/arguments.h"
#include <wavefold/device/wave.hpp>

namespace wf::detail {

template <class T> WF_DEVICE u64 *slot_at(const wfi_tagged_slots &slots, u64 slot) {
  constexpr int words = words_of<T>::count;
  return slots.words + slot * (words > WFI_MIN_SLOT_WORDS ? words : WFI_MIN_SLOT_WORDS);
}

template <class T> WF_DEVICE void publish(const wfi_tagged_slots &slots, u64 slot, const T &value) {
  const words_of<T> words(value);
  WF_UNROLL
  for (int i = 0; i < words_of<T>::count; ++i)
    store_relaxed(slot_at<T>(slots, slot) + i, u64{slots.tag} << 32 | words.word[i]);
}

// One look at a slot. Taking it early, and settling it later, hides the memory's latency.
template <class T> struct glance {
  u64 tagged[words_of<T>::count] = {};

  WF_DEVICE void take(const wfi_tagged_slots &slots, u64 slot) {
    WF_UNROLL
    for (int i = 0; i < words_of<T>::count; ++i)
      tagged[i] = load_relaxed(slot_at<T>(slots, slot) + i);
  }

  // Looks again until the value is there. Its publisher must have started: a GPU need not run any other
  // block.
  WF_DEVICE T settle(const wfi_tagged_slots &slots, u64 slot) {
    for (;; pause(), take(slots, slot)) {
      words_of<T> words;
      bool arrived = true;
      WF_UNROLL
      for (int i = 0; i < words_of<T>::count; ++i) {
        arrived &= tagged[i] >> 32 == slots.tag;
        words.word[i] = static_cast<u32>(tagged[i]);
      }
      if (arrived)
        return words.value();
    }
  }
};

template <class T> WF_DEVICE T await(const wfi_tagged_slots &slots, u64 slot) {
  glance<T> look;
  look.take(slots, slot);
  return look.settle(slots, slot);
}

// Gives `count` callers the numbers from 0 in order of arrival. The last leaves the counter at zero.
WF_DEVICE u32 draw_ticket(u32 *counter, u32 count) { return increment_wrapping(counter, count - 1); }

} // namespace wf::detail
