// The totals of one column's chunks, as a tree on the slots. It is that of grid/tile_totals.hpp, but one
// work-item reads a whole subtree, and neighbouring columns have neighbouring words.
#pragma once
#include "columns_arguments.h"
#include "grid/tagged_slots.hpp"

namespace wf::detail {

template <class T, class Op> class column_totals {
  static constexpr u32 bits = WFI_COLUMN_GROUP_BITS, group = 1 << bits;

public:
  // The array has room for `chunks` whole ones, and this segment starts within number `origin` of those.
  WF_DEVICE column_totals(const wfi_column_arguments &arguments, u64 chunks, u64 origin, u64 column)
      : arguments(arguments), chunks(chunks), origin(origin), column(column) {}

  WF_DEVICE void publish_chunk(u64 chunk, const T &total) const { publish(node(0, chunk), 0, total); }

  // The last chunk of a group waits for the others, and publishes the group's total.
  WF_DEVICE void close_groups(u64 index, T total) const {
    WF_NO_UNROLL
    for (u32 level = 0; index % group == group - 1; index /= group, ++level) {
      total = total_of<group>(level, index - (group - 1), group - 1, total);
      publish(node(level + 1, index / group), 0, total);
    }
  }

  // The subtree left of a chunk that one of its index's set bits stands for.
  WF_DEVICE T subtree(u64 chunk, u32 bit) const {
    const u32 level = bit / bits, nodes = 1U << bit % bits;
    return total_of<group / 2>(level, (chunk >> level * bits) & ~u64{2 * nodes - 1}, nodes, Op::identity());
  }

private:
  const wfi_column_arguments &arguments;
  u64 chunks, origin, column;

  // As slot 0. Each level from the second has half the room of the one before.
  WF_DEVICE wfi_tagged_slots node(u32 level, u64 index) const {
    const u64 room = chunks / group * 2;
    const u64 row =
        (level == 0 ? 0 : chunks + room - (room >> (level - 1))) + (origin >> level * bits) + index;
    return {arguments.slots.words + (row * arguments.teams.width + column) * words_of<T>::count, nullptr,
            arguments.slots.tag};
  }

  // Of `count` nodes, and then `filler` up to N. Narrow ones are all asked for at once.
  template <int N> WF_DEVICE T total_of(u32 level, u64 first, u32 count, const T &filler) const {
    constexpr bool looks_ahead = sizeof(T) <= 8;
    const wfi_tagged_slots start = node(level, first);
    const auto at = [&](u32 i) {
      return wfi_tagged_slots{start.words + i * arguments.teams.width * words_of<T>::count, nullptr,
                              start.tag};
    };
    glance<T> looks[looks_ahead ? N : 1];
    WF_UNROLL
    for (u32 i = 0; looks_ahead && i < N; ++i)
      if (i < count)
        looks[i].take(at(i), 0);
    return pairwise<N>(0, [&](u32 i) {
      if (i >= count)
        return filler;
      return looks_ahead ? looks[looks_ahead ? i : 0].settle(at(i), 0) : await<T>(at(i), 0);
    });
  }

  template <int N, class Value> static WF_DEVICE T pairwise(u32 first, Value value) {
    if constexpr (N == 1) {
      return value(first);
    } else {
      const T left = pairwise<N / 2>(first, value);
      return Op{}(left, pairwise<N / 2>(first + N / 2, value));
    }
  }
};

} // namespace wf::detail
