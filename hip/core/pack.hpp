// Several items moved by one access.
#pragma once
#include <wavefold/device/wave.hpp>

namespace wf::detail {

// The machine word of this many bytes, or void.
template <int Bytes>
using word_type = choose<
    Bytes == 1, u8,
    choose<Bytes == 2, u16,
           choose<Bytes == 4, u32, choose<Bytes == 8, two_words, choose<Bytes == 16, four_words, void>>>>>;

// The widest word that this many bytes divide into.
template <u32 Bytes> using piece_of = word_type<(Bytes % 16 == 0 ? 16 : Bytes & -Bytes)>;

// A compound item's size does not divide 16 bytes. Like any other, it is made of units as wide as its
// alignment, up to 8 bytes.
template <class T> constexpr bool is_compound = 16 % sizeof(T) != 0;
template <class T> using unit_of = choose<(alignof(T) >= 8), u64, word_type<alignof(T)>>;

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

template <class T> WF_DEVICE T load_one(const T *memory) { return bit_cast<T>(pack<T, 1>::load(memory)); }

// An item in the library's own shared memory, where it lies at a multiple of its size.
template <class T> struct in_pieces {
  using Word = piece_of<sizeof(T)>;
  Word words[sizeof(T) / sizeof(Word)];

  WF_DEVICE T get() const {
    const in_pieces copy = *this;
    return bit_cast<T>(copy);
  }
  WF_DEVICE void set(const T &item) { *this = bit_cast<in_pieces>(item); }
};

// The most items of this size that fit 16 bytes and divide `Items`.
template <int Bytes, int Items>
constexpr int pack_items = 16 % Bytes != 0                 ? 1
                           : 16 / Bytes < (Items & -Items) ? 16 / Bytes
                                                           : Items & -Items;

} // namespace wf::detail
