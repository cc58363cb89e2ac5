// The totals of a scan's tiles, as a tree on the board. Level 0 has one for each tile, and level k + 1
// one for each whole group of level k, where a group is what one wave reads at once.
#pragma once
#include "block.hpp"
#include "board.hpp"

namespace wf::detail {

template <class Block, class T, class Op> class tile_totals {
public:
  // Enough for every subtree left of a tile: there is one for each set bit of its index.
  using subtrees = shared_array<T, 48>;

  WF_DEVICE tile_totals(const wfi_board &board, u64 tiles) : board(board), tiles(tiles) {}

  // By one whole wave. The tile that closes a group publishes the group's total too.
  WF_DEVICE void add(u64 tile, T total) const {
    const u32 lane = wave::lane();
    for (u64 index = tile, level = 0;; index /= group, ++level) {
      if (lane == 0)
        publish(board, slot(level, index), total);
      if (index % group != group - 1)
        return;
      if constexpr (Block::lanes == 1) {
        total = op(await<T>(board, slot(level, index - 1)), total);
      } else {
        if (lane != group - 1)
          total = await<T>(board, slot(level, index - (group - 1) + lane));
        total = wave::reduce(total, op);
      }
    }
  }

  WF_DEVICE void wait_for(u64 tile) const { await<T>(board, slot(0, tile)); }

  // By the whole block, a wave a level. After a barrier, `found` has the subtrees, the smallest first.
  WF_DEVICE void find_left_of(u64 tile, subtrees &found) const {
    const u32 lane = wave::lane();
    for (u32 level = Block::wave_index(); level * bits < 64 && tile >> level * bits != 0; level += Block::waves) {
      const u64 index = tile >> level * bits;
      const u32 left = index % group;
      T total = lane < left ? await<T>(board, slot(level, index - left + lane)) : Op::identity();
      WF_UNROLL
      for (u32 span = 1; span < Block::lanes; span *= 2) {
        const T sibling = shuffle_xor(wave::lanes(), total, span);
        if ((lane | (2 * span - 1)) < left)
          total = Op::commutes || lane & span ? op(sibling, total) : op(total, sibling);
      }
      // Each lane now holds the largest whole subtree that has it. The subtree's first lane reports.
      if (lane < left) {
        const u32 bit = 31 - leading_zeros(lane ^ left);
        if (lane % (1U << bit) == 0)
          found[count_bits(tile % (u64{1} << (level * bits + bit)))] = total;
      }
    }
  }

private:
  using wave = typename Block::wave;
  static constexpr u32 group = Block::lanes > 1 ? Block::lanes : 2, bits = log2_of<group>;
  const wfi_board &board;
  u64 tiles;
  Op op;

  WF_DEVICE u64 slot(u32 level, u64 index) const {
    for (u32 below = 0; below < level; ++below)
      index += tiles >> below * bits;
    return index;
  }
};

} // namespace wf::detail
