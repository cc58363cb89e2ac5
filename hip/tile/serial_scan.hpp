// The scan of a serial tile. Each kind takes the items in and returns their total, is told what lies left
// of the tile, and then stores a stretch at a time.
#pragma once
#include "serial_tile.hpp"

namespace wf::detail {

// A core that computes asks for no memory. So between stretches, it asks for what it will need next.
constexpr u64 serial_stretch = 64;

template <int ItemBytes> WF_DEVICE void warm_stretch(const void *items, u64 first) {
  for (u64 byte = 0; byte < serial_stretch * ItemBytes; byte += 64)
    warm_line(static_cast<const u8 *>(items) + first * ItemBytes + byte);
}

// A guess. Threads wait for each other's totals, so each one's tiles come at a steady stride.
WF_DEVICE u64 likely_next_tile(u64 index) {
  WF_SHARED u64 previous;
  const u64 next = 2 * index - previous;
  previous = index;
  return next;
}

// For integers: a plain loop into the output, and then one carry.
template <class Out, class Op> class running_scan {
  using T = accumulator<Out>;
  Op op{};
  Out *out;
  u64 count;
  T carry = Op::identity();

public:
  WF_DEVICE running_scan(Out *out, u64 count) : out(out), count(count) {}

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
  WF_DEVICE void prepend(const T *left, int lefts) {
    for (int i = 0; i < lefts; ++i)
      carry = op(left[i], carry);
  }

  WF_DEVICE void store(u64 first, u64 items) const {
    for (u64 i = first; i < first + items; ++i)
      out[i] = convert<Out>(op(carry, convert<T>(out[i])));
  }
};

// The same in the pairwise order, in passes over a tile that stays in the cache.
template <int N, class Out, class Op> class pairwise_scan {
  using T = accumulator<Out>;
  Op op{};
  Out *out;
  u64 count;
  const T *left = nullptr;
  int lefts = 0;
  T carry = Op::identity(); // where the order is free, it takes the place of `left`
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
  WF_DEVICE pairwise_scan(Out *out, u64 count) : out(out), count(count) {}

  template <bool Exclusive, class Item> WF_DEVICE T take(Item item) {
    for (u64 first = 0; first < N; first += serial_stretch) {
      if (first + serial_stretch <= count)
        warm_stretch<sizeof(Out)>(out, first);
      for (u64 quad = 0; quad < serial_stretch / 4; ++quad) {
        const u64 i = first + 4 * quad;
        const T a = item(i), b = item(i + 1), c = item(i + 2), d = item(i + 3);
        const T ab = op(a, b), abc = op(ab, c), abcd = op(ab, op(c, d));
        values[i] = Exclusive ? Op::identity() : a;
        values[i + 1] = Exclusive ? a : ab;
        values[i + 2] = Exclusive ? ab : abc;
        values[i + 3] = Exclusive ? abc : abcd;
        totals[first / 4 + quad] = abcd;
      }
    }
    join<4>();
    return totals[0];
  }

  WF_DEVICE void prepend(const T *subtrees, int how_many) {
    if constexpr (Op::any_order) {
      for (int i = 0; i < how_many; ++i)
        carry = op(subtrees[i], carry);
    } else {
      left = subtrees;
      lefts = how_many;
    }
  }

  WF_DEVICE void store(u64 first, u64 items) {
    T *own = values + first;
    if constexpr (Op::any_order) {
      const T before = carry;
      for (u64 i = 0; i < items; ++i)
        out[first + i] = convert<Out>(op(before, own[i]));
      return;
    }
    for (int done = 0; done < lefts; done += 4) { // four to a pass, or the cache would set the pace
      const auto at = [&](int i) { return done + i < lefts ? left[done + i] : Op::identity(); };
      const auto taken = [this, own, a = at(0), b = at(1), c = at(2), d = at(3)](u64 i) {
        return op(d, op(c, op(b, op(a, own[i]))));
      };
      if (done + 4 < lefts)
        for (u64 i = 0; i < items; ++i)
          own[i] = taken(i);
      else
        for (u64 i = 0; i < items; ++i)
          out[first + i] = convert<Out>(taken(i));
    }
  }
};

template <int N, class Out, class Op>
using serial_scan = choose<scans_in_a_row<Out, Op>, running_scan<Out, Op>, pairwise_scan<N, Out, Op>>;

// The array in which those work: the sink's own, if it has one.
template <class Block, class Sink> class serial_outputs {
  Sink sink;
  typename Sink::item kept[Sink::is_array ? 1 : Block::items];

public:
  WF_DEVICE explicit serial_outputs(const Sink &sink) : sink(sink) {}

  WF_DEVICE auto *array() {
    if constexpr (Sink::is_array)
      return sink.out;
    else
      return &kept[0];
  }

  WF_DEVICE void hand_over(u64 count) const {
    for (u64 i = 0; !Sink::is_array && i < count; ++i)
      sink.put(i, kept[i]);
  }
};

template <class Block, class Source, class Scan>
WF_DEVICE void store_serial_tile(Scan &scanned, const wfi_launch_span &span, u64 index) {
  const u64 count = tile_at<Block>(index, span.n).count, next = likely_next_tile(index);
  const bool warms = span.in && next < span.n / Block::tile_items;
  u64 first = 0;
  for (; first + serial_stretch <= count; first += serial_stretch) {
    if (warms)
      warm_stretch<sizeof(typename Source::stored)>(span.in, next * Block::tile_items + first);
    scanned.store(first, serial_stretch);
  }
  scanned.store(first, count - first);
}

} // namespace wf::detail
