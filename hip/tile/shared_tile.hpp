// A tile's bytes in shared memory, written in one arrangement and read in another.
#pragma once
#include "block.hpp"
#include "core/pack.hpp"

namespace wf::detail {

// A work-item has `Bytes` of it, as values of any type.
template <class Block, u32 Bytes> class shared_tile {
public:
  WF_DEVICE explicit shared_tile(void *memory) : memory(static_cast<u8 *>(memory)) {}

  template <class From, class T> WF_DEVICE void write(const T *values) const {
    using Word = piece_of<From::run * sizeof(T)>;
    WF_UNROLL
    for (u32 byte = 0; byte < Bytes; byte += sizeof(Word))
      *reinterpret_cast<Word *>(place<From, T>(byte)) =
          from_bytes<Word>(reinterpret_cast<const u8 *>(values) + byte);
  }

  template <class To, class T> WF_DEVICE void read(T *values) const {
    using Word = piece_of<To::run * sizeof(T)>;
    WF_UNROLL
    for (u32 byte = 0; byte < Bytes; byte += sizeof(Word)) {
      const Word word = *reinterpret_cast<const Word *>(place<To, T>(byte));
      copy_bytes(reinterpret_cast<u8 *>(values) + byte, &word, sizeof word);
    }
  }

  template <class From, class To> static WF_DEVICE void barrier() {
    if constexpr (From::width > Block::lanes || To::width > Block::lanes)
      Block::barrier();
    else
      Block::wave::barrier();
  }

  template <class From, class To, class T, class U> WF_DEVICE void rearrange(const T *from, U *to) const {
    if constexpr (same<From, To>) {
      WF_UNROLL
      for (u32 slot = 0; slot < Bytes / sizeof(T); ++slot)
        to[slot] = bit_cast<U>(from[slot]);
    } else {
      write<From>(from);
      barrier<From, To>();
      read<To>(to);
    }
  }

private:
  static constexpr bool is_power_of_two = (Block::size * Bytes & (Block::size * Bytes - 1)) == 0;
  // Work-items' runs would start in the same banks, so 16-byte cells swap places within each row of banks.
  // The swaps repeat after this many rows. A run of an odd number of cells needs none.
  static constexpr u32 even_cells = (Bytes & -Bytes) / 16;
  static constexpr u32 rows = Block::size == 1                    ? 1
                              : is_power_of_two || even_cells > 8 ? 8
                              : even_cells > 1                    ? even_cells
                                                                  : 1;

  u8 *memory;

  static WF_DEVICE u32 swizzled(u32 byte) { return byte ^ byte / WFI_BANK_ROW_BYTES % rows * 16; }

  // Of one of this work-item's bytes.
  template <class Arrangement, class T> WF_DEVICE u8 *place(u32 byte) const {
    const u32 start = Arrangement::start() * sizeof(T);
    const u32 offset = Arrangement::offset(byte / sizeof(T)) * sizeof(T) + byte % sizeof(T);
    if constexpr (is_power_of_two) {
      // The same, as start and offset share no bit. In this form most of the address is a constant.
      constexpr u32 swapped = (rows - 1) * 16;
      return memory + (swizzled(start) ^ (swizzled(offset) & swapped)) + (swizzled(offset) & ~swapped);
    } else {
      return memory + swizzled(start + offset);
    }
  }
};

} // namespace wf::detail
