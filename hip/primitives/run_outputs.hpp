// From a wave's round of marks to the runs' first keys, offsets and lengths, and the cuts of a call by key.
#pragma once
#include "core/pack.hpp"
#include "runs_arguments.h"
#include "segment_plan.hpp"

namespace wf::detail {

struct marks_so_far {
  u64 count, last; // the place of the last, if there is any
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

// Lane k has the marks of places 32 k to 32 k + 31. Places and ranks count from the round's first.
template <class Wave, class Key> class round_of_marks {
  static constexpr u32 lanes = Wave::size, places = lanes * WFI_MARKS_A_WORD;

public:
  u32 count; // above 0

  WF_DEVICE round_of_marks(const wfi_runs_arguments &arguments, u64 n, u64 first, u32 word,
                           marks_so_far before)
      : arguments(arguments), n(n), first(first), before(before), end(least(n - first, places)),
        room(least(arguments.capacity + 1 - least(arguments.capacity + 1, before.count), places + 1)) {
    const auto holders = Wave::vote(word != 0);
    const u32 earlier = bit_length(holders & ((decltype(holders){1} << lane) - 1));
    const u32 own_last = lane * WFI_MARKS_A_WORD + bit_length(word);
    own.bits = word;
    own.past_last = Wave::select(own_last, earlier > 0 ? earlier - 1 : 0) * (earlier > 0);
    count = Wave::count(count_bits(word), own.rank);
    last = Wave::select(own_last, bit_length(holders) - 1) - 1;
  }

  WF_DEVICE marks_so_far after() const { return {before.count + count, first + last}; }

  // `stashed` has the first `in_stash` of the round's first keys.
  WF_DEVICE void store(const in_pieces<Key> *stashed, int in_stash) const {
    if (last == end && lane == 0) {
      if (arguments.count)
        *arguments.count = before.count + count - 1;
      if (arguments.items)
        *arguments.items = n;
    }
    if (arguments.cuts)
      store_cuts();
    if (wanted & (first_keys | offsets | lengths))
      count > places / 4 ? store_by_place() : store_by_rank(stashed, in_stash);
  }

private:
  // A word of marks, with how many lie before it, and the place after the last of those; or 0.
  struct word_of_marks {
    u32 bits, rank, past_last;
  };

  const wfi_runs_arguments &arguments;
  u64 n, first;
  marks_so_far before;
  u32 end;  // the place of n, if it is in this round
  u32 room; // for offsets; there is one less for keys
  word_of_marks own;
  // As bits, since each condition that a compiler keeps through all rounds takes two of AMD's scalar
  // registers.
  static constexpr u32 first_keys = 1, offsets = 2, lengths = 4, wide_indices = 8;
  const u32 wanted = here((arguments.span.out ? first_keys : 0) | (arguments.offsets ? offsets : 0) |
                          (arguments.lengths ? lengths : 0) | (arguments.is_wide ? wide_indices : 0));
  const u32 lane = here(Wave::lane()); // likewise
  u32 last;

  WF_DEVICE const Key *keys() const { return static_cast<const Key *>(arguments.span.in) + first; }

  // Where marks are few, neighbouring lanes take neighbouring ones, however far apart those lie.
  WF_DEVICE void store_by_rank(const in_pieces<Key> *stashed, int in_stash) const {
    WF_NO_UNROLL
    for (u32 rank = lane; rank - lane < count; rank += lanes) {
      u32 holder = 0;
      WF_UNROLL
      for (u32 half = lanes / 2; half > 0; half /= 2)
        if (Wave::select(own.rank, holder + half) <= rank)
          holder += half;
      const word_of_marks word = Wave::select(own, holder);
      const u32 place = holder * WFI_MARKS_A_WORD + nth_bit(word.bits, rank - word.rank);
      if (rank < count)
        store_mark(word, place, rank, [&] {
          return static_cast<int>(rank) < in_stash ? stashed[rank].get() : load_one(keys() + place);
        });
    }
  }

  // Where they are many, lanes take neighbouring places, and read all of the keys again.
  WF_DEVICE void store_by_place() const {
    constexpr u32 batch = sizeof(Key) <= 8 ? 8 : 1;
    WF_NO_UNROLL
    for (u32 start = lane; start < places; start += batch * lanes) {
      Key loaded[batch] = {};
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (wanted & first_keys && start + i * lanes < end)
          loaded[i] = load_one(keys() + start + i * lanes);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i) {
        const u32 place = start + i * lanes, bit = 1U << place % WFI_MARKS_A_WORD;
        const word_of_marks word = Wave::select(own, place / WFI_MARKS_A_WORD);
        if (word.bits & bit)
          store_mark(word, place, word.rank + count_bits(word.bits & (bit - 1)), [&] { return loaded[i]; });
      }
    }
  }

