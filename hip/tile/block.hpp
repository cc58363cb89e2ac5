// A block's shape, and the ways in which a tile's items are spread over its work-items.
#pragma once
#include "layout.h"
#include <wavefold/device/wave.hpp>

namespace wf::detail {

enum class method { direct = WFI_DIRECT, striped, vectorize, transpose, warp_transpose };

template <int Size, int Items, int Lanes, method Load, method Store> struct block {
  static constexpr int size = Size, items = Items, lanes = Lanes, waves = Size / Lanes;
  static constexpr u32 tile_items = Size * Items;
  static constexpr method load = Load, store = Store;
  using wave = detail::wave<Lanes>;

  // A shape of one wave also serves each wave of a larger block.
  static WF_DEVICE u32 thread() { return waves == 1 ? wave::lane() : thread_index(); }
  static WF_DEVICE u32 wave_index() { return thread() / Lanes; }
  static WF_DEVICE void barrier() { waves == 1 ? wave::barrier() : block_barrier(); }

  // Runs `compute` in one work-item, and gives its result to all, through a variable in shared memory.
  template <class T, class Compute> static WF_DEVICE T once(T &shared, Compute compute) {
    if constexpr (Size == 1) {
      return compute();
    } else {
      if (thread() == 0)
        shared = compute();
      barrier();
      return shared;
    }
  }
};

// Shared memory for values of any trivially copyable type, whatever its constructors do.
template <class T, int N> struct shared_array {
  alignas(T) u8 bytes[N * sizeof(T)];
  WF_DEVICE T &operator[](u32 i) { return reinterpret_cast<T *>(bytes)[i]; }
};

// A block's pieces declare no shared memory. The kernel gives each what it needs, and most need this.
template <class Block, class T> using wave_values = shared_array<T, Block::waves>;

// A work-item holds `rows` runs of `run` consecutive items. In each row, `Width` neighbouring
// work-items hold neighbouring runs:
//
//   run 2, rows 2, width 2     item        0 1 2 3 4 5 6 7 | 8 9 ...
//                              work-item   0 0 1 1 0 0 1 1 | 2 2 ...
template <class Block, int Run, int Width> struct rows_of_runs {
  static constexpr int run = Run, rows = Block::items / Run, width = Width;

  // This work-item's item `slot` is the tile's item start() + offset(slot).
  static WF_DEVICE u32 start() {
    return Block::thread() / Width * (Width * Block::items) + Block::thread() % Width * Run;
  }
  static WF_DEVICE int offset(int slot) {
    return Width == 1 ? slot : slot / Run * (Width * Run) + slot % Run;
  }
};

template <class Block> using blocked = rows_of_runs<Block, Block::items, 1>;

// Equal arrangements are one type, so that moving between them compiles to nothing.
template <class Block, int Run, int Width>
using arrangement =
    choose<Width == 1 || Run == Block::items, blocked<Block>, rows_of_runs<Block, Run, Width>>;

struct tile {
  u64 first; // its first item's index
  u32 count; // of items; less than a whole tile only in the last
};

// Not min(n - first, tile_items): AMD's scalar unit cannot order 64-bit numbers, and LLVM 19 to 22
// miscompile the way round that, so that a short tile counts as whole.
template <class Block> WF_DEVICE tile tile_at(u64 index, u64 n) {
  const bool is_short = index == n / Block::tile_items;
  return {index * Block::tile_items, is_short ? static_cast<u32>(n % Block::tile_items) : Block::tile_items};
}

} // namespace wf::detail
