// Finds the runs of equal keys in one pass. Each place from 0 to n gets a bit, which marks where a run
// starts, and n, where the last one ends. A wave goes through its keys in rounds that give each lane a word
// of marks. It keeps only those and the first keys, so a tile can be large, and waits for its neighbours
// seldom.
#pragma once
#include "core/operators.hpp"
#include "core/order.hpp"
#include "grid/tickets.hpp"
#include "grid/tile_totals.hpp"
#include "runs_arguments.h"
#include "segment_plan.hpp"
#include "tile/source.hpp"

namespace wf::detail {

struct marks_so_far {
  u64 count, last; // the place of the last, if there is any
};

struct join_marks {
  static constexpr bool commutes = false;
  static WF_DEVICE marks_so_far identity() { return {0, 0}; }
  WF_DEVICE marks_so_far operator()(marks_so_far a, marks_so_far b) const {
    return {a.count + b.count, b.count > 0 ? b.last : a.last};
  }
};

// The place of the set bit that has `below` others under it.
WF_DEVICE u32 nth_bit(u32 word, u32 below) {
  u32 place = 0;
  WF_UNROLL
  for (u32 half = 16; half > 0; half /= 2)
    if (static_cast<u32>(count_bits(word & ((1U << (place + half)) - 1))) <= below)
      place += half;
  return place;
}

template <class Block, class Key> class wave_of_keys {
  using wave = typename Block::wave;
  static constexpr u32 lanes = Block::lanes, stashed = wfi_stashed_keys(Block::items, sizeof(Key));

public:
  static constexpr u32 rounds = wfi_mark_words(Block::items), round_items = lanes * WFI_MARKS_A_WORD;
  static constexpr u32 tile_items = Block::waves * rounds * round_items;

  WF_DEVICE wave_of_keys(const wfi_runs_arguments &arguments, u64 n, u64 tile)
      : arguments(arguments), n(n), first(tile * tile_items + Block::wave_index() * rounds * round_items) {}

  WF_DEVICE marks_so_far mark() const {
    u32 count = 0, last = 0;
    stash_end stash{stashed_keys(), arguments.span.out ? static_cast<int>(lanes * stashed) : 0};
    WF_NO_UNROLL
    for (u32 round = 0; round < rounds; ++round) {
      const u32 own = round * round_items + wave::lane() * WFI_MARKS_A_WORD;
      const u64 to_end = n - (first + own);
      u32 word = mark_round(first + round * round_items, stash);
      word |= to_end < WFI_MARKS_A_WORD ? 1U << to_end : 0;
      word_of(round) = word;
      if (arguments.marks && static_cast<i64>(to_end) >= 0)
        arguments.marks[(first + own) / WFI_MARKS_A_WORD] = word;
      count += count_bits(word);
      last = word ? own + 31 - leading_zeros(word) : last;
    }
    return {wave::reduce(count, op_sum<u32>{}), first + wave::reduce(last, op_max<u32>{})};
  }

  // Neighbouring lanes take neighbouring marks, however far apart those lie.
  WF_DEVICE void store(marks_so_far before) const {
    u32 in_wave = 0;
    WF_NO_UNROLL
    for (u32 round = 0; round < rounds; ++round) {
      const u32 word = word_of(round);
      u32 in_earlier_lanes;
      const u32 count = wave::count(count_bits(word), in_earlier_lanes);
      WF_NO_UNROLL
      for (u32 done = 0; done < count; done += lanes) {
        const bool has_mark = done + wave::lane() < count;
        const u32 rank = has_mark ? done + wave::lane() : count - 1;
        const u32 place = round * round_items + place_of(rank, word, in_earlier_lanes);
        const u32 lane_before = wave::select(place, (wave::lane() + lanes - 1) % lanes);
        const edge own{before.count + in_wave + rank, wave::lane() > 0 ? first + lane_before : before.last,
                       first + place};
        if (has_mark)
          store_edge(own, in_wave + rank);
        if (arguments.cuts)
          store_cuts(own, has_mark);
        before.last = first + wave::select(place, lanes - 1);
      }
      in_wave += count;
    }
  }

private:
  // Where run `rank` starts, and the one before it ends.
  struct edge {
    u64 rank, previous, place;
  };

  struct stash_end {
    in_pieces<Key> *next;
    int room;
  };

  const wfi_runs_arguments &arguments;
  u64 n, first;

  WF_DEVICE const Key *keys() const { return static_cast<const Key *>(arguments.span.in); }
  WF_DEVICE u32 &word_of(u32 round) const {
    return static_cast<u32 *>(dynamic_shared_memory())[round * Block::size + Block::thread()];
  }
  WF_DEVICE in_pieces<Key> *stashed_keys() const {
    u8 *all = static_cast<u8 *>(dynamic_shared_memory()) + wfi_in_bank_rows(tile_items / 8);
    return reinterpret_cast<in_pieces<Key> *>(all) + Block::wave_index() * lanes * stashed;
  }

  // Lanes take neighbouring keys, a row at a time. Lane k gets the marks of keys 32 k to 32 k + 31.
  WF_DEVICE u32 mark_round(u64 from, stash_end &stash) const {
    constexpr u32 batch = sizeof(Key) <= 4 ? 32 : sizeof(Key) <= 8 ? 16 : sizeof(Key) <= 32 ? 4 : 2;
    const u32 lane = wave::lane();
    const int left = static_cast<int>(least(n - least(n, from), round_items) - lane);
    Key row_before = lane == lanes - 1 && from > 0 && left + lane > 0 ? load_one(keys() + from - 1) : Key{};
    u32 word = 0;
    WF_NO_UNROLL
    for (u32 first_row = 0; first_row < WFI_MARKS_A_WORD; first_row += batch) {
      const Key *own = keys() + from + first_row * lanes + lane;
      int inside = left - static_cast<int>(first_row * lanes);
      Key loaded[batch] = {};
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (static_cast<int>(i * lanes) < inside)
          loaded[i] = load_one(own + i * lanes);
      inside = static_cast<int>(afresh(inside)); // keeping those comparisons would spill
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i) {
        const Key before =
            wave::select(pick(lane == lanes - 1, row_before, loaded[i]), (lane + lanes - 1) % lanes);
        const bool starts = static_cast<int>(i * lanes) < inside &&
                            ((i == 0 && own == keys()) || !equality<Key>::holds(before, loaded[i]));
        const auto votes = wave::vote(starts);
        word = here(word | share_of(votes, first_row + i));
        const u32 below = count_bits(votes & ((decltype(votes){1} << lane) - 1));
        if (starts && static_cast<int>(below) < stash.room)
          stash.next[below].set(loaded[i]);
        stash = {stash.next + count_bits(votes), stash.room - count_bits(votes)};
        row_before = loaded[i];
      }
    }
    return word;
  }

