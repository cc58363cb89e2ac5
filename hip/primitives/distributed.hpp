// One device's share of an array that is spread over many. The share's largest aligned subtrees are its
// segments, and each takes the subtrees left of it, on this device or another, before init.
#pragma once
#include "column_teams.hpp"
#include "core/operators.hpp"

namespace wf::detail {

template <class T>
WF_DEVICE T *outer_subtree(const wfi_column_arguments &arguments, u64 segment, u32 place, u64 column) {
  return static_cast<T *>(arguments.share.outer) +
         (segment * arguments.share.depth + place) * arguments.teams.width + column;
}

// There is one for each set bit of the segment's first row in the whole array.
template <class T, class Take>
WF_DEVICE void subtrees_of_earlier_shares(const wfi_column_arguments &arguments, const column_chunk &chunk,
                                          Take take) {
  const u32 count = arguments.share.outer ? count_bits(arguments.share.origin + chunk.segment_start) : 0;
  WF_NO_UNROLL
  for (u32 place = 0; place < count; ++place)
    take(*outer_subtree<T>(arguments, chunk.segment, place, chunk.column));
}

// A work-item walks one column's subtrees from the array's start, and joins equal neighbours as a binary
// counter carries.
template <class Block, class Sink, class Op, class Arguments>
WF_DEVICE void join_shares(const Arguments &arguments) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  const wfi_join &join = arguments.join;
  const u64 width = arguments.teams.width;
  const u64 column = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
  if (column >= width)
    return;
  u64 covered = 0;
  const auto by_level = [&](u32 level) -> T & {
    return static_cast<T *>(join.by_level)[level * width + column];
  };
  const auto each_so_far = [&](auto take) {
    WF_NO_UNROLL
    for (u64 rest = covered; rest != 0; rest &= rest - 1)
      take(by_level(count_bits((rest - 1) & ~rest)));
  };

  WF_NO_UNROLL
  for (u64 i = 0; i != join.count; ++i) {
    if (u32 place = 0; static_cast<i64>(i - join.first_own) >= 0)
      each_so_far(
          [&](const T &left) { *outer_subtree<T>(arguments, i - join.first_own, place++, column) = left; });
    T total = static_cast<const T *>(join.totals)[i * width + column];
    u32 level = join.levels[i];
    WF_NO_UNROLL
    for (; covered >> level & 1; ++level)
      total = Op{}(by_level(level), total);
    by_level(level) = total;
    covered += u64{1} << join.levels[i];
  }

  if (join.reduces) {
    T total = Op::identity();
    each_so_far([&](const T &left) { total = Op{}(left, total); });
    Sink::of(arguments).put(column, convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
  }
}

} // namespace wf::detail
