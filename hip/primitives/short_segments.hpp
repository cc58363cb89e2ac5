// Many chunks, in shared memory. Each is cut into runs, counted from its own start, and a tail of what is
// left. A work-item combines one alone, and the runs' totals form a Fenwick tree for each chunk.
//
// The memory is also cut into cells of a run's length. At most one run starts in a cell, so work-items take
// runs by cell and tails by segment: neither many short segments nor a few long ones leave them idle.
#pragma once
#include "segment_plan.hpp"
#include "tile/block_reduce.hpp"
#include "tile/source.hpp"

namespace wf::detail {

struct item_run {
  u32 start, count; // of items
  u32 index;        // how many runs of its chunk lie before it
};

template <int Most> struct at_most { static constexpr int value = Most; };

template <class Block, class Out, class Op, class Range> class short_segments {
  using T = accumulator<Out>;
  static constexpr wfi_run_layout layout =
      wfi_lay_out_runs(Block::size, Block::items, sizeof(T), sizeof(Out));

public:
  static constexpr u32 length = layout.length, capacity = layout.cells * length;

  WF_DEVICE short_segments(const Range &chunks, void *memory)
      : chunks(chunks), memory(static_cast<u8 *>(memory)) {}

  template <class Source> WF_DEVICE void load(const Source &source) const {
    for (u32 level = Block::thread(); level < WFI_RUN_LEVELS; level += Block::size)
      has_level(level) = false;
    if constexpr (same<Source, array_source<Out>>) {
      const auto *units = reinterpret_cast<const Unit *>(source.in + chunks.first_item);
      stage<Unit, true>([&](u32 first, u32 offset) { return load_one(units + first + offset); },
                        [](Unit unit, u32) { return unit; });
    } else {
      using Stored = typename Source::stored;
      stage<Out, false>(
          [&](u32 first, u32 offset) {
            return source.has_array() ? load_one(source.in + chunks.first_item + first + offset) : Stored{};
          },
          [&](const Stored &stored, u32 position) {
            return convert<Out>(source.make(stored, chunks.first_item + position));
          });
    }
    Block::barrier();
  }

  template <class Sink> WF_DEVICE void store(const Sink &sink) const {
    Block::barrier();
    using Part = typename Sink::unit;
    constexpr u32 batch = batch_of<Part, Part>;
    in_batches<Part, batch>([&](u32 first, int left) {
      left = static_cast<int>(afresh(left)); // keeping the loads' comparisons would spill
      const auto to = sink.from(chunks.first_item).template as<Part>().from(first);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (static_cast<int>(i * Block::size) < left)
          to.template store<1>(i * Block::size, striped<Part>(first, i));
    });
  }

  // Every work-item has a turn in each round, with a run of no items if it has none, and must `join` it.
  template <class Visit> WF_DEVICE void for_each_run(Visit visit) const {
    WF_NO_UNROLL
    for (u32 first_cell = 0; first_cell < chunks.items / length; first_cell += Block::size) {
      if (first_cell > 0)
        Block::barrier(); // all have seen where the last round's levels end
      visit(run_in(first_cell + Block::thread()));
    }
  }

  // Enters a run in its tree, whose nodes then have the largest whole subtree that ends with their run.
  // `take` sees the subtrees left of it, the smallest first. It ends with a block barrier.
  template <class Take> WF_DEVICE void join(const item_run &run, T total, Take take) const {
    const u32 cell = run.start / length;
    if (run.count > 0)
      node(cell).set(total);
    if (run.index > 0 && (run.index & (run.index - 1)) == 0)
      has_level(31 - leading_zeros(run.index)) = true;
    Block::barrier();
    WF_UNROLL
    for (u32 level = 0; level < log2_of<Block::tile_items / length>; ++level) {
      if (!has_level(level))
        break;
      const u32 span = 1U << level, since_left = run.index & (span - 1);
      if (run.index & span) {
        const T left = node(cell - since_left - 1).get();
        take(left);
        if (since_left == span - 1)
          node(cell).set(total = Op{}(left, total));
      }
      Block::barrier();
    }
  }

  // After the runs, for each chunk that is not empty: its tail, which may be, its segment, and at_most<its
  // length>. Where nearly all segments are empty, it is quicker to ask of each item whether it starts one.
  template <class Visit> WF_DEVICE void for_each_tail(Visit visit) const {
    constexpr u32 few = 4;
    const u64 segments = chunks.last_segment - chunks.first_segment + 1;
    const bool by_item = segments >> 32 != 0 || static_cast<u32>(segments) > 8 * Block::tile_items;
    const u32 turns = by_item ? chunks.items : static_cast<u32>(segments);
    WF_NO_UNROLL
    for (u32 turn = Block::thread(); turn - Block::wave::lane() < turns; turn += Block::size) {
      const u32 inside = turn < turns ? turn : turns - 1;
      const u64 segment = by_item ? chunks.segment_at(inside) : chunks.first_segment + inside;
      const u32 end = chunks.end(segment);
      const u32 count = end - chunks.start(segment);
      const bool visits = turn < turns && count > 0 && (!by_item || end - count == turn);
      const item_run tail{end - count % length, count % length, count / length};
      if constexpr (length > 2 * few) {
        if (!Block::wave::vote(tail.count > few)) {
          if (visits)
            visit(tail, segment, at_most<few>{});
          continue;
        }
      }
      if (visits)
        visit(tail, segment, at_most<length>{});
    }
  }

  // In its chunk, the smallest first.
  template <class Take> WF_DEVICE void subtrees_left_of(const item_run &run, Take take) const {
    const u32 first_cell = run.start / length - run.index;
    WF_NO_UNROLL
    for (u32 count = run.index; count > 0; count &= count - 1)
      take(node(first_cell + count - 1).get());
  }

  // Pads with the identity.
  template <int N> WF_DEVICE void read(u32 start, u32 count, T *values) const {
    WF_UNROLL
    for (u32 i = 0; i < N; ++i)
      values[i] = i < count ? convert<T>(in_run(start, i).get()) : Op::identity();
  }

  template <int N> WF_DEVICE void write(u32 start, u32 count, const T *values) const {
    start = afresh(start); // keeping read's comparisons would spill
    WF_UNROLL
    for (u32 i = 0; i < N; ++i)
      if (i < count)
        in_run(start, i).set(convert<Out>(values[i]));
  }

  template <int N> WF_DEVICE T total_of(u32 start, u32 count) const {
    T values[N];
    read<N>(start, count, values);
    return reduce_run<N>(values, Op{});
  }

private:
  using Unit = unit_of<Out>;
  static constexpr u32 spare = length > 1 && Block::size > 1 ? sizeof(piece_of<sizeof(Out)>) : 0;
  static constexpr u32 levels_at = layout.levels_at, items_at = layout.items_at;

  const Range &chunks;
  u8 *memory;

  WF_DEVICE in_pieces<T> &node(u32 cell) const { return reinterpret_cast<in_pieces<T> *>(memory)[cell]; }
  WF_DEVICE u8 &has_level(u32 level) const { return memory[levels_at + level]; }

  // Places count in units or in items.
  template <class Part> WF_DEVICE u8 *at(u32 place) const {
    return memory + items_at + place * sizeof(Part) +
           place / (length * sizeof(Out) / u32{sizeof(Part)}) * spare;
  }

  // These two are at(first + i * Block::size) and at(start + i), in forms that leave less to compute.
  template <class Part> WF_DEVICE Part *striped(u32 first, u32 i) const {
    constexpr u32 in_cell = length * sizeof(Out) / sizeof(Part);
    if constexpr (Block::size % in_cell == 0)
      return reinterpret_cast<Part *>(at<Part>(first) +
                                      i * (Block::size * sizeof(Part) + Block::size / in_cell * spare));
    else
      return reinterpret_cast<Part *>(at<Part>(first + i * Block::size));
  }
  WF_DEVICE in_pieces<Out> &in_run(u32 start, u32 i) const {
    u8 *first = at<Out>(start);
    return reinterpret_cast<in_pieces<Out> *>(i < length - start % length ? first : first + spare)[i];
  }

  // A work-item's share of a full memory, and how much of that it moves at once: all that registers allow,
  // since a batch's loads are in flight together.
  template <class Part>
  static constexpr u32 share = (capacity * (sizeof(Out) / sizeof(Part)) + Block::size - 1) / Block::size;
  template <class Part, class Held>
  static constexpr u32 rounds = ((sizeof(Held) + 3) / 4 * share<Part> + 39) / 40;
  template <class Part, class Held>
  static constexpr u32 batch_of = (share<Part> + rounds<Part, Held> - 1) / rounds<Part, Held>;

  template <class Part, u32 Batch, class Move> WF_DEVICE void in_batches(Move move) const {
    const u32 parts = chunks.items * (sizeof(Out) / sizeof(Part));
    if constexpr (Batch == share<Part>) {
      move(Block::thread(), static_cast<int>(parts - Block::thread()));
    } else {
      WF_NO_UNROLL
      for (u32 first = Block::thread(); first < parts; first += Block::size * Batch)
        move(first, static_cast<int>(parts - first));
    }
  }

  // Where nothing is made, parts past the end are stored too, as far as there is room.
  template <class Part, bool Copies, class Load, class Make>
  WF_DEVICE void stage(Load load, Make make) const {
    using Loaded = decltype(load(0, 0));
    constexpr u32 batch = batch_of<Part, Loaded>;
    constexpr u32 unchecked =
        Copies && batch == share<Part> ? capacity * (sizeof(Out) / sizeof(Part)) / Block::size : 0;
    in_batches<Part, batch>([&](u32 first, int left) {
      Loaded loaded[batch] = {};
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (static_cast<int>(i * Block::size) < left)
          loaded[i] = load(first, i * Block::size);
      left = static_cast<int>(afresh(left)); // keeping those comparisons would spill
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (i < unchecked || static_cast<int>(i * Block::size) < left)
          reinterpret_cast<in_pieces<Part> *>(striped<Part>(first, i))
              ->set(make(loaded[i], first + i * Block::size));
    });
  }

  // A run that starts in a cell holds the cell's last item.
  WF_DEVICE item_run run_in(u32 cell) const {
    const u32 last = cell * length + length - 1;
    if (last >= chunks.items)
      return {};
    const u64 segment = chunks.segment_at(last);
    const u32 chunk_start = chunks.start(segment);
    const u32 index = (last - chunk_start) / length, start = chunk_start + index * length;
    return start + length <= chunks.end(segment) ? item_run{start, length, index} : item_run{};
  }
};

} // namespace wf::detail
