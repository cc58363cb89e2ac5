// A block's cache of a slab's words, in shared memory, so that items of one bin do not queue in device
// memory.
//
// Where all the words fit, each has a slot, or a slot for each of several lanes. Otherwise a slot goes to the
// first word that asks for it, for the life of the block, and other words go straight to the slab. A word
// that many items share is almost sure to be first.
#pragma once
#include "shared_words.hpp"
#include "slab.hpp"

namespace wf::detail {

class bin_cache {
public:
  // Every work-item of the block calls this, and `flush`.
  template <class Rule>
  static WF_DEVICE bin_cache open(const wfi_slab &slab, const wfi_cache_shape &shape, u32 block_size) {
    const bin_cache cache(slab, shape, block_size);
    cache.clear(shape.slots * (shared_words<Rule>::cells_a_slot + shape.has_tags));
    return cache;
  }

  // For a cache without tags, with no branch. `bin` counts from the slab's first. One past its last has slots
  // too, which are never flushed.
  template <class Rule, class Item> WF_DEVICE void add_ordinary(u32 bin, Item item) {
    Rule::spread(item, [&](u32 plane, u64 word) {
      words<Rule>().merge_into(plane * plane_slots + ((bin << shape.copy_bits) + copy), word);
    });
  }

  template <class Rule, class Item> static WF_DEVICE bool is_ordinary(Item item) {
    return !Rule::is_exact || is_finite(item);
  }

  // For any item of one of the slab's bins.
  template <class Rule, class Item> WF_DEVICE void add(u32 bin, Item item, bool may_cache = true) {
    if constexpr (Rule::is_exact && is_float<Item>)
      if (!is_finite(item))
        return writer.mark(Rule::planes + plane_of_non_finite(convert<accumulator<Item>>(item)), bin);
    if (!shape.has_tags && may_cache)
      return add_ordinary<Rule>(bin, item);
    Rule::spread(item, [&](u32 plane, u64 word) {
      if (word == 0 && !writer.slab.marks_hits)
        return;
      const u32 place = plane * (writer.slab.bins + 1) + bin;
      const u32 slot = (place + (place >> 12) * 1657) & (shape.slots - 1); // parts rows of 2^k words
      if (may_cache && claim(tags<Rule>() + slot, tag_of(place)))
        words<Rule>().merge_into(slot, word);
      else
        writer.put<Rule>(plane, bin, word);
    });
  }

  template <class Rule> WF_DEVICE void flush() {
    barrier();
    const u32 copies = 1U << shape.copy_bits;
    for (u32 i = thread_index(); i < shape.slots >> shape.copy_bits; i += block_size) {
      u64 word = 0;
      for (u32 turn = 0; turn < copies; ++turn) // neighbours start in different banks
        word = merged<Rule::how>(word, words<Rule>()[i * copies + ((i + turn) & (copies - 1))]);
      const u32 tag = shape.has_tags ? tags<Rule>()[i] : word != 0 ? tag_of(i) : 0;
      if (tag == 0)
        continue;
      const u32 plane = place_of(tag) / (writer.slab.bins + 1), bin = place_of(tag) % (writer.slab.bins + 1);
      if (bin < writer.slab.bins)
        writer.put<Rule>(plane, bin, word);
    }
  }

private:
  slab_writer writer;
  const wfi_cache_shape &shape;
  u32 *cells;
  u32 block_size, plane_slots, copy;

  WF_DEVICE bin_cache(const wfi_slab &slab, const wfi_cache_shape &shape, u32 block_size)
      : writer(slab), shape(shape), cells(static_cast<u32 *>(dynamic_shared_memory())),
        block_size(block_size), plane_slots((slab.bins + 1) << shape.copy_bits),
        copy(thread_index() & ((1U << shape.copy_bits) - 1)) {}

  WF_DEVICE void barrier() const {
    if (block_size > 1)
      block_barrier();
  }

  WF_DEVICE void clear(u32 cell_count) const {
    for (u32 i = thread_index(); i < cell_count; i += block_size)
      cells[i] = 0;
    barrier();
  }

  // A tag is 0 while its slot is free, and 1 while its first claimant is about to write it.
  static WF_DEVICE u32 tag_of(u32 place) { return 2 * place + 3; }
  static WF_DEVICE u32 place_of(u32 tag) { return tag / 2 - 1; }
  template <class Rule> WF_DEVICE shared_words<Rule> words() const { return {cells, shape.slots}; }
  template <class Rule> WF_DEVICE u32 *tags() const { return words<Rule>().end(); }
  static WF_DEVICE bool claim(u32 *tag, u32 own) {
    if (*tag == 0 && fetch_merge_in_block<merge::bit_or>(tag, 1U) == 0)
      fetch_merge_in_block<merge::bit_or>(tag, own);
    return *tag == own;
  }
};

} // namespace wf::detail
