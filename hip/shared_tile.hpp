// A tile in shared memory, written in one arrangement and read in another.
#pragma once
#include "arguments.h"
#include "block.hpp"
#include "pack.hpp"

namespace wf::detail {

template <class Block, class T> struct shared_tile {
  void *memory;

  // Runs that lie a whole row of banks apart would collide, so 16-byte cells swap places within each row.
  WF_DEVICE u8 *cell(u32 position) const {
    u32 offset = position * sizeof(T);
    if constexpr (16 % sizeof(T) == 0 && Block::size > 1)
      offset ^= offset / WFI_BANK_ROW_BYTES % 8 * 16;
    return static_cast<u8 *>(memory) + offset;
  }

  template <class From, int N> WF_DEVICE void write_word(int slot, typename pack<T, N>::Word word) const {
    *reinterpret_cast<decltype(word) *>(cell(From::start() + From::offset(slot))) = word;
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
      const auto word =
          *reinterpret_cast<const typename pack<T, n>::Word *>(cell(To::start() + To::offset(slot)));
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
