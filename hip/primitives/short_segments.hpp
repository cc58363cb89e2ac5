// Many chunks, in shared memory. Each is cut into runs, counted from its own start, and a tail of what is
// left. A work-item combines one alone, and the runs' totals form a Fenwick tree for each chunk.
//
// The memory is also cut into cells of a run's length. At most one run starts in a cell, so work-items take
// runs by cell and tails by segment: neither many short segments nor a few long ones leave them idle.
#pragma once
#include "segment_plan.hpp"
#include "tile/source.hpp"

namespace wf::detail {

struct item_run {
  u32 start = 0, count = 0; // of items
  u32 index = 0;            // how many runs of its chunk lie before it
  u64 segment = 0;
};

template <class Block, class Out, class Op> class short_segments {
  using T = accumulator<Out>;
  static constexpr wfi_run_layout layout =
      wfi_lay_out_runs(Block::size, Block::items, sizeof(T), sizeof(Out));

public:
  static constexpr u32 length = layout.length;

  WF_DEVICE short_segments(const chunk_range &chunks, void *memory)
      : chunks(chunks), nodes(static_cast<T *>(memory)),
        items(reinterpret_cast<Out *>(static_cast<u8 *>(memory) + node_bytes)) {}

  template <class Source> WF_DEVICE void load(const Source &source) {
    WF_NO_UNROLL
    for (u32 round = 0; round < chunks.items(); round += Block::size * length) {
      const u32 first = round + Block::thread();
      const int left = static_cast<int>(chunks.items() - first);
      typename Source::item loaded[length] = {};
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        if (static_cast<int>(i * Block::size) < left)
          pack<typename Source::item, 1>::split(
              source.template load<1>(chunks.own.item + first, i * Block::size), loaded + i);
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        striped(first, i) = convert<Out>(loaded[i]);
    }
    Block::barrier();
  }

  template <class Sink> WF_DEVICE void store(const Sink &sink) const {
    Block::barrier();
    WF_NO_UNROLL
    for (u32 round = 0; round < chunks.items(); round += Block::size * length) {
      const u32 first = round + Block::thread();
      const int left = static_cast<int>(chunks.items() - first);
      const Sink to = sink.from(chunks.own.item + first);
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        if (static_cast<int>(i * Block::size) < left)
          to.template store<1>(i * Block::size, &striped(first, i));
    }
  }

  // Every work-item has a turn in each round, with a run of no items if it has none, and must `join` it.
  template <class Visit> WF_DEVICE void for_each_run(Visit visit) const {
    WF_NO_UNROLL
    for (u32 first_cell = 0; first_cell < chunks.items() / length; first_cell += Block::size)
      visit(run_in(first_cell + Block::thread()));
  }

  // Enters a run in its tree. `take` sees the subtrees left of it, the smallest first.
  template <class Take> WF_DEVICE void join(const item_run &run, T total, Take take) {
    const u32 cell = run.start / length;
    if (run.count > 0)
      nodes[cell] = total;
    WF_UNROLL
    for (u32 span = 1; span < runs_a_chunk; span *= 2) {
      Block::barrier();
      if (run.index & span) {
        const u32 since_left = run.index & (span - 1);
        const T left = nodes[cell - since_left - 1];
        take(left);
        if (since_left == span - 1)
          nodes[cell] = total = Op{}(left, total);
      }
    }
  }

  // After the runs, for each chunk that is not empty. Its tail may be. Where nearly all segments are empty,
  // it is quicker to ask of each item whether it starts one.
  template <class Visit> WF_DEVICE void for_each_tail(Visit visit) const {
    Block::barrier();
    const u64 segments = chunks.next.segment - chunks.own.segment + 1;
    const bool by_item = segments >> 32 != 0 || static_cast<u32>(segments) > 8 * Block::tile_items;
    const u32 turns = by_item ? chunks.items() : static_cast<u32>(segments);
    WF_NO_UNROLL
    for (u32 turn = Block::thread(); turn < turns; turn += Block::size) {
      const u64 segment = by_item ? chunks.segment_at(turn) : chunks.own.segment + turn;
      const u32 end = chunks.end(segment);
      const u32 count = end - chunks.start(segment);
      if (count > 0 && (!by_item || end - count == turn))
        visit(item_run{end - count % length, count % length, count / length, segment});
    }
  }

  template <class Take> WF_DEVICE void subtrees_left_of(const item_run &tail, Take take) const {
    const u32 first_cell = tail.start / length - tail.index;
    WF_NO_UNROLL
    for (u32 count = tail.index; count > 0; count &= count - 1)
      take(nodes[first_cell + count - 1]);
  }

  // Pads with the identity.
  WF_DEVICE void read(u32 start, u32 count, T *values) const {
    WF_UNROLL
    for (u32 i = 0; i < length; ++i)
      values[i] = i < count ? convert<T>(in_run(start, i)) : Op::identity();
  }

  WF_DEVICE void write(u32 start, u32 count, const T *values) const {
    start = afresh(start); // keeping read's comparisons would spill
    WF_UNROLL
    for (u32 i = 0; i < length; ++i)
      if (i < count)
        in_run(start, i) = convert<Out>(values[i]);
  }

private:
  static constexpr u32 runs_a_chunk = Block::tile_items / length;
  static constexpr u32 node_bytes = layout.items_at, spare = layout.spare;
  const chunk_range &chunks;
  T *nodes;
  Out *items;

  WF_DEVICE Out &at(u32 position) const { return items[position + position / length * spare]; }
  // These two are at(first + i * Block::size) and at(start + i), in forms that leave less to compute.
  WF_DEVICE Out &striped(u32 first, u32 i) const {
    if constexpr (Block::size % length == 0)
      return (&at(first))[i * (Block::size + Block::size / length * spare)];
    else
      return at(first + i * Block::size);
  }
  WF_DEVICE Out &in_run(u32 start, u32 i) const {
    Out *first = &at(start);
    return (i < length - start % length ? first : first + spare)[i];
  }

  // A run that starts in a cell holds the cell's last item.
  WF_DEVICE item_run run_in(u32 cell) const {
    const u32 last = cell * length + length - 1;
    if (last >= chunks.items())
      return {};
    const u64 segment = chunks.segment_at(last);
    const u32 chunk_start = chunks.start(segment);
    const u32 index = (last - chunk_start) / length;
    const u32 start = chunk_start + index * length;
    return start + length <= chunks.end(segment) ? item_run{start, length, index, segment} : item_run{};
  }
};

} // namespace wf::detail
