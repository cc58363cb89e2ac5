// How a reduction's tiles come to one total. Each publishes its own, and whichever block of a group arrives
// last combines the group's, and so on up. No block waits for one that has work left to do.
#pragma once
#include "gather_totals.h"
#include "tagged_slots.hpp"
#include "tile/block_reduce.hpp"

namespace wf::detail {

// Where a level of a tree has its slots and its groups' counters. This one is the call's only tree.
struct lone_tree {
  u64 first_slot = 0, first_counter = 0;

  WF_DEVICE u64 slot(u64 index) const { return first_slot + index; }
  template <u32 Group> WF_DEVICE u64 counter(u64 group) const { return first_counter + group; }
  template <u32 Group> WF_DEVICE void rise(u64 count) {
    first_slot += count;
    first_counter += (count + Group - 1) / Group;
  }
};

// One of many, over the call's tiles from `origin` on. Its last tile may be the next tree's first, so every
// level has two slots, and as many counters, for each whole node that the call's tiles would make.
struct tree_among_others {
  u64 origin, tiles, first_slot = 0;

  WF_DEVICE u64 slot(u64 index) const { return first_slot + 2 * origin + index; }
  template <u32 Group> WF_DEVICE u64 counter(u64 group) const { return slot(group); }
  template <u32 Group> WF_DEVICE void rise(u64 /*count*/) {
    first_slot += 2 * tiles;
    tiles /= Group;
    origin /= Group;
  }
};

template <class Block, class T> struct gathering {
  wave_values<Block, T> wave_totals;
  bool is_last;
};

// Takes total `index` of `count` from the first work-item. True in the one block that ends with all of them.
// If it `lacks_first`, total 0 never comes, and counts as the identity.
template <class Block, class Op, class Tree, class T>
WF_DEVICE bool gather_totals(const wfi_tagged_slots &slots, Tree tree, u64 index, u64 count, T &total,
                             gathering<Block, T> &shared, bool lacks_first = false) {
  using Group = block<Block::size, wfi_totals_per_thread(Block::size, sizeof(T)), Block::lanes,
                      method::direct, method::direct>;
  constexpr u32 in_group = Group::tile_items;
  for (; count > 1; index /= in_group, count = (count + in_group - 1) / in_group) {
    const tile group = tile_at<Group>(index / in_group, count);
    const u32 lacking = lacks_first && group.first == 0;
    lacks_first = false;
    const bool is_last = Block::once(shared.is_last, [&] {
      publish(slots, tree.slot(index), total);
      u32 *counter = slots.counters + tree.template counter<in_group>(index / in_group);
      return draw_ticket(counter, group.count - lacking) == group.count - lacking - 1;
    });
    if (!is_last)
      return false;

    T totals[Group::items];
    glance<T> looks[Group::items];
    const u32 start = blocked<Group>::start();
    WF_UNROLL
    for (u32 i = 0; i < Group::items; ++i)
      if (start + i - lacking < group.count - lacking)
        looks[i].take(slots, tree.slot(group.first + start + i));
    WF_UNROLL
    for (u32 i = 0; i < Group::items; ++i)
      totals[i] = start + i - lacking < group.count - lacking
                      ? looks[i].settle(slots, tree.slot(group.first + start + i))
                      : Op::identity();
    total = Block::wave::reduce(reduce_run<Group::items>(totals, Op{}), Op{});
    total = block_reduce<Block>(total, Op{}, shared.wave_totals);
    tree.template rise<in_group>(count);
  }
  return true;
}

} // namespace wf::detail
