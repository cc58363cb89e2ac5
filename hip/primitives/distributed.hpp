// One device's share of an array that is spread over many. The share's largest aligned subtrees are its
// segments, and each takes the subtrees left of it, on this device or another, before init.
#pragma once
#include "core/operators.hpp"
#include "segments_arguments.h"
#include "tile/block.hpp"

namespace wf::detail {

template <class T> struct outer_subtrees {
  u32 count;
  T left[WFI_MAX_SPREAD_BITS]; // the smallest first
};

// Walks subtrees that cover the array from its start, joining equal neighbours as a binary counter carries.
template <class Block, class Out, class Op>
WF_DEVICE void join_shares(const wfi_segmented_arguments &arguments) {
  using T = accumulator<Out>;
  const wfi_join &join = arguments.join;
  WF_SHARED shared_array<T, WFI_MAX_SPREAD_BITS> by_level; // one for each set bit of `covered`
  if (Block::thread() != 0)
    return;
  u64 covered = 0;
  const auto each_so_far = [&](auto take) {
    WF_NO_UNROLL
    for (u64 rest = covered; rest != 0; rest &= rest - 1)
      take(by_level[count_bits((rest - 1) & ~rest)]);
  };

  for (u64 i = 0; i < join.count; ++i) {
    if (i >= join.first_own) {
      auto &outer = static_cast<outer_subtrees<T> *>(join.outer)[i - join.first_own];
      u32 count = 0;
      each_so_far([&](const T &left) { outer.left[count++] = left; });
      outer.count = count;
    }
    T total = static_cast<const T *>(join.totals)[i];
    u32 level = join.levels[i];
    for (; covered >> level & 1; ++level)
      total = Op{}(by_level[level], total);
    by_level[level] = total;
    covered += u64{1} << join.levels[i];
  }

  if (join.reduction) {
    T total = Op::identity();
    each_so_far([&](const T &left) { total = Op{}(left, total); });
    *static_cast<Out *>(join.reduction) = convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total));
  }
}

} // namespace wf::detail
