// A tile that one work-item has to itself: the CPU's shape. It is too large for registers, so its items
// stream through them, in loops that a compiler can vectorise.
#pragma once
#include "block_reduce.hpp"
#include "source.hpp"

namespace wf::detail {

// No GPU's work-item may hold this many.
template <class Block> constexpr bool is_lone = Block::size == 1 && Block::items > 256;

// Calls use(item), where item(i) reads the tile, and is the identity past its end.
template <class Block, class Out, class Op, class Source, class Use>
WF_DEVICE auto with_items(const Source source, tile tile, Use use) {
  const auto item = [=](u64 i) {
    return convert<accumulator<Out>>(convert<Out>(item_at(source, tile.first + i)));
  };
  if (tile.count == Block::tile_items)
    return use(item);
  return use([=](u64 i) { return i < tile.count ? item(i) : Op::identity(); });
}

template <class Block, class Out, class Op, class Source>
WF_DEVICE accumulator<Out> lone_total(const Source &source, tile tile) {
  return with_items<Block, Out, Op>(source, tile, [](auto item) {
    const Op op{};
    if constexpr (Op::any_order) {
      accumulator<Out> total = Op::identity();
      for (u64 i = 0; i < Block::items; ++i)
        total = op(total, item(i));
      return total;
    } else {
      accumulator<Out> quads[Block::items / 4];
      for (u64 i = 0; i < Block::items / 4; ++i)
        quads[i] = op(op(item(4 * i), item(4 * i + 1)), op(item(4 * i + 2), item(4 * i + 3)));
      return reduce_run<Block::items / 4>(quads, op);
    }
  });
}

// Where the order is free: a plain loop into the output, and then one carry.
template <class Out, class Op> class lone_serial_scan {
  using T = accumulator<Out>;
  Op op{};
  Out *out;
  u64 count;

public:
  WF_DEVICE lone_serial_scan(Out *out, u64 count) : out(out), count(count) {}

  // Returns the tile's total.
  template <bool Exclusive, class Item> WF_DEVICE T take(Item item) {
    T total = Op::identity();
    for (u64 i = 0; i < count; i += 2) { // in pairs, which halves the chain of operations that wait
      const T a = item(i), before = total, between = op(before, a);
      total = op(before, op(a, item(i + 1)));
      out[i] = convert<Out>(Exclusive ? before : between);
      if (i + 1 < count)
        out[i + 1] = convert<Out>(Exclusive ? between : total);
    }
    return total;
  }

  // Every item takes `left[0]`, then `left[1]`, and so on.
  WF_DEVICE void store(const T *left, int lefts) const {
    T carry = Op::identity();
    for (int i = 0; i < lefts; ++i)
      carry = op(left[i], carry);
    for (u64 i = 0; i < count; ++i)
      out[i] = convert<Out>(op(carry, convert<T>(out[i])));
  }
};

// The same in the pairwise order, in passes over a tile that stays in the cache.
template <int N, class Out, class Op> class lone_pairwise_scan {
  using T = accumulator<Out>;
  Op op{};
  Out *out;
  u64 count;
  alignas(64) T values[N];
  T totals[N / 4]; // of the subtrees that are scanned so far

  // From scanned subtrees of `Width` items to the tile, four at a time while there are as many.
  template <int Width> WF_DEVICE void join() {
    constexpr int children = N / Width < 4 ? N / Width : 4;
    if constexpr (children > 1) {
      for (u64 parent = 0; parent < N / Width / children; ++parent) {
        T *own = values + parent * children * Width;
        const T *child = totals + parent * children;
        const T a = child[0], ab = op(a, child[1]);
        if constexpr (children == 2) {
          for (u64 i = Width; i < 2 * Width; ++i)
            own[i] = op(a, own[i]);
          totals[parent] = ab;
        } else {
          const T c = child[2];
          totals[parent] = op(ab, op(c, child[3]));
          for (u64 i = Width; i < 2 * Width; ++i) {
            own[i] = op(a, own[i]);
            own[i + Width] = op(ab, own[i + Width]);
            own[i + 2 * Width] = op(ab, op(c, own[i + 2 * Width]));
          }
        }
      }
      join<children * Width>();
    }
  }

public:
  WF_DEVICE lone_pairwise_scan(Out *out, u64 count) : out(out), count(count) {}

  template <bool Exclusive, class Item> WF_DEVICE T take(Item item) {
    for (u64 i = 0; i < N; i += 4) {
      const T a = item(i), b = item(i + 1), c = item(i + 2), d = item(i + 3);
      const T ab = op(a, b), abc = op(ab, c), abcd = op(ab, op(c, d));
      values[i] = Exclusive ? Op::identity() : a;
      values[i + 1] = Exclusive ? a : ab;
      values[i + 2] = Exclusive ? ab : abc;
      values[i + 3] = Exclusive ? abc : abcd;
      totals[i / 4] = abcd;
    }
    join<4>();
    return totals[0];
  }

  WF_DEVICE void store(const T *left, int lefts) {
    for (int first = 0; first < lefts; first += 4) { // four to a pass, or memory would set the pace
      const auto at = [&](int i) { return first + i < lefts ? left[first + i] : Op::identity(); };
      const auto taken = [this, a = at(0), b = at(1), c = at(2), d = at(3)](u64 i) {
        return op(d, op(c, op(b, op(a, values[i]))));
      };
      if (first + 4 < lefts)
        for (u64 i = 0; i < count; ++i)
          values[i] = taken(i);
      else
        for (u64 i = 0; i < count; ++i)
          out[i] = convert<Out>(taken(i));
    }
  }
};

template <int N, class Out, class Op>
using lone_scan = choose<Op::any_order, lone_serial_scan<Out, Op>, lone_pairwise_scan<N, Out, Op>>;

} // namespace wf::detail