  // The part of a row's votes that belongs in this lane's word.
  template <class Votes> static WF_DEVICE u32 share_of(Votes votes, u32 row) {
    if constexpr (lanes >= 32)
      return afresh(wave::lane() / (lanes / 32)) == row ? votes >> wave::lane() % (lanes / 32) * 32 : 0;
    else
      return wave::lane() == row * lanes / 32 ? votes << row * lanes % 32 : 0;
  }

  // Of one of a round's marks.
  static WF_DEVICE u32 place_of(u32 rank, u32 word, u32 in_earlier_lanes) {
    u32 holder = 0;
    WF_UNROLL
    for (u32 half = lanes / 2; half > 0; half /= 2)
      if (wave::select(in_earlier_lanes, holder + half) <= rank)
        holder += half;
    return holder * WFI_MARKS_A_WORD +
           nth_bit(wave::select(word, holder), rank - wave::select(in_earlier_lanes, holder));
  }

  WF_DEVICE void put_index(void *array, u64 at, u64 value) const {
    if (arguments.is_wide)
      static_cast<u64 *>(array)[at] = value;
    else
      static_cast<u32 *>(array)[at] = value;
  }

  WF_DEVICE void store_edge(const edge &edge, u32 in_wave) const {
    if (edge.rank <= arguments.capacity) {
      if (arguments.offsets)
        put_index(arguments.offsets, edge.rank, edge.place);
      if (arguments.lengths && edge.rank > 0)
        put_index(arguments.lengths, edge.rank - 1, edge.place - edge.previous);
    }
    if (edge.place == n) {
      if (arguments.count)
        *arguments.count = edge.rank;
      if (arguments.items)
        *arguments.items = n;
    } else if (arguments.span.out && edge.rank < arguments.capacity) {
      Key *to = static_cast<Key *>(arguments.span.out) + edge.rank;
      if (in_wave < lanes * stashed)
        *to = stashed_keys()[in_wave].get();
      else
        *to = load_one(keys() + edge.place);
    }
  }

  // Those of the tiles that start within the run that ends here. They may be many, so the wave shares them.
  WF_DEVICE void store_cuts(const edge &own, bool has_mark) const {
    const u32 bits = arguments.cut_bits;
    const auto last_tile = [&](u64 place) { return (place + (place == n ? (1U << bits) - 1 : 0)) >> bits; };
    if (has_mark && own.rank == 0)
      arguments.cuts[0] = {};
    WF_NO_UNROLL
    for (auto rest = wave::vote(has_mark && own.previous >> bits != last_tile(own.place)); rest != 0;
         rest &= rest - 1) {
      const edge run = wave::select(own, count_bits((rest - 1) & ~rest));
      WF_NO_UNROLL
      for (u64 tile = (run.previous >> bits) + 1 + wave::lane(); tile <= last_tile(run.place); tile += lanes)
        arguments.cuts[tile] =
            cut_in_segment(least(tile << bits, n), run.rank - 1, run.previous, run.place, bits);
    }
  }
};

template <class Block, class Key, class Arguments> WF_DEVICE void runs(const Arguments &arguments) {
  using keys = wave_of_keys<Block, Key>;
  const tile_totals<Block, marks_so_far, join_marks> totals(arguments.slots, arguments.span.tiles);
  WF_SHARED typename decltype(totals)::subtrees left;
  WF_SHARED wave_values<Block, marks_so_far> wave_marks;
  WF_SHARED u32 ticket;

  start_early<Block>(arguments.span, 0);
  const wfi_launch_span span = span_now<keys::tile_items>(arguments.span, 1);
  if (block_index() >= span.launch_tiles)
    return;
  const u64 index = draw_tile<Block>(span, arguments.slots, ticket);
  const keys own(arguments, span.n, index);
  const marks_so_far in_wave = own.mark();
  if (Block::wave::lane() == 0)
    wave_marks[Block::wave_index()] = in_wave;
  Block::barrier();

  marks_so_far before = {}, in_tile = {};
  WF_NO_UNROLL
  for (u32 wave = 0; wave < Block::waves; ++wave) {
    before = pick(wave == Block::wave_index(), in_tile, before);
    in_tile = join_marks{}(in_tile, wave_marks[wave]);
  }
  if (index + 1 < span.tiles) {
    totals.publish_tile(index, in_tile);
    totals.close_groups(index, in_tile);
  }
  if (in_tile.count == 0)
    return;
  totals.finish_looking(index, totals.start_looking(index), left);
  Block::barrier();
  WF_NO_UNROLL
  for (int i = 0; i < count_bits(index); ++i)
    before = join_marks{}(left[i], before);
  own.store(before);
}

} // namespace wf::detail