  WF_DEVICE u64 mark_before(const word_of_marks &word, u32 place) const {
    const u32 below = word.bits & ((1U << place % WFI_MARKS_A_WORD) - 1);
    const u32 past = below ? place - place % WFI_MARKS_A_WORD + bit_length(below) : word.past_last;
    return past > 0 ? first + (past - 1) : before.last;
  }

  WF_DEVICE void put_index(void *array, u64 at, u64 value) const {
    if (wanted & wide_indices)
      static_cast<u64 *>(array)[at] = value;
    else
      static_cast<u32 *>(array)[at] = value;
  }

  template <class FirstKey>
  WF_DEVICE void store_mark(const word_of_marks &word, u32 place, u32 rank, FirstKey key) const {
    if (wanted & first_keys && rank + 1 < room && place != end)
      (static_cast<Key *>(arguments.span.out) + before.count)[rank] = key();
    if (wanted & offsets && rank < room)
      put_index(arguments.offsets, before.count + rank, first + (place + arguments.span.index_base));
    if (wanted & lengths && rank < room && before.count + rank > 0)
      put_index(arguments.lengths, before.count + rank - 1, first + place - mark_before(word, place));
  }

  struct run {
    u64 number, start, end;
  };

  // Only a word's first mark can end a run that a tile starts in, unless tiles are smaller than words, or the
  // last tile ends here.
  WF_DEVICE void store_cuts() const {
    const bool takes_all = 1U << arguments.cut_bits < WFI_MARKS_A_WORD || end / WFI_MARKS_A_WORD == lane;
    if (before.count == 0 && lane == 0)
      arguments.cuts[0] = {};
    WF_NO_UNROLL
    for (u32 rest = own.bits, rank = own.rank; Wave::vote(rest != 0);
         rest &= takes_all ? rest - 1 : 0, ++rank) {
      const u32 place = lane * WFI_MARKS_A_WORD + count_bits((rest - 1) & ~rest) % WFI_MARKS_A_WORD;
      store_cuts_in({before.count + rank - 1, mark_before(own, place), first + place}, rest != 0);
    }
  }

  // A run may have many, so the wave shares them.
  WF_DEVICE void store_cuts_in(const run &ended, bool has_run) const {
    const u32 bits = arguments.cut_bits;
    const auto last_tile = [&](u64 place) { return (place + (place == n ? (1U << bits) - 1 : 0)) >> bits; };
    WF_NO_UNROLL
    for (auto rest = Wave::vote(has_run && ended.start >> bits != last_tile(ended.end)); rest != 0;
         rest &= rest - 1) {
      const run one = Wave::select(ended, count_bits((rest - 1) & ~rest));
      WF_NO_UNROLL
      for (u64 tile = (one.start >> bits) + 1 + lane; tile <= last_tile(one.end); tile += lanes)
        arguments.cuts[tile] = cut_in_segment(least(tile << bits, n), one.number, one.start, one.end, bits);
    }
  }
};

} // namespace wf::detail
