// The totals of a scan's tiles, as a tree on the slots. Level 0 has one for each tile, and level k + 1
// one for each whole group of level k, where a group is what one wave reads at once.
#pragma once
#include "tagged_slots.hpp"
#include "tile/block.hpp"

namespace wf::detail {

template <class Block, class T, class Op> class tile_totals {
public:
  // The whole subtrees left of a tile, the smallest first: one for each set bit of its index.
  using subtrees = shared_array<T, WFI_MAX_TILE_INDEX_BITS>;

  // Several trees can share the slots, each over tiles of its own, which it numbers from its `origin`.
  WF_DEVICE tile_totals(const wfi_tagged_slots &slots, u64 tiles, u64 origin = 0)
      : slots(slots), tiles(tiles), origin(origin) {}

  WF_DEVICE void publish_tile(u64 tile, const T &total) const {
    if (Block::thread() == Block::size - 1)
      publish(slots, slot(0, tile), total);
  }

  // The last tile of a group waits for the others, and publishes the group's total.
  WF_DEVICE void close_groups(u64 tile, T total) const {
    if (Block::wave_index() != Block::waves - 1)
      return;
    const u32 lane = wave::lane();
    for (u64 index = tile, level = 0; index % group == group - 1; index /= group, ++level) {
      if constexpr (Block::lanes == 1) {
        total = op(await<T>(slots, slot(level, index - 1)), total);
      } else {
        if (lane != group - 1)
          total = await<T>(slots, slot(level, index - (group - 1) + lane));
        total = wave::reduce(total, op);
      }
      if (lane == 0)
        publish(slots, slot(level + 1, index / group), total);
    }
  }

  // Waves share out the levels. This starts on each wave's first.
  WF_DEVICE glance<T> start_looking(u64 tile) const { return look(tile, Block::wave_index()); }

  // `found` is ready after the next block barrier.
  WF_DEVICE void finish_looking(u64 tile, glance<T> seen, subtrees &found) const {
    const u32 lane = wave::lane();
    for (u32 level = Block::wave_index(); index_at(tile, level) != 0;
         seen = look(tile, level += Block::waves)) {
      const u64 index = index_at(tile, level);
      const u32 left = index % group;
      T total = lane < left ? seen.settle(slots, slot(level, index - left + lane)) : Op::identity();
      WF_UNROLL
      for (u32 span = 1; span < Block::lanes; span *= 2) {
        const T sibling = shuffle_xor(wave::lanes(), total, span);
        if ((lane | (2 * span - 1)) < left)
          total = join_siblings(total, sibling, lane & span, op);
      }
      // Each lane now holds the largest whole subtree that it is in. The subtree's first lane reports.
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
  const wfi_tagged_slots &slots;
  u64 tiles, origin;
  Op op{};

  static WF_DEVICE u64 index_at(u64 tile, u32 level) { return level * bits < 64 ? tile >> level * bits : 0; }

  // Each level from the second has half the room of the one before, which is enough for any group size.
  WF_DEVICE u64 slot(u32 level, u64 index) const {
    const u64 room = tiles / group * 2;
    return (level == 0 ? 0 : tiles + room - (room >> (level - 1))) + index_at(origin, level) + index;
  }

  WF_DEVICE glance<T> look(u64 tile, u32 level) const {
    const u64 index = index_at(tile, level);
    glance<T> seen;
    if (wave::lane() < index % group)
      seen.take(slots, slot(level, index - index % group + wave::lane()));
    return seen;
  }
};

} // namespace wf::detail
