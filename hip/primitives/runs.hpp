// Finds the runs of equal keys in one pass. Each place from 0 to n gets a bit, which marks where a run
// starts, and n, where the last one ends. A wave goes through its keys in rounds that give each lane a word
// of marks. It keeps only those and the first keys, so a tile can be large, and waits for its neighbours
// seldom.
#pragma once
#include "core/operators.hpp"
#include "core/order.hpp"
#include "grid/tickets.hpp"
#include "grid/tile_totals.hpp"
#include "run_outputs.hpp"
#include "tile/source.hpp"

namespace wf::detail {

struct join_marks {
  static constexpr bool commutes = false;
  static WF_DEVICE marks_so_far identity() { return {0, 0}; }
  WF_DEVICE marks_so_far operator()(marks_so_far a, marks_so_far b) const {
    return {a.count + b.count, b.count > 0 ? b.last : a.last};
  }
};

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
    stash_end stash = empty_stash();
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

  WF_DEVICE void store(marks_so_far before) const {
    stash_end stash = empty_stash();
    WF_NO_UNROLL
    for (u32 round = 0; round < rounds; ++round) {
      if (!wave::vote(word_of(round) != 0))
        continue;
      const round_of_marks<wave, Key> marks(arguments, n, first + round * round_items, word_of(round),
                                            before);
      marks.store(stash.next, stash.room);
      stash = {stash.next + marks.count, stash.room - static_cast<int>(marks.count)};
      before = marks.after();
    }
  }

private:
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
  WF_DEVICE stash_end empty_stash() const {
    u8 *all = static_cast<u8 *>(dynamic_shared_memory()) + wfi_in_bank_rows(tile_items / 8);
    return {reinterpret_cast<in_pieces<Key> *>(all) + Block::wave_index() * lanes * stashed,
            arguments.span.out ? static_cast<int>(lanes * stashed) : 0};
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
