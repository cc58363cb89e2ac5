// The pairwise scan of a tile. Every item takes the whole subtrees left of it, the smallest first:
// those in its run, then its row, its wave, its tile, and last whatever the kernel prepends.
#pragma once
#include "block_reduce.hpp"

namespace wf::detail {

template <int N, class T, class Op> WF_DEVICE void prepend_to(T *values, const T left, Op op) {
  WF_UNROLL
  for (int i = 0; i < N; ++i)
    values[i] = op(left, values[i]);
}

// Level by level: on the CPU, a wide load that closely follows narrow stores would stall.
template <int N, int Span = 1, class T, class Op> WF_DEVICE void scan_run(T *values, Op op) {
  if constexpr (Span < N) {
    WF_UNROLL
    for (int first = Span; first < N; first += 2 * Span)
      prepend_to<Span>(values + first, values[first - 1], op);
    scan_run<N, 2 * Span>(values, op);
  }
}

template <int N, class T> WF_DEVICE void shift_run(T *values, const T &first) {
  WF_UNROLL
  for (int i = N - 1; i > 0; --i)
    values[i] = values[i - 1];
  values[0] = first;
}

template <class Block, class Held, class T, class Op> class block_scan {
public:
  T values[Block::items];

  // Scans `values` within the tile, with one block barrier, and returns the tile's total. A block of
  // one wave needs no storage.
  WF_DEVICE T scan_tile(bool exclusive, wave_values<Block, T> *storage) {
    T row_totals[rows];
    WF_UNROLL
    for (int row = 0; row < rows; ++row) {
      row_totals[row] = wave::reduce(start_run(row, exclusive), op, [&](const T &sibling, bool is_left) {
        if (is_left || Op::is_cheap)
          prepend_to_row(row, is_left ? sibling : Op::identity());
      });
      if constexpr (Block::lanes > 1)
        finish_row_here(row);
    }
    return join_waves(join_rows<rows>(row_totals, 0), storage);
  }

  WF_DEVICE void prepend(const T &left) {
    if constexpr (Op::any_order)
      carry = op(left, carry);
    else
      prepend_to<Block::items>(values, left, op);
  }

  // Call after the last prepend.
  WF_DEVICE void finish(bool exclusive) {
    if constexpr (Op::any_order)
      exclusive ? carry_through<true>() : carry_through<false>();
  }

private:
  static constexpr int run = Held::run, rows = Held::rows;
  using wave = typename Block::wave;
  Op op{};
  // Where the order is free, subtrees gather here, and the items stay as they are until the finish.
  T carry = Op::identity(), row_carry[rows];

  WF_DEVICE void prepend_to_row(int row, const T &left) {
    if constexpr (Op::any_order)
      row_carry[row] = op(left, row_carry[row]);
    else
      prepend_to<run>(values + row * run, left, op);
  }

  // Or a compiler would keep all of a row's siblings in registers, and prepend them after the tile's wait.
  WF_DEVICE void finish_row_here(int row) {
    T *results = Op::any_order ? row_carry + row : values + row * run;
    WF_UNROLL
    for (int i = 0; i < (Op::any_order ? 1 : run); ++i) {
      words_of<T> words(results[i]);
      WF_UNROLL
      for (u32 &word : words.word)
        word = here(word);
      results[i] = words.value();
    }
  }

  template <bool Exclusive> WF_DEVICE void carry_through() {
    WF_UNROLL
    for (int row = 0; row < rows; ++row) {
      T before = op(carry, row_carry[row]);
      WF_UNROLL
      for (int i = row * run; i < (row + 1) * run; ++i) {
        const T after = op(before, values[i]);
        values[i] = Exclusive ? before : after;
        before = after;
      }
    }
  }

  // Returns the run's total.
  WF_DEVICE T start_run(int row, bool exclusive) {
    T *own = values + row * run;
    if constexpr (Op::any_order) {
      row_carry[row] = Op::identity();
      return reduce_run<run>(own, op);
    } else {
      scan_run<run>(own, op);
      const T total = own[run - 1];
      if (exclusive)
        shift_run<run>(own, Op::identity());
      return total;
    }
  }

  template <int N> WF_DEVICE T join_rows(const T *row_totals, int first) {
    if constexpr (N == 1) {
      return row_totals[first];
    } else {
      const T left = join_rows<N / 2>(row_totals, first);
      const T right = join_rows<N / 2>(row_totals, first + N / 2);
      WF_UNROLL
      for (int row = first + N / 2; row < first + N; ++row)
        prepend_to_row(row, left);
      return op(left, right);
    }
  }

  WF_DEVICE T join_waves(T total, wave_values<Block, T> *storage) {
    if constexpr (Block::waves == 1) {
      Block::barrier();
    } else {
      wave_values<Block, T> &wave_totals = *storage;
      const u32 own = Block::wave_index();
      if (wave::lane() == 0)
        wave_totals[own] = total;
      Block::barrier();
      // Lane k stands for wave `own ^ k`, so that lane `span` always holds this wave's sibling.
      total = wave_totals[(own ^ wave::lane()) % Block::waves];
      WF_UNROLL
      for (u32 span = 1; span < Block::waves; span *= 2) {
        if (own & span)
          prepend(wave::select(total, span));
        const T sibling = shuffle_xor(wave::lanes(), total, span);
        total = join_siblings(total, sibling, (own ^ wave::lane()) & span, op);
      }
    }
    return total;
  }
};

// Of one work-item's own items.
template <int Items> using lone_item = block<1, Items, 1, method::direct, method::direct>;
template <int Items, class T, class Op>
using lone_scan = block_scan<lone_item<Items>, blocked<lone_item<Items>>, T, Op>;

} // namespace wf::detail
