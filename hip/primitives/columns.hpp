// Scans and reductions down the columns of an array of rows, in one pass. Each column of each segment gets
// the bits that it would get alone. A reduction is a scan of which only the last total is stored.
#pragma once
#include "column_teams.hpp"
#include "column_totals.hpp"
#include "distributed.hpp"
#include "grid/tickets.hpp"
#include "tile/block_scan.hpp"
#include "tile/sink.hpp"
#include "tile/source.hpp"

namespace wf::detail {

// One work-item's part in its team.
template <class Block, class Source, class Sink, class Op> class column_member {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  static constexpr u32 items = Block::items;

public:
  // With one block barrier at most. A block with no work has no member.
  template <class Work> static WF_DEVICE void run(const wfi_column_arguments &arguments, Work work) {
    WF_SHARED bool wants_round[WFI_MAX_TILE_INDEX_BITS + 1];
    WF_SHARED u32 drawn;
    const column_plan<Block> plan(arguments);
    const u32 busy_blocks = plan.busy_blocks();
    if (block_index() >= busy_blocks)
      return;
    u32 ticket = block_index();
    if (plan.may_wait()) {
      for (u32 round = Block::thread(); round <= WFI_MAX_TILE_INDEX_BITS; round += Block::size)
        wants_round[round] = false;
      ticket = Block::once(drawn, [&] { return draw_ticket(arguments.slots.counters, busy_blocks); });
    }
    work(column_member(arguments, plan.chunk_in(arguments.span.first_tile + ticket), plan.chunk_bits(),
                       plan.may_wait(), wants_round));
  }

  const column_chunk chunk;

  WF_DEVICE bool has_total() const { return chunk.exists && chunk.depth == down() - 1; }
  WF_DEVICE u64 index_of_total() const { return chunk.segment * teams().width + chunk.column; }

  // Calls use(value), where value(slot) gives an item as it was loaded, or the identity past the chunk's end.
  template <class Use> WF_DEVICE void with_items(const Source &source, Use use) const {
    const rows_held rows = held();
    typename Source::stored loaded[items] = {};
    const auto *next =
        source.in + rows.first; // stepping takes a fifth of the instructions that indexing does
    WF_UNROLL
    for (u32 slot = 0; slot < items; ++slot, next += rows.stride)
      if (source.has_array() && static_cast<int>(slot) < rows.count)
        loaded[slot] = load_one(next);
    const int count = static_cast<int>(afresh(rows.count)); // keeping those comparisons would spill
    use([&](int slot) {
      return slot < count
                 ? convert<T>(convert<Out>(source.make(loaded[slot], rows.first + slot * rows.stride)))
                 : Op::identity();
    });
  }

  WF_DEVICE void load(const Source &source, T *values) const {
    with_items(source, [&](auto value) {
      WF_UNROLL
      for (u32 slot = 0; slot < items; ++slot)
        values[slot] = value(slot);
    });
    if (teams().transposes)
      exchange<true>(values);
  }

  WF_DEVICE void store(const Sink &sink, T *values) const {
    if (teams().transposes)
      exchange<false>(values);
    const rows_held rows = held();
    const int count = static_cast<int>(afresh(rows.count));
    Sink next = sink.from(rows.first);
    WF_UNROLL
    for (u32 slot = 0; slot < items; ++slot, next = next.from(rows.stride))
      if (static_cast<int>(slot) < count)
        next.put(0, convert<Out>(values[slot]));
  }

  // From a work-item's own total. `take` sees the subtrees above its rows, the smallest first: those in the
  // chunk, and then the earlier chunks' if it `looks`. The team's last work-items get the total so far.
  template <class Take> WF_DEVICE T join(T total, bool looks, Take take) const {
    if (!may_wait)
      return down() > 1 ? join_team(total, take) : total;
    const u32 above = looks ? count_bits(chunk.index) : 0;
    WF_NO_UNROLL
    for (u32 round = 0; round << teams().down_bits < above; ++round)
      wants_round[round] = true;
    total = join_team(total, take);

    const column_totals<T, Op> tree(arguments, arguments.span.n >> chunk_bits,
                                    chunk.segment_start >> chunk_bits, chunk.column);
    const bool publishes = has_total() && !chunk.is_last;
    if (publishes)
      tree.publish_chunk(chunk.index, total);
    Block::wave::barrier(); // a lane may wait for another of its wave
    if (publishes)
      tree.close_groups(chunk.index, total);
    Block::wave::barrier();

    // In a round, each work-item of a column fetches one subtree for all of them.
    WF_NO_UNROLL
    for (u32 round = 0, done = 0; wants_round[round]; ++round, done += down()) {
      if (done + chunk.depth < above)
        node(chunk.depth).set(tree.subtree(chunk.index, nth_set_bit(chunk.index, done + chunk.depth)));
      Block::barrier();
      WF_NO_UNROLL
      for (u32 depth = 0; depth < down() && done + depth < above; ++depth) {
        const T left = node(depth).get();
        take(left);
        total = Op{}(left, total);
      }
      if (wants_round[round + 1])
        Block::barrier();
    }
    return total;
  }

private:
  const wfi_column_arguments &arguments;
  u32 chunk_bits;
  bool may_wait, *wants_round;

  struct rows_held {
    u64 first, stride; // in items
    int count;
  };

  WF_DEVICE column_member(const wfi_column_arguments &arguments, const column_chunk &chunk, u32 chunk_bits,
                          bool may_wait, bool *wants_round)
      : chunk(chunk), arguments(arguments), chunk_bits(chunk_bits), may_wait(may_wait),
        wants_round(wants_round) {}

  WF_DEVICE const wfi_teams &teams() const { return arguments.teams; }
  WF_DEVICE u32 down() const { return 1U << teams().down_bits; }

  // Narrow rows move with neighbouring work-items on neighbouring rows, and are exchanged.
  WF_DEVICE rows_held held() const {
    const u32 step_bits = teams().transposes ? teams().down_bits : 0;
    const u32 first = teams().transposes ? chunk.depth : chunk.depth * items;
    return {(chunk.first_row + first) * teams().width + chunk.column, teams().width << step_bits,
            static_cast<int>(chunk.rows - first + (1U << step_bits) - 1) >> step_bits};
  }

  // That of the work-item at this depth in the same column.
  WF_DEVICE in_pieces<T> &node(u32 depth) const {
    return static_cast<in_pieces<T> *>(
        dynamic_shared_memory())[Block::thread() + (depth - chunk.depth) * teams().across.divisor];
  }

  // A spare row after each work-item's own keeps them in different banks.
  template <bool ToOwnRows> WF_DEVICE void exchange(T *values) const {
    const u32 across = teams().across.divisor,
              lane = Block::thread() - divided(Block::thread(), teams().across) * across;
    const u32 team_start = Block::thread() - chunk.depth * across - lane;
    auto *column =
        static_cast<in_pieces<T> *>(dynamic_shared_memory()) + Block::size + team_start * (items + 1) + lane;
    const auto place = [&](u32 slot, bool is_own) -> in_pieces<T> & {
      const u32 row = (slot << teams().down_bits) + chunk.depth;
      return column[(is_own ? chunk.depth * (items + 1) + slot : row + row / items) * across];
    };
    if (chunk.exists) {
      WF_UNROLL
      for (u32 slot = 0; slot < items; ++slot)
        place(slot, !ToOwnRows).set(values[slot]);
    }
    Block::barrier();
    if (chunk.exists) {
      WF_UNROLL
      for (u32 slot = 0; slot < items; ++slot)
        values[slot] = place(slot, ToOwnRows).get();
    }
  }

  // A Fenwick tree, whose nodes have the largest whole subtree that ends with their work-item.
  template <class Take> WF_DEVICE T join_team(T total, Take take) const {
    node(chunk.depth).set(total);
    Block::barrier();
    WF_NO_UNROLL
    for (u32 span = 1; span < down(); span *= 2) {
      if (chunk.depth & span) {
        const u32 since_left = chunk.depth & (span - 1);
        const T left = node(chunk.depth - since_left - 1).get();
        take(left);
        if (since_left == span - 1)
          node(chunk.depth).set(total = Op{}(left, total));
      }
      Block::barrier();
    }
    return total;
  }

  static WF_DEVICE u32 nth_set_bit(u64 bits, u32 below) {
    WF_NO_UNROLL
    for (; below > 0; --below)
      bits &= bits - 1;
    return count_bits((bits - 1) & ~bits);
  }
};

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_columns(const Arguments &arguments, const Source &source) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using member = column_member<Block, Source, Sink, Op>;
  member::run(arguments, [&](const member &own) {
    T total = Op::identity();
    if constexpr (Op::any_order) {
      own.with_items(source, [&](auto value) {
        WF_UNROLL
        for (int slot = 0; slot < Block::items; ++slot)
          total = Op{}(total, value(slot));
      });
    } else {
      T values[Block::items];
      own.load(source, values);
      total = reduce_pairwise<Block::items>(values, Op{});
    }
    total = own.join(total, own.chunk.is_last, [](const T &) {});
    if (!own.has_total() || !own.chunk.is_last)
      return;
    if (arguments.share.exports)
      static_cast<T *>(arguments.span.out)[own.index_of_total()] = total;
    else
      Sink::of(arguments).put(own.index_of_total(),
                              convert<Out>(Op{}(initial_value<Out, Op>(arguments.init), total)));
  });
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void column_reduce(const Arguments &arguments) {
  start_early<Block>(arguments.span, 0);
  if (arguments.phase == WFI_CHECK)
    check_row_offsets<Block>(arguments);
  else if (arguments.phase == WFI_JOIN)
    join_shares<Block, Sink, Op>(arguments);
  else
    reduce_columns<Block, Source, Sink, Op>(arguments, Source(arguments));
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void column_scan(const Arguments &arguments) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  using member = column_member<Block, Source, Sink, Op>;
  start_columns_early<Block>(arguments, Source(arguments));
  if (arguments.phase == WFI_CHECK)
    return check_row_offsets<Block>(arguments);
  member::run(arguments, [&](const member &own) {
    lone_scan<Block::items, T, Op> scanned;
    const auto prepend = [&](const T &left) { scanned.prepend(left); };
    own.load(Source(arguments), scanned.values);
    const T total = own.join(scanned.scan_tile(arguments.exclusive, nullptr), true, prepend);
    if (own.chunk.exists)
      subtrees_of_earlier_shares<T>(arguments, own.chunk, prepend);
    const T init = initial_value<Out, Op>(arguments.init);
    scanned.prepend(init);
    scanned.finish(arguments.exclusive);
    own.store(Sink::of(arguments), scanned.values);
    if (arguments.total && own.has_total() && own.chunk.is_last)
      static_cast<Out *>(arguments.total)[own.chunk.column] = convert<Out>(Op{}(init, total));
  });
}

} // namespace wf::detail
