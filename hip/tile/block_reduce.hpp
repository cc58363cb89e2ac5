// The pairwise total of a tile.
#pragma once
#include "block.hpp"

namespace wf::detail {

// Overwrites `values`.
template <int N, class T, class Op> WF_DEVICE T reduce_pairwise(T *values, Op op) {
  if constexpr (N == 1) {
    return values[0];
  } else {
    WF_UNROLL
    for (int i = 0; i < N / 2; ++i)
      values[i] = op(values[2 * i], values[2 * i + 1]);
    return reduce_pairwise<N / 2>(values, op);
  }
}

// Overwrites `values`, unless the order is free.
template <int N, class T, class Op> WF_DEVICE T reduce_run(T *values, Op op) {
  if constexpr (Op::any_order) {
    T total = values[0];
    WF_UNROLL
    for (int i = 1; i < N; ++i)
      total = op(total, values[i]);
    return total;
  } else {
    return reduce_pairwise<N>(values, op);
  }
}

// `Rows` rows from `first` on, each as far as `Rows` neighbouring lanes hold it. Lane k of those gets row k:
// at each level two lanes trade rows, so the exchanges halve as the subtrees double.
template <class Wave, int Run, int Rows, class Value, class Op>
WF_DEVICE auto fold_rows(int first, Value value, Op op) {
  if constexpr (Rows == 1) {
    decltype(value(0)) run[Run];
    WF_UNROLL
    for (int i = 0; i < Run; ++i)
      run[i] = value(first * Run + i);
    return reduce_pairwise<Run>(run, op);
  } else {
    const auto lower = fold_rows<Wave, Run, Rows / 2>(first, value, op);
    const auto upper = fold_rows<Wave, Run, Rows / 2>(first + Rows / 2, value, op);
    const bool takes_upper = Wave::lane() & Rows / 2;
    const auto sibling = shuffle_xor(Wave::lanes(), pick(takes_upper, lower, upper), Rows / 2);
    if constexpr (Op::commutes)
      return op(sibling, pick(takes_upper, upper, lower));
    else
      return op(pick(takes_upper, sibling, lower), pick(takes_upper, upper, sibling));
  }
}

template <class Block, int Run, int Rows, class Value, class Op>
WF_DEVICE auto total_of_rows(int first, Value value, Op op) {
  using wave = typename Block::wave;
  if constexpr (Rows > Block::lanes) {
    const auto lower = total_of_rows<Block, Run, Rows / 2>(first, value, op);
    return op(lower, total_of_rows<Block, Run, Rows / 2>(first + Rows / 2, value, op));
  } else {
    auto total = fold_rows<wave, Run, Rows>(first, value, op);
    WF_UNROLL
    for (u32 span = Rows; span < Block::lanes; span *= 2)
      total = join_siblings(total, shuffle_xor(wave::lanes(), total, span), wave::lane() & span, op);
    return wave::template reduce<Rows>(total, op);
  }
}

// Of the items that value(slot) gives, each once.
template <class Block, class Held, class Value, class Op> WF_DEVICE auto wave_total(Value value, Op op) {
  if constexpr (Op::any_order) {
    auto total = value(0);
    WF_UNROLL
    for (int slot = 1; slot < Block::items; ++slot)
      total = op(total, value(slot));
    return Block::wave::reduce(total, op);
  } else {
    return total_of_rows<Block, Held::run, Held::rows>(0, value, op);
  }
}

// From each wave's total to the block's, with one block barrier.
template <class Block, class T, class Op>
WF_DEVICE T block_reduce(const T &total, Op op, wave_values<Block, T> &wave_totals) {
  if constexpr (Block::waves == 1) {
    Block::barrier();
    return total;
  } else {
    if (Block::wave::lane() == 0)
      wave_totals[Block::wave_index()] = total;
    Block::barrier();
    return Block::wave::template reduce<Block::waves>(wave_totals[Block::wave::lane() % Block::waves], op);
  }
}

} // namespace wf::detail
