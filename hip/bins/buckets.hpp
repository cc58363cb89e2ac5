// Adds up items that have been split into buckets. A block holds a bucket's bins in shared memory, and
// finishes them from there, so no item meets an atomic in device memory.
//
// A crowded bucket is cut into parts, for a block each. Those add their bins to a slab of the bucket's own,
// which finish.hpp then finishes.
#pragma once
#include "finish.hpp"
#include "keyed_tile.hpp"
#include "shared_words.hpp"

namespace wf::detail {

// Neighbouring bins, as wfi_bytes_to_hold counts them. There are slots for only a few planes of an exact sum,
// and its planes go round them. So any few neighbouring planes have slots to themselves, whichever they are.
template <class Block, class Rule> class held_bins {
public:
  u32 first, count; // of the bins
  plane_range used = {0, Rule::planes};

  WF_DEVICE held_bins(const wfi_holding_arguments &arguments, u32 first)
      : first(first), count(1U << arguments.buckets.bits),
        arguments(arguments), words{static_cast<u32 *>(dynamic_shared_memory()), arguments.slots} {}

  // Those of the items that fall into these bins. If their planes are too many, it holds fewer bins from now
  // on, and returns false.
  template <class Source> WF_DEVICE bool add(const Source &source, item_range items) {
    const u32 cells = words.slots * words.cells_a_slot + (Rule::is_exact ? WFI_IN_USE_WORDS + count : 0);
    WF_NO_UNROLL
    for (u32 cell = Block::thread(); cell < cells; cell += Block::size)
      words.cells[cell] = 0;
    Block::barrier();
    if constexpr (Rule::is_exact)
      used = {WFI_MOST_PLANES, 0};
    add_each(source, items);
    if constexpr (Rule::is_exact) {
      raise_in_block(WFI_END_PLANE, used.end);
      raise_in_block(WFI_PLANES_FROM_FIRST, WFI_MOST_PLANES - used.first);
    }
    Block::barrier();
    if constexpr (Rule::is_exact)
      used = {WFI_MOST_PLANES - words.end()[WFI_PLANES_FROM_FIRST], words.end()[WFI_END_PLANE]};
    const u32 planes = used.end > used.first ? used.end - used.first : 0;
    if (planes * count <= words.slots)
      return true;
    count = words.slots / planes;
    return false;
  }

  WF_DEVICE bool has_marks(u32 i) const { return Rule::is_exact && words.end()[WFI_IN_USE_WORDS + i] != 0; }
  WF_DEVICE u64 word(u32 plane, u32 i) const {
    if (Rule::is_exact && plane >= Rule::planes)
      return marks_of(i)[plane - Rule::planes];
    return words[slot_of(plane, i)];
  }

  // Where a bucket's items span hundreds of decades, most of a bin's words are still zero. Finding that out
  // costs far less than rounding them.
  WF_DEVICE plane_range planes_of(u32 i) const {
    constexpr u32 few = 8;
    if (!Rule::is_exact || used.end <= used.first + few)
      return used;
    plane_range own = {WFI_MOST_PLANES, 0};
    WF_NO_UNROLL
    for (u32 first_plane = used.first; first_plane < used.end; first_plane += few) {
      WF_UNROLL
      for (u32 row = 0; row < few; ++row)
        if (const u32 plane = first_plane + row; (words[slot_of(plane, i)] != 0) & (plane < used.end))
          own = own.with(plane);
    }
    return own;
  }

private:
  const wfi_holding_arguments &arguments;
  const shared_words<Rule> words;

  // Words for one slot wait in registers, or items in order would queue at it.
  struct waiting_word {
    u32 slot = 0;
    u64 word = 0;
  };

  WF_DEVICE u32 slot_of(u32 plane, u32 i) const { return (plane * count + i) & (words.slots - 1); }
  WF_DEVICE u8 *marks_of(u32 i) const { return reinterpret_cast<u8 *>(words.end() + WFI_IN_USE_WORDS + i); }

  WF_DEVICE void raise_in_block(u32 which, u32 own) const {
    const u32 most = Block::wave::reduce(own, op_max<u32>{});
    if (Block::wave::lane() == 0)
      fetch_merge_in_block<merge::max>(words.end() + which, most);
  }

  WF_DEVICE void settle(const waiting_word &waiting) const {
    if (waiting.word != 0)
      words.merge_into(waiting.slot, waiting.word);
  }

  template <class Item> WF_DEVICE void add_one(u32 i, Item item, waiting_word (&waiting)[2]) {
    if constexpr (Rule::is_exact) {
      if (arguments.finishing.slab.marks_hits)
        marks_of(i)[WFI_WAS_HIT] = 1;
      if constexpr (is_float<Item>)
        if (!is_finite(item)) {
          marks_of(i)[plane_of_non_finite(convert<accumulator<Item>>(item))] = 1;
          return;
        }
    }
    int piece = 0;
    Rule::spread(item, [&](u32 plane, u64 word) {
      if (Rule::is_exact && word != 0)
        used = used.with(plane);
      waiting_word &own = waiting[piece++];
      const u32 slot = slot_of(plane, i);
      if (slot != own.slot) {
        settle(own);
        own = {slot, 0};
      }
      own.word = merged<Rule::how>(own.word, word);
    });
  }

  // Each tile is loaded while the one before it is added.
  template <class Source> WF_DEVICE void add_each(const Source &source, item_range items) {
    const basic_finder<u32> finder(arguments);
    const u32 item_count = items.end - items.first;
    const auto tile_from = [&](u32 done) {
      return tile{items.first + done,
                  item_count - done < Block::tile_items ? item_count - done : Block::tile_items};
    };
    waiting_word waiting[2];
    keyed_tile<Block, Source, basic_finder<u32>> next;
    next.fetch(source, finder, tile_from(0));
    WF_NO_UNROLL
    for (u32 done = 0; done < item_count; done += Block::tile_items) {
      const auto loaded = next;
      if (done + Block::tile_items < item_count)
        next.fetch(source, finder, tile_from(done + Block::tile_items));
      loaded.each(tile_from(done), [&](int /*slot*/, u32 bin, auto value, u64 index) {
        if (bin - first < count)
          add_one(bin - first, source.make(value, index), waiting);
      });
    }
    settle(waiting[0]);
    settle(waiting[1]);
  }
};

template <class Block, class Rule>
WF_DEVICE void add_to_slab(const held_bins<Block, Rule> &held, u32 i, slab_writer &writer) {
  const u32 bin = held.first + i - writer.slab.first_bin;
  WF_NO_UNROLL
  for (u32 plane = held.used.first; plane < held.used.end; ++plane)
    if (const u64 word = held.word(plane, i))
      writer.put<Rule>(plane, bin, word);
  WF_NO_UNROLL
  for (u32 plane = Rule::planes; held.has_marks(i) && plane < Rule::planes + WFI_EXTRA_PLANES; ++plane)
    if (held.word(plane, i) != 0)
      writer.mark(plane, bin);
}

// The first blocks take the parts, and then there is one for each bucket.
template <class Block, class Sink, class Source, class Rule, class FinishingRule, class Arguments>
WF_DEVICE void add_buckets(const Arguments &arguments) {
  const wfi_buckets &buckets = arguments.buckets;
  const wfi_finishing_arguments &finishing = arguments.finishing;
  const wfi_crowded_buckets &crowded = finishing.crowded;
  const Sink sink = Sink::of(arguments);
  wait_for_earlier_kernels();
  const u32 task = arguments.span.first_tile + block_index();
  const bool is_part = task < arguments.most_parts;
  wfi_slab slab = finishing.slab;
  slab.first_bin = (task - arguments.most_parts) << buckets.bits;
  u64 skipped = 0;
  if (is_part) {
    if (task >= static_cast<u32>(*crowded.count_and_parts))
      return;
    slab = slab_of(crowded, slab, crowded.parts[task].crowded);
    skipped = u64{crowded.parts[task].index} * crowded.part_items;
  }
  const u32 end_bin = least(slab.first_bin + slab.bins, finishing.finder.count * finishing.finder.width);

  // A few items of another bucket may come first, and are passed over like any of other bins.
  const u64 *range = buckets.item_ranges + 2 * (slab.first_bin >> buckets.bits);
  const u64 end = least(range[1], buckets.room), start = least(range[0], end);
  if (!is_part && end - start > crowded.most_for_a_block)
    return;
  const u64 first = least(start - start % WFI_ALIGNED_ITEMS + skipped, end);
  const u32 count = is_part ? least(crowded.part_items, end - first) : end - first;
  // Or all that follows from them would stay in registers from round to round.
  const auto items_afresh = [&] {
    const auto again = [](u32 word) -> u64 { return uniform_afresh(Block::wave::lanes(), word); };
    const u64 own_first = again(first >> 32) << 32 | again(first);
    return item_range{own_first, own_first + again(count)};
  };

  WF_NO_UNROLL
  for (u32 bin = slab.first_bin + Block::thread(); finishing.finder.edges && bin < end_bin;
       bin += Block::size)
    check_bounds(finishing, bin);

  held_bins<Block, Rule> held(arguments, slab.first_bin);
  slab.bins = here(slab.bins); // AMD has vector registers to spare, and no scalar ones
  slab.tag = here(slab.tag);
  slab.first_bin = here(slab.first_bin);
  slab_writer writer(slab);
  WF_NO_UNROLL
  while (held.first < end_bin) {
    if (held.add(Source(arguments), items_afresh())) {
      WF_NO_UNROLL
      for (u32 i = Block::thread(); i < held.count && held.first + i < end_bin; i += Block::size)
        if (is_part)
          add_to_slab(held, i, writer);
        else
          finish_bin<FinishingRule>(finishing, sink, held.first + i, held.planes_of(i), held.has_marks(i),
                                    [&](u32 plane) { return held.word(plane, i); });
      held.first += held.count;
    }
    Block::barrier();
  }
}

} // namespace wf::detail
