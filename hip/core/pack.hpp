// Several items moved by one access.
#pragma once
#include <wavefold/device/platform.hpp>

namespace wf::detail {

// The machine word of this many bytes, or void.
template <int Bytes>
using word_type = choose<
    Bytes == 1, u8,
    choose<Bytes == 2, u16,
           choose<Bytes == 4, u32, choose<Bytes == 8, two_words, choose<Bytes == 16, four_words, void>>>>>;

// N items that one access moves. A lone item that is no machine word moves as the compiler sees fit.
template <class T, int N> struct pack {
  static constexpr bool is_word = !same<word_type<N * sizeof(T)>, void> && (N > 1 || alignof(T) == sizeof(T));
  static_assert(is_word || N == 1);
  using Word = choose<is_word, word_type<N * sizeof(T)>, T>;

  static WF_DEVICE bool fits(const T *memory) { return reinterpret_cast<u64>(memory) % alignof(Word) == 0; }
  static WF_DEVICE Word join(const T *items) {
    Word word;
    copy_bytes(&word, items, sizeof word);
    return word;
  }
  static WF_DEVICE void split(const Word &word, T *items) { copy_bytes(items, &word, sizeof word); }

  static WF_DEVICE Word load(const T *memory) {
    if constexpr (is_word)
      return load_once(reinterpret_cast<const Word *>(memory));
    else
      return *memory;
  }
  static WF_DEVICE void store(T *memory, const T *items) {
    if constexpr (is_word)
      store_once(reinterpret_cast<Word *>(memory), join(items));
    else
      *memory = *items;
  }
};

// The most items of this size that fit 16 bytes and divide `Items`.
template <int Bytes, int Items>
constexpr int pack_items = 16 % Bytes != 0                 ? 1
                           : 16 / Bytes < (Items & -Items) ? 16 / Bytes
                                                           : Items & -Items;

} // namespace wf::detail
