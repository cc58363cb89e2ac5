// Merges, and the merge sort. The output is cut into tiles, and each tile into work-items' shares. A
// search finds how many of the items before a cut come from the first run, and so all shares merge at once.
//
// Nothing here trusts the order or the comparison: every search and merge is bounded by counts.
#pragma once
#include "core/pack.hpp"
#include "merge_splits.hpp"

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

// The runs are items[start, middle) and items[middle, end). Calls emit(at, position, item) for their merged
// items from `first`, and for Most of them at most.
template <int Most, class T, class Less, class Emit>
WF_DEVICE void merge_share(const T *items, u32 start, u32 middle, u32 end, u32 first, const Less &less,
                           Emit emit) {
  if (first >= end)
    return;
  u32 a = start + split(items + start, middle - start, items + middle, end - middle, first - start, less);
  u32 b = middle + first - a;
  // The comparison is made even when a run is used up, which saves branches. So it must get real items.
  const auto item_at = [&](u32 position) -> T { return items[position < end - 1 ? position : end - 1]; };
  T from_a = item_at(a), from_b = item_at(b);
  const auto take = [&](u32 i) {
    const bool b_is_first = less(from_b, from_a), takes_b = (b < end) & ((a >= middle) | b_is_first);
    const u32 taken = takes_b ? b : a;
    emit(first + i, taken, pick(takes_b, from_b, from_a));
    const T next = item_at(taken + 1);
    a = takes_b ? a : taken + 1;
    b = takes_b ? taken + 1 : b;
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
    arguments.splits[index] = runs.template split_alone<Block>(first - runs.start, less);
  }

  WF_DEVICE void merge_tile(u64 index) const {
    const tile own = tile_of(index);
    if (own.count == 0)
      return;
    const run_pair<T> runs(arguments, n, index, Block::tile_items);
    const auto [a_first, a_end] = items_of_a(runs, index, own);
    const u64 b_first = own.first - runs.start - a_first;
    // Splits fall, or leap, only if the runs are not in order.
    const u32 b_wanted = own.count - least(a_end - least(a_end, a_first), own.count);
    const u32 a_count = own.count - least(b_wanted, runs.b_count - b_first);
    const T *a = runs.a + a_first, *b = runs.b + b_first;
    if (Block::thread() == 0 && arguments.ahead) {
      prefetch_ahead(a, a_count, runs.a + runs.a_readable);
      prefetch_ahead(b, own.count - a_count, runs.b + runs.b_readable);
    }
    stage(own.count, [&](i64 i) { return static_cast<u32>(i) < a_count ? a + i : b + (i - a_count); });

    auto *sources = reinterpret_cast<u32 *>(reinterpret_cast<u8 *>(staged) +
                                            wfi_in_bank_rows(sizeof(T) * Block::tile_items));
    const auto merge_all = [&](auto emit) {
      merge_share<Block::items>(staged, 0, a_count, own.count, Block::thread() * Block::items, less, emit);
      Block::barrier();
    };
    if (Less::sorts || (sizeof(T) <= sizeof *sources && !arguments.out.values)) {
      T *merged = staged + Block::tile_items;
      merge_all([&](u32 at, u32, const T &item) { merged[at] = item; });
      return store(own, merged);
    }
    merge_all([&](u32 at, u32 position, const T &) { sources[at] = position; });
    if (T *out = static_cast<T *>(arguments.out.keys))
      each_position(own.count, [&](i64 i) { out[own.first + i] = staged[sources[i]]; });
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
    stage(own.count, [&](i64 i) { return static_cast<const T *>(arguments.a.keys) + own.first + i; });
    T *from = staged, *to = staged + Block::tile_items;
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

  struct item_range {
    u64 first, end;
  };

  // From the launch that found the splits. Where there was none, a wave searches for each of the two.
  WF_DEVICE item_range items_of_a(const run_pair<T> &runs, u64 index, tile own) const {
    WF_SHARED u64 found[2];
    const u64 before = own.first - runs.start;
    if (arguments.splits)
      return {before > 0 ? arguments.splits[index] : 0,
              before + own.count == runs.a_count + runs.b_count ? runs.a_count : arguments.splits[index + 1]};
    WF_NO_UNROLL
    for (u32 side = Block::wave_index(); side < 2; side += Block::waves) {
      const u64 a_items = runs.template split_by_wave<Block>(before + side * own.count, less);
      if (Block::wave::lane() == 0)
        found[side] = a_items;
    }
    Block::barrier();
    return {found[0], found[1]};
  }

  // Each run is read from start to end, so the tiles together ask for all of it.
  WF_DEVICE void prefetch_ahead(const T *items, u32 count, const T *end) const {
    if (static_cast<u64>(end - items) >= arguments.ahead + count)
      prefetch(items + arguments.ahead, count * sizeof(T));
  }

  // Positions are wide, so that each is a constant away from the first, and so is its address.
  static WF_DEVICE i64 position(int row) { return i64{Block::thread()} + row * Block::size; }

  template <class Visit> static WF_DEVICE void each_position(u32 count, Visit visit) {
    if (count == Block::tile_items) {
      WF_UNROLL
      for (int row = 0; row < Block::items; ++row)
        visit(position(row));
    } else {
      for (u32 i = Block::thread(); i < count; i += Block::size)
        visit(i);
    }
  }

  WF_DEVICE void store(tile own, const T *items) const {
    T *out = static_cast<T *>(arguments.out.keys) + own.first;
    each_position(own.count, [&](i64 i) { out[i] = items[i]; });
  }

  // All of a whole tile's loads start before the first is waited for.
  template <class Address> WF_DEVICE void stage(u32 count, Address address_of) const {
    if (count == Block::tile_items) {
      T held[Block::items];
      WF_UNROLL
      for (int row = 0; row < Block::items; ++row)
        held[row] = *address_of(position(row));
      WF_UNROLL
      for (int row = 0; row < Block::items; ++row)
        staged[position(row)] = held[row];
    } else {
      for (u32 i = Block::thread(); i < count; i += Block::size)
        staged[i] = *address_of(i);
    }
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
