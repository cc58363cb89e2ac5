// One pass of a long sort, in one sweep over the items. A block orders a chunk by one digit in shared memory,
// learns how many items of each digit the earlier chunks have, and stores each digit's items side by side.
#pragma once
#include "digit_ranks.hpp"
#include "grid/tagged_slots.hpp"
#include "windows.hpp"

namespace wf::detail {

// A bit for each pass that is made. The items go to and fro between the spare arrays and `out`, and end
// there. So a sort in place needs an even number of passes, and a pass whose digit is constant serves as a
// copy.
template <class Key> WF_DEVICE u32 passes_to_make(const wfi_sort_arguments &arguments) {
  u32 passes = 0;
  for (u32 pass = 0; pass < wfi_passes(sizeof(Key)); ++pass)
    passes |= u32{is_noted(arguments.slots, pass)} << pass;
  if (passes == 0)
    passes = 1;
  if (arguments.in_place && count_bits(passes) % 2 != 0)
    passes |= passes + 1;
  return lacks(arguments, WFI_ANY_LONG) ? 0 : passes;
}

// For each digit, a chunk publishes its own count, and later where its items end. A count needs all the bits
// that a call's tag would take, so these words are cleared as the digits are counted, and tagged by pass.
class digit_progress {
public:
  WF_DEVICE digit_progress(const wfi_sort_arguments &arguments, u64 tile)
      : words(arguments.progress + tile * WFI_DIGITS), tag((arguments.pass + 1) << tag_shift) {}

  WF_DEVICE void publish_count(u32 digit, u32 count) const {
    store_relaxed(words + digit, u64{tag} << 32 | count);
  }
  WF_DEVICE void publish_end(u32 digit, u64 end) const {
    store_relaxed(words + digit, u64{tag | is_end} << 32 | end);
  }

