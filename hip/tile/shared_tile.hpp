// A tile in shared memory, written in one arrangement and read in another.
#pragma once
#include "block.hpp"
#include "core/pack.hpp"

namespace wf::detail {

template <class Block, class T> struct shared_tile {
  void *memory;

  // Runs that lie a whole row of banks apart would collide, so 16-byte cells swap places within each row.
  static WF_DEVICE u32 swizzled(u32 position) {
    const u32 byte = position * sizeof(T);
    return 16 % sizeof(T) == 0 && Block::size > 1 ? byte ^ byte / WFI_BANK_ROW_BYTES % 8 * 16 : byte;
  }

  template <class Arrangement> WF_DEVICE u8 *cell(int slot) const {
    u8 *bytes = static_cast<u8 *>(memory);
    if constexpr ((Block::tile_items & (Block::tile_items - 1)) != 0 || 16 % sizeof(T) != 0 ||
                  Block::size == 1) {
      return bytes + swizzled(Arrangement::start() + Arrangement::offset(slot));
    } else {
      // The same, as start and offset share no bit. In this form most of the address is a constant.
      constexpr u32 swapped = 7 * 16;
      const u32 constant = swizzled(Arrangement::offset(slot));
      return bytes + (swizzled(Arrangement::start()) ^ (constant & swapped)) + (constant & ~swapped);
    }
  }

  template <class From, int N> WF_DEVICE void write_word(int slot, typename pack<T, N>::Word word) const {
    *reinterpret_cast<decltype(word) *>(cell<From>(slot)) = word;
  }

  template <class From> WF_DEVICE void write(const T *items) const {
    constexpr int n = pack_items<sizeof(T), From::run>;
    WF_UNROLL
    for (int slot = 0; slot < Block::items; slot += n)
      write_word<From, n>(slot, pack<T, n>::join(items + slot));
  }

  template <class To> WF_DEVICE void read(T *items) const {
    constexpr int n = pack_items<sizeof(T), To::run>;
    WF_UNROLL
    for (int slot = 0; slot < Block::items; slot += n) {
      const auto word = *reinterpret_cast<const typename pack<T, n>::Word *>(cell<To>(slot));
      pack<T, n>::split(word, items + slot);
    }
  }

  template <class From, class To> static WF_DEVICE void barrier() {
    if constexpr (From::width > Block::lanes || To::width > Block::lanes)
      Block::barrier();
    else
      Block::wave::barrier();
  }

  template <class From, class To> WF_DEVICE void rearrange(T *items) const {
    if constexpr (!same<From, To>) {
      write<From>(items);
      barrier<From, To>();
      read<To>(items);
    }
  }
};

} // namespace wf::detail
