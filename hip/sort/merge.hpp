// Merges, and the merge sort. The output is cut into tiles, and each tile into work-items' shares. A binary
// search finds how many of the items before a cut come from the first run, and so all shares merge at once.
//
// Nothing here trusts the order or the comparison: every search and merge is bounded by counts.
#pragma once
#include "core/pack.hpp"
#include "items.hpp"

namespace wf::detail {

template <class Key, template <class> class Order> struct by_code {
  using item = Key;
  static constexpr bool sorts = false;
  Order<Key> code;

  WF_DEVICE explicit by_code(const wfi_merge_arguments &arguments) : code(arguments.order) {}
  WF_DEVICE bool operator()(Key a, Key b) const { return code(a) < code(b); }
};
template <class Key> using by_integer = by_code<Key, integer_order>;
template <class Key> using by_float = by_code<Key, float_order>;

// How many of the first `count` merged items are a's.
template <class Index, class T, class Less>
WF_DEVICE Index split(const T *a, Index a_count, const T *b, Index b_count, Index count, const Less &less) {
  Index low = count > b_count ? count - b_count : 0, high = count < a_count ? count : a_count;
  while (low < high) {
    const Index middle = (low + high) / 2;
    if (less(b[count - 1 - middle], a[middle]))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// The runs are items[start, middle) and items[middle, end). Calls emit(at, position, item) for their merged
// items from `first`, and for Most of them at most. One item past `end` must be readable.
template <int Most, class T, class Less, class Emit>
WF_DEVICE void merge_share(const T *items, u32 start, u32 middle, u32 end, u32 first, const Less &less,
                           Emit emit) {
  if (first >= end)
    return;
  u32 a = start + split(items + start, middle - start, items + middle, end - middle, first - start, less);
  u32 b = middle + first - a;
  T from_a = items[a], from_b = items[b];
  const auto take = [&](u32 i) {
    const bool takes_b = b < end && (a >= middle || less(from_b, from_a));
    emit(first + i, takes_b ? b : a, pick(takes_b, from_b, from_a));
    const T next = items[takes_b ? ++b : ++a];
    from_a = pick(takes_b, from_a, next);
    from_b = pick(takes_b, next, from_b);
  };
  if (end - first >= Most) {
    WF_UNROLL
    for (u32 i = 0; i < Most; ++i)
      take(i);
  } else {
    WF_NO_UNROLL
    for (u32 i = 0; i < end - first; ++i)
      take(i);
  }
}

// Only neighbours change places, so it is stable.
template <int Count, class T, class Less> WF_DEVICE void sort_in_registers(T *items, const Less &less) {
  T held[Count];
  WF_UNROLL
  for (int i = 0; i < Count; ++i)
    held[i] = items[i];
  WF_UNROLL
  for (int round = 0; round < Count; ++round) {
    WF_UNROLL
    for (int i = round % 2; i + 1 < Count; i += 2) {
      const T left = held[i], right = held[i + 1];
      const bool swaps = less(right, left);
      held[i] = pick(swaps, right, left);
      held[i + 1] = pick(swaps, left, right);
    }
  }
  WF_UNROLL
  for (int i = 0; i < Count; ++i)
    items[i] = held[i];
}

// The two runs whose merge holds a tile.
template <class T> struct run_pair {
  const T *a, *b;
  u64 start, a_count, b_count;

  WF_DEVICE run_pair(const wfi_merge_arguments &arguments, u64 n, u64 tile, u64 tile_items)
      : a(static_cast<const T *>(arguments.a.keys)), b(static_cast<const T *>(arguments.b.keys)), start(0),
        a_count(arguments.a_n), b_count(n - arguments.a_n) {
    if (const u64 run = arguments.run_tiles * tile_items) {
      start = (tile & -(2 * arguments.run_tiles)) * tile_items;
      a_count = least(run, n - start);
      b_count = least(run, n - start - a_count);
      a += start;
      b = a + a_count;
    }
  }
};

template <class Block, class Less> class merger {
public:
  using T = typename Less::item;

  template <class Arguments>
  WF_DEVICE explicit merger(const Arguments &all)
      : arguments(all), less(all), n(up_to(all.span.n, all.span.device_n)),
        staged(static_cast<T *>(dynamic_shared_memory())) {}

  WF_DEVICE void find_split(u64 index) const {
    const u64 first = index * Block::tile_items;
    if (first >= n)
      return;
    const run_pair<T> runs(arguments, n, index, Block::tile_items);
    arguments.splits[index] = split(runs.a, runs.a_count, runs.b, runs.b_count, first - runs.start, less);
  }

  WF_DEVICE void merge_tile(u64 index) const {
    const tile own = tile_of(index);
    if (own.count == 0)
      return;
    const run_pair<T> runs(arguments, n, index, Block::tile_items);
    const u64 before = own.first - runs.start, a_first = before > 0 ? arguments.splits[index] : 0,
              b_first = before - a_first;
    const bool is_last = before + own.count == runs.a_count + runs.b_count;
    // Splits fall, or leap, only if the runs are not in order.
    const u64 a_end = is_last ? runs.a_count : arguments.splits[index + 1];
    const u32 b_wanted = own.count - least(a_end - least(a_end, a_first), own.count);
    const u32 a_count = own.count - least(b_wanted, runs.b_count - b_first);
    const T *a = runs.a + a_first, *b = runs.b + b_first;
    stage(own.count, [&](u32 i) { return i < a_count ? a + i : b + (i - a_count); });

    auto *sources = reinterpret_cast<u32 *>(reinterpret_cast<u8 *>(staged) +
                                            wfi_in_bank_rows(sizeof(T) * (Block::tile_items + 1)));
    const auto merge_all = [&](auto emit) {
      merge_share<Block::items>(staged, 0, a_count, own.count, Block::thread() * Block::items, less, emit);
      Block::barrier();
    };
    if (Less::sorts || (sizeof(T) <= sizeof *sources && !arguments.out.values)) {
      T *merged = staged + Block::tile_items + 1;
      merge_all([&](u32 at, u32, const T &item) { merged[at] = item; });
      return store(own, merged);
    }
    merge_all([&](u32 at, u32 position, const T &) { sources[at] = position; });
    if (T *out = static_cast<T *>(arguments.out.keys))
      each_position(own.count, [&](int, u32 i) { out[own.first + i] = staged[sources[i]]; });
    if (!arguments.out.values)
      return;
    for (u32 i = Block::thread(); i < own.count; i += Block::size) {
      const bool is_a = sources[i] < a_count;
      const u64 source = is_a ? a_first + sources[i] : b_first + (sources[i] - a_count);
      if (const void *values = is_a ? arguments.a.values : arguments.b.values)
        copy_value(arguments.value_size, arguments.out.values, own.first + i, values, source);
      else if (const u64 place = (is_a ? source : runs.a_count + source) + arguments.span.index_base;
               arguments.value_size.unit_bytes == 8)
        static_cast<u64 *>(arguments.out.values)[own.first + i] = place;
      else
        static_cast<u32 *>(arguments.out.values)[own.first + i] = place;
    }
  }

  // Runs double, going to and fro between two copies of the tile: first within shares, and then across them.
  WF_DEVICE void sort_tile(u64 index) const {
    const tile own = tile_of(index);
    stage(own.count, [&](u32 i) { return static_cast<const T *>(arguments.a.keys) + own.first + i; });
    T *from = staged, *to = staged + Block::tile_items + 1;
    const auto emit = [&](u32 at, u32, const T &item) { to[at] = item; };
    const auto turn = [&] {
      T *const filled = to;
      to = from;
      from = filled;
    };
    const auto up_to_end = [](u32 position, u32 end) { return position < end ? position : end; };
    const u32 first = Block::thread() * Block::items, last = up_to_end(first + Block::items, own.count);
    const bool fits_registers = has_short_shares && own.count == Block::tile_items;
    if constexpr (has_short_shares)
      if (fits_registers)
        sort_in_registers<Block::items>(from + first, less);
    WF_NO_UNROLL
    for (u32 run = 1; !fits_registers && run < Block::items; run *= 2, turn()) {
      WF_NO_UNROLL
      for (u32 start = first; start < last; start += 2 * run)
        merge_share<Block::items>(from, start, up_to_end(start + run, last), up_to_end(start + 2 * run, last),
                                  start, less, emit);
    }
    WF_NO_UNROLL
    for (u32 shares = 1; shares * Block::items < own.count; shares *= 2, turn()) {
      Block::barrier();
      const u32 run = shares * Block::items, start = (Block::thread() & -(2 * shares)) * Block::items;
      merge_share<Block::items>(from, start, up_to_end(start + run, own.count),
                                up_to_end(start + 2 * run, own.count), first, less, emit);
    }
    Block::barrier();
    store(own, from);
  }

private:
  static constexpr bool has_short_shares = Block::items <= 20;
  const wfi_merge_arguments &arguments;
  Less less;
  u64 n;
  T *staged;

  WF_DEVICE tile tile_of(u64 index) const {
    const u64 first = index * Block::tile_items;
    return {first, static_cast<u32>(least(n - least(n, first), Block::tile_items))};
  }

  template <class Visit> static WF_DEVICE void each_position(u32 count, Visit visit) {
    const int left = static_cast<int>(afresh(count - Block::thread()));
    WF_UNROLL
    for (int row = 0; row < Block::items; ++row)
      if (row * Block::size < left)
        visit(row, row * Block::size + Block::thread());
  }

  WF_DEVICE void store(tile own, const T *items) const {
    T *out = static_cast<T *>(arguments.out.keys) + own.first;
    each_position(own.count, [&](int, u32 i) { out[i] = items[i]; });
  }

  // All loads start before the first is waited for.
  template <class Address> WF_DEVICE void stage(u32 count, Address address_of) const {
    T held[Block::items];
    each_position(count, [&](int row, u32 i) { held[row] = *address_of(i); });
    each_position(count, [&](int row, u32 i) { staged[i] = held[row]; });
    Block::barrier();
  }
};

template <class Block, class Less, class Arguments> WF_DEVICE void merge_runs(const Arguments &arguments) {
  const u64 block = arguments.span.first_tile + block_index();
  wait_for_earlier_kernels();
  const merger<Block, Less> work(arguments);
  if (arguments.phase == WFI_SPLIT)
    work.find_split(block * Block::size + Block::thread());
  else if (arguments.phase == WFI_MERGE)
    work.merge_tile(block);
  else if constexpr (Less::sorts)
    work.sort_tile(block);
}

} // namespace wf::detail