  // Where this chunk's items of the digit start. It may read, but never uses, words before the segment's
  // first.
  WF_DEVICE u64 look_back(u32 digit) const {
    u64 start = 0;
    for (const u64 *next = words + digit;;) {
      u64 seen[WFI_LOOK_BACK];
      WF_UNROLL
      for (int i = 0; i < WFI_LOOK_BACK; ++i)
        seen[i] = load_relaxed(next - (i + 1) * WFI_DIGITS);
      WF_UNROLL
      for (const u64 word : seen) {
        const u32 high = word >> 32;
        if ((high ^ tag) >> tag_shift != 0) {
          pause();
          break;
        }
        start += word & ((u64{is_end} << 32) - 1);
        if (high & is_end)
          return start;
        next -= WFI_DIGITS;
      }
    }
  }

private:
  static constexpr u32 tag_shift = 24, is_end = 1 << (tag_shift - 1);
  u64 *words;
  u32 tag;
};

template <class Block, class Key, class Values> struct sweep_room {
  digit_ranks<Block> ranks;
  u64 shifts[WFI_DIGITS]; // from a position in `staged` to an index in the array
  u64 wave_totals[Block::waves];
  staged_items<Block, Key, Values> staged;
  u32 tickets[2];

  // A segment's first chunk finds where each digit starts. In the last pass it leaves all the counts at zero.
  WF_DEVICE void start_segment(const wfi_sort_arguments &arguments, const chunk &own, bool is_last_pass) {
    constexpr u32 passes = wfi_passes(sizeof(Key));
    u64 *counts = arguments.counts + own.counts * (passes * WFI_DIGITS);
    by_digit<Block, u64> in_segment;
    in_segment.each_digit([&](int i, u32 digit) {
      in_segment.own[i] = counts[arguments.pass * WFI_DIGITS + digit];
      for (u32 pass = 0; is_last_pass && pass < passes; ++pass)
        counts[pass * WFI_DIGITS + digit] = 0;
    });
    const by_digit<Block, u64> below = in_segment.totals_below(wave_totals);
    below.each_digit([&](int i, u32 digit) { shifts[digit] = own.first + below.own[i]; });
  }

  WF_DEVICE void store(const wfi_sort_arguments &arguments, const route<Key, Values> &way, u32 count) const {
    with_order<Key>(arguments.order, [&](auto code) {
      // Without `here`, AMD's compiler keeps each row's start in each array in a pair of scalar registers.
      const auto store_one = [&](u32 position) {
        const Key key = staged.keys[position];
        way.put(shifts[digit_of(code(key), arguments.pass)] + here(position), key, staged.value(position));
      };
      if (count == Block::tile_items && !same<Values, any_values>) {
        WF_UNROLL
        for (int row = 0; row < Block::items; ++row)
          store_one(row * Block::size + Block::thread());
      } else {
        WF_NO_UNROLL
        for (u32 position = Block::thread(); position < count; position += Block::size)
          store_one(position);
      }
    });
  }

  // Leaves the chunk in `staged`, with its digits' `shifts`.
  WF_DEVICE void stage(const wfi_sort_arguments &arguments, const held_items<Block, Key, Values> &held,
                       const chunk &own, bool is_last_pass) {
    const digit_progress progress(arguments, own.tile);
    const auto digits = ranks.count(held, arguments.order, arguments.pass);
    const by_digit<Block, u32> counts = ranks.totals();
    if (own.place == 0)
      start_segment(arguments, own, is_last_pass);
    if (own.has_successor)
      counts.each_digit([&](int i, u32 digit) {
        if (own.place == 0)
          progress.publish_end(digit, shifts[digit] + counts.own[i]);
        else
          progress.publish_count(digit, counts.own[i]);
      });
    const by_digit<Block, u32> starts = ranks.start_at(counts);
    ranks.deal_quickly(held, digits, staged, own.count == Block::tile_items && !arguments.order.infinity,
                       arguments.pass);
    counts.each_digit([&](int i, u32 digit) {
      const u64 start = own.place == 0 ? shifts[digit] : progress.look_back(digit);
      if (own.has_successor && own.place != 0)
        progress.publish_end(digit, start + counts.own[i]);
      shifts[digit] = start - starts.own[i];
    });
    Block::barrier();
  }
};

// Blocks stay, and draw tiles until none is left, so that a pass which is left out costs next to nothing.
template <class Block> struct chunk_drawer {
  u64 n;
  u32 turn = 0, ticket = 0;

  // Tickets take turns between two words of shared memory, since a tile with no chunk has no barrier.
  WF_DEVICE chunk next(const wfi_sort_arguments &arguments, u32 (&shared)[2]) {
    const wfi_launch_span &span = arguments.span;
    WF_NO_UNROLL
    for (;;) {
      if (turn % 2 == 0)
        ticket = Block::once(shared[turn / 2 % 2], [&] {
          return draw_ticket(arguments.slots.counters, span.launch_tiles + span.blocks);
        });
      if (ticket >= span.launch_tiles)
        return {};
      const chunk found = chunk_of<Block>(arguments.windows, n, span.first_tile + ticket, turn++ % 2);
      if (found.count > 0)
        return found;
    }
  }
};

// Not `pick`, after which a compiler no longer knows that they are in device memory.
WF_DEVICE wfi_sort_arrays either(bool takes_first, wfi_sort_arrays first, wfi_sort_arrays second) {
  return {takes_first ? first.keys : second.keys, takes_first ? first.values : second.values};
}

template <class Block, class Key, class Values> WF_DEVICE void sweep(const wfi_sort_arguments &arguments) {
  auto &room = radix_shared_memory<sweep_room<Block, Key, Values>, Block, Key, Values>();
  wait_for_earlier_kernels();
  const u32 passes = passes_to_make<Key>(arguments), from_here = passes >> arguments.pass;
  if (from_here % 2 == 0)
    return;
  const bool is_first = from_here << arguments.pass == passes, fills_out = count_bits(from_here) % 2 != 0;
  route<Key, Values> way = {either(is_first, arguments.in, either(fills_out, arguments.spare, arguments.out)),
                            either(fills_out, arguments.out, arguments.spare), arguments.value_size, 0};
  if (from_here == 1 && arguments.drops_keys)
    way.to.keys = nullptr;

  // A chunk is stored while the next one loads.
  chunk_drawer<Block> chunks{up_to(arguments.span.n, arguments.span.device_n)};
  WF_NO_UNROLL
  for (u32 staged_count = 0;;) {
    const chunk own = chunks.next(arguments, room.tickets);
    held_items<Block, Key, Values> held;
    held.load(way.from, own, own.place + arguments.span.index_base, arguments.order);
    room.store(arguments, way, staged_count);
    if (own.count == 0)
      return;
    room.stage(arguments, held, own, from_here == 1);
    way.first = own.first;
    staged_count = own.count;
  }
}

} // namespace wf::detail
