// The five ways to move a tile between memory and registers, for every kernel.
#pragma once
#include "block.hpp"
#include "types.hpp"

namespace wf::detail {

// The machine word of this many bytes, or void.
template <int Bytes>
using word_type =
    choose<Bytes == 1, u8,
           choose<Bytes == 2, u16,
                  choose<Bytes == 4, u32, choose<Bytes == 8, two_words, choose<Bytes == 16, four_words, void>>>>>;

// N items that one access moves. A lone item that is no machine word moves as the compiler sees fit.
template <class T, int N> struct pack {
  static constexpr bool is_word = !same<word_type<N * sizeof(T)>, void> && (N > 1 || alignof(T) == sizeof(T));
  using Word = choose<is_word, word_type<N * sizeof(T)>, T>;

  static WF_DEVICE bool fits(const T *memory) { return reinterpret_cast<u64>(memory) % alignof(Word) == 0; }
  static WF_DEVICE Word join(const T *items) {
    Word word;
    copy_bytes(&word, items, sizeof word);
    return word;
  }
  static WF_DEVICE void split(const Word &word, T *items) { copy_bytes(items, &word, sizeof word); }

  template <reuse Reuse> static WF_DEVICE void load(const T *memory, T *items) {
    if constexpr (is_word)
      split(load_words<Reuse>(reinterpret_cast<const Word *>(memory)), items);
    else
      *items = *memory;
  }
  static WF_DEVICE void store(T *memory, const T *items) {
    if constexpr (is_word)
      store_words(reinterpret_cast<Word *>(memory), join(items));
    else
      *memory = *items;
  }
};

// The most items of this size that fit 16 bytes and divide `Items`.
template <int Bytes, int Items>
constexpr int pack_items = 16 % Bytes != 0 ? 1 : 16 / Bytes < (Items & -Items) ? 16 / Bytes : Items & -Items;

// Moves items from one arrangement to another through shared memory.
template <class Block, class T> struct exchange {
  // Runs that lie a multiple of 128 bytes apart would share banks, so 16-byte cells swap within each 128.
  template <int N> static WF_DEVICE auto *cell(u32 position) {
    u32 offset = position * sizeof(T);
    if constexpr (16 % sizeof(T) == 0)
      offset ^= (offset >> 7 & 7) << 4;
    return reinterpret_cast<typename pack<T, N>::Word *>(static_cast<u8 *>(dynamic_shared_memory()) + offset);
  }

  template <class From, class To> static WF_DEVICE void barrier() {
    if constexpr (From::width > Block::lanes || To::width > Block::lanes)
      Block::barrier();
    else
      Block::wave::barrier();
  }

  template <class From, class To> static WF_DEVICE void rearrange(T *items) {
    if constexpr (!same<From, To>) {
      constexpr int written = pack_items<sizeof(T), From::run>;
      constexpr int read = pack_items<sizeof(T), To::run>;
      WF_UNROLL
      for (int slot = 0; slot < Block::items; slot += written)
        *cell<written>(From::start() + From::offset(slot)) = pack<T, written>::join(items + slot);
      barrier<From, To>();
      WF_UNROLL
      for (int slot = 0; slot < Block::items; slot += read)
        pack<T, read>::split(*cell<read>(To::start() + To::offset(slot)), items + slot);
    }
  }
};

// Loads and stores reuse one piece of shared memory, so a block barrier must stand between any two.
template <class Block, class In, class Out> struct tile_io {
  using T = accumulator<Out>;
  static constexpr int items = Block::items;
  static constexpr int wide = pack_items<(sizeof(In) > sizeof(Out) ? sizeof(In) : sizeof(Out)), items>;

  template <method Method>
  static constexpr int items_per_access = Method == method::direct || Method == method::striped ? 1 : wide;

  // The arrangement in which a method touches memory, N items at a time.
  template <method Method, int N>
  using accessed = choose<Method == method::direct, blocked<Block>,
                          arrangement<Block, N, Method == method::transpose ? Block::size : Block::lanes>>;

  // The arrangement in which the kernel works. No run of it crosses a wave.
  using held = choose<Block::load == method::transpose || Block::load == method::warp_transpose, blocked<Block>,
                      accessed<Block::load, items_per_access<Block::load>>>;

  // Items past the tile's end are unspecified.
  template <reuse Reuse> static WF_DEVICE void load(const void *in, tile tile, T *values) {
    constexpr int n = items_per_access<Block::load>;
    const In *from = static_cast<const In *>(in) + tile.first;
    In raw[items];
    if (tile.count == Block::tile_items && pack<In, n>::fits(from)) {
      using source = accessed<Block::load, n>;
      WF_UNROLL
      for (int slot = 0; slot < items; slot += n)
        pack<In, n>::template load<Reuse>(from + source::start() + source::offset(slot), raw + slot);
      exchange<Block, In>::template rearrange<source, held>(raw);
    } else {
      using source = accessed<Block::load, 1>;
      const int left = static_cast<int>(tile.count - source::start());
      WF_UNROLL
      for (int slot = 0; slot < items; ++slot) {
        raw[slot] = In{};
        if (source::offset(slot) < left)
          pack<In, 1>::template load<Reuse>(from + source::start() + source::offset(slot), raw + slot);
      }
      exchange<Block, In>::template rearrange<source, held>(raw);
    }
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      values[slot] = convert<T>(convert<Out>(raw[slot]));
  }

  template <reuse Reuse> static WF_DEVICE void load(const void *in, tile tile, T *values, const T &padding) {
    load<Reuse>(in, tile, values);
    if (tile.count == Block::tile_items)
      return;
    const int left = static_cast<int>(tile.count - held::start());
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      if (held::offset(slot) >= left)
        values[slot] = padding;
  }

  static WF_DEVICE void store(void *out, tile tile, const T *values) {
    constexpr int n = items_per_access<Block::store>;
    Out *to = static_cast<Out *>(out) + tile.first;
    Out raw[items];
    WF_UNROLL
    for (int slot = 0; slot < items; ++slot)
      raw[slot] = convert<Out>(values[slot]);
    if (tile.count == Block::tile_items && pack<Out, n>::fits(to)) {
      using target = choose<Block::store == method::vectorize && held::run % n == 0, held, accessed<Block::store, n>>;
      exchange<Block, Out>::template rearrange<held, target>(raw);
      WF_UNROLL
      for (int slot = 0; slot < items; slot += n)
        pack<Out, n>::store(to + target::start() + target::offset(slot), raw + slot);
    } else {
      using target = accessed<Block::store, 1>;
      exchange<Block, Out>::template rearrange<held, target>(raw);
      const int left = static_cast<int>(tile.count - target::start());
      WF_UNROLL
      for (int slot = 0; slot < items; ++slot)
        if (target::offset(slot) < left)
          pack<Out, 1>::store(to + target::start() + target::offset(slot), raw + slot);
    }
  }
};

} // namespace wf::detail
