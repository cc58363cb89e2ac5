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

template <class Block, class Held, class T, class Op> WF_DEVICE T wave_total(T *values, Op op) {
  if constexpr (Op::any_order) {
    return Block::wave::reduce(reduce_run<Block::items>(values, op), op);
  } else {
    T rows[Held::rows];
    WF_UNROLL
    for (int row = 0; row < Held::rows; ++row)
      rows[row] = Block::wave::reduce(reduce_run<Held::run>(values + row * Held::run, op), op);
    return reduce_run<Held::rows>(rows, op);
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
