// A tile of many chunks, in shared memory. Each chunk is cut into runs, counted from its own start; a
// work-item combines a run alone, and the runs' totals form a Fenwick tree for each chunk.
//
// The tile is also cut into cells of a run's length. At most one whole run starts in a cell, so the cell's
// number gives that run's place in the tree.
#pragma once
#include "block_scan.hpp"
#include "segment_plan.hpp"
#include "source.hpp"

namespace wf::detail {

struct item_run {
  u32 start = 0, count = 0; // of items; 0: no run
  u32 index = 0;            // within its chunk
  u32 chunk_end = 0;
  u64 segment = 0;
};

template <class Block, class Out, class Op> class staged_runs {
  using T = accumulator<Out>;

public:
  static constexpr u32 length = Block::items < WFI_SEGMENT_RUN ? Block::items : WFI_SEGMENT_RUN;

  WF_DEVICE staged_runs(const segment_tile &tile, void *memory)
      : tile(tile), nodes(static_cast<T *>(memory)),
        items(reinterpret_cast<Out *>(static_cast<u8 *>(memory) + node_bytes)) {}

  template <class Source> WF_DEVICE void load(const Source &source) {
    for (u32 first = Block::thread(); first < tile.items(); first += Block::size * length) {
      typename Source::item loaded[length] = {};
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        if (first + i * Block::size < tile.items())
          pack<typename Source::item, 1>::split(
              source.template load<1>(tile.own.item + first, i * Block::size), loaded + i);
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        striped(first, i) = convert<Out>(loaded[i]);
    }
    Block::barrier();
  }

  WF_DEVICE void store(Out *out) const {
    Block::barrier();
    for (u32 first = Block::thread(); first < tile.items(); first += Block::size * length) {
      WF_UNROLL
      for (u32 i = 0; i < length; ++i)
        if (first + i * Block::size < tile.items())
          pack<Out, 1>::store(out + tile.own.item + first + i * Block::size, &striped(first, i));
    }
  }

  WF_DEVICE void build_trees() {
    WF_UNROLL
    for (u32 pass = 0; pass < passes; ++pass)
      later_runs[pass] = later_run_in(cell_of(pass));
    for_each([&](const item_run &run) {
      if (is_in_tree(run)) {
        T values[length];
        read_whole(run.start, values);
        nodes[run.start / length] = reduce_run<length>(values, Op{});
      }
    });
    u32 counts[passes]; // of runs up to each of this work-item's; odd where it has no part in the tree
    WF_UNROLL
    for (u32 pass = 0; pass < passes; ++pass)
      counts[pass] = is_in_tree(later_runs[pass]) ? later_runs[pass].index + 1 : 1;
    for (u32 span = 1; span < runs_a_chunk; span *= 2) {
      Block::barrier();
      WF_UNROLL
      for (u32 pass = 0; pass < passes; ++pass)
        if (const u32 cell = cell_of(pass); (counts[pass] & (2 * span - 1)) == 0)
          nodes[cell] = Op{}(nodes[cell - span], nodes[cell]);
    }
    Block::barrier();
  }

  WF_DEVICE T total_of_whole_chunk(u32 start) const { return nodes[start / length + runs_a_chunk - 1]; }

  // The subtrees left of a run within its chunk, the smallest first.
  template <class Take> WF_DEVICE void subtrees_left_of(const item_run &run, Take take) const {
    const u32 first_cell = run.start / length - run.index;
    for (u32 count = run.index; count > 0; count &= count - 1)
      take(nodes[first_cell + count - 1]);
  }

  // First runs are shared out by segment and the others by cell, so that neither many short segments nor
  // a few long ones leave work-items idle.
  template <class Visit> WF_DEVICE void for_each(Visit visit) const {
    WF_UNROLL
    for (u32 pass = 0; pass < passes; ++pass)
      if (later_runs[pass].count > 0)
        visit(later_runs[pass]);
    const u64 segments = tile.next.segment - tile.own.segment + 1;
    for (u64 i = Block::thread(); i < segments; i += Block::size) {
      const u64 segment = tile.own.segment + i;
      const item_run first = run_at(tile.start(segment), 0, segment);
      if (first.count > 0)
        visit(first);
    }
  }

  // Pads with the identity.
  WF_DEVICE void read(const item_run &run, T *values) const {
    WF_UNROLL
    for (u32 i = 0; i < length; ++i)
      values[i] = i < run.count ? convert<T>(in_run(run.start, i)) : Op::identity();
  }

  WF_DEVICE void write(const item_run &run, const T *values) const {
    const u32 start = afresh(run.start), count = afresh(run.count); // keeping read's comparisons would spill
    WF_UNROLL
    for (u32 i = 0; i < length; ++i)
      if (i < count)
        in_run(start, i) = convert<Out>(values[i]);
  }

private:
  static constexpr u32 runs_a_chunk = Block::tile_items / length, passes = 2 * Block::items / length;
  static constexpr u32 node_bytes =
      (2 * runs_a_chunk * sizeof(T) + WFI_BANK_ROW_BYTES - 1) / WFI_BANK_ROW_BYTES * WFI_BANK_ROW_BYTES;
  // A spare item after each cell puts neighbouring work-items' runs in different banks.
  static constexpr u32 spare = length > 1 && Block::size > 1;
  const segment_tile &tile;
  T *nodes;
  Out *items;
  item_run later_runs[passes];

  static WF_DEVICE u32 cell_of(u32 pass) { return pass * Block::size + Block::thread(); }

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

  WF_DEVICE void read_whole(u32 start, T *values) const {
    WF_UNROLL
    for (u32 i = 0; i < length; ++i)
      values[i] = convert<T>(in_run(start, i));
  }

  WF_DEVICE item_run run_at(u32 start, u32 index, u64 segment) const {
    const u32 end = tile.end(segment);
    return {start, end <= start ? 0 : end - start < length ? end - start : length, index, end, segment};
  }

  // A run that is not its chunk's first, if one starts in this cell.
  WF_DEVICE item_run later_run_in(u32 cell) const {
    if (cell * length >= tile.items())
      return {};
    const u64 segment = tile.segment_at(cell * length);
    const u32 chunk_start = tile.start(segment);
    const u32 index = cell - chunk_start / length;
    return index > 0 ? run_at(chunk_start + index * length, index, segment) : item_run{};
  }

  WF_DEVICE bool is_in_tree(const item_run &run) const {
    return run.count == length && (run.start + length < run.chunk_end || run.index == runs_a_chunk - 1);
  }
};

} // namespace wf::detail
