// Lower and upper bounds. A tile of needles takes its first steps in an even sample of the sorted items, in
// shared memory. If the needles rise, the sample covers only the items between the first and the last of
// them, and is often all of those. The further steps through a large array go by milestones, which a first
// launch has copied side by side, so that they stay in the cache.
#pragma once
#include "bound_arguments.h"
#include "core/order.hpp"
#include "grid/tickets.hpp"
#include "tile/sink.hpp"
#include "tile/source.hpp"

namespace wf::detail {

WF_DEVICE u32 bit_length(u64 x) {
  return x >> 32 ? 64 - leading_zeros(x >> 32) : x ? 32 - leading_zeros(x) : 0;
}

template <class Block, class Source> class tile_search {
  using Item = typename Source::item;
  using order = ordering<Item>;
  using Key = typename order::key;
  using wave = typename Block::wave;
  static constexpr u32 most_levels = wfi_sample_levels(Block::tile_items, sizeof(Key));
  static constexpr u32 most_at_once = Block::size == 1 || sizeof(Key) <= 8 ? 8 : 2;
  static constexpr u32 batch = Block::items < most_at_once ? Block::items : most_at_once;

public:
  // With two block barriers at most.
  WF_DEVICE tile_search(const wfi_bound_arguments &arguments, const Source &source, tile needles)
      : arguments(arguments), source(source), needles(needles),
        high(up_to(arguments.count, arguments.span.device_n)), n(high) {
    const u32 affordable = least(most_levels, bit_length(needles.count));
    if (bit_length(n) > affordable)
      narrow();
    const u32 bits = bit_length(high - low);
    levels = bits < affordable ? bits : affordable;
    step_bits = bits - levels;
    take_sample();
    Block::barrier();
  }

  template <class Sink> WF_DEVICE void search(const Sink &sink) const {
    WF_NO_UNROLL
    for (u32 first = Block::thread(); first < needles.count; first += batch * Block::size) {
      Key keys[batch];
      u64 found[batch];
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        keys[i] = needle(first + i * Block::size < needles.count ? first + i * Block::size : first);
      search_together(keys, found);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i) {
        const u32 place = afresh(first + i * Block::size);
        if (place < needles.count)
          sink.put(needles.first + place, static_cast<typename Sink::item>(settle(place, keys[i], found[i])));
      }
    }
  }

private:
  const wfi_bound_arguments &arguments;
  const Source &source;
  tile needles;
  u64 low = 0, high, n; // the answers lie from `low` to `high`
  bool is_narrowed = false;
  Key first_needle = {}, last_needle = {}; // if so
  u32 levels = 0, step_bits = 0;           // a sample's item stands for 2^step_bits

  WF_DEVICE bool are_indices() const { return !Source::maps && !source.in; }
  WF_DEVICE const Item *sorted() const { return static_cast<const Item *>(arguments.sorted); }
  WF_DEVICE Key key_of(const Item &item) const { return order::of(item, arguments.flip); }
  WF_DEVICE in_pieces<Key> &sample(u32 node) const {
    return static_cast<in_pieces<Key> *>(dynamic_shared_memory())[node];
  }

  WF_DEVICE Key needle(u32 place) const {
    if constexpr (is_integer<Item>)
      if (are_indices())
        return key_of(static_cast<Item>(least(needles.first + place, arguments.last_needle)));
    return key_of(item_at(source, needles.first + place));
  }

  WF_DEVICE bool counts(const Key &item, const Key &needle) const {
    return order::less(item, needle) | (arguments.is_upper && !order::less(needle, item));
  }

  // A few needles stand for all. One that lies outside their range is searched for again, alone.
  WF_DEVICE void narrow() {
    constexpr u32 probes = Block::lanes < 16 ? 16 : Block::lanes;
    WF_SHARED u64 ends[2];
    WF_SHARED bool rises;
    const auto probe = [&](u32 i) { return needle(u64{needles.count - 1} * i / probes); };
    first_needle = probe(0);
    last_needle = probe(probes);
    WF_NO_UNROLL
    for (u32 side = Block::wave_index(); side < 2; side += Block::waves) {
      bool falls = false;
      WF_NO_UNROLL
      for (u32 i = wave::lane(); i < probes; i += Block::lanes)
        falls |= order::less(probe(i + 1), probe(i));
      falls = wave::vote(falls) != 0;
      const u64 end = falls ? side * n : search_by_wave(pick(side == 0, first_needle, last_needle));
      if (wave::lane() == 0)
        ends[side] = end;
      if (Block::thread() == 0)
        rises = !falls;
    }
    Block::barrier();
    is_narrowed = rises;
    high = ends[1];
    low = least(ends[0], high); // unsorted items may give anything
  }

  WF_DEVICE u64 search_by_wave(const Key &key) const {
    u64 start = 0;
    WF_NO_UNROLL
    for (u64 among = n; among > 0;) {
      const u64 part = among / (Block::lanes + 1) + 1, end = (wave::lane() + 1) * part;
      const u64 passed =
          part * count_bits(wave::vote(end <= among && counts(key_of(sorted()[start + end - 1]), key)));
      start += passed;
      among = least(part - 1, among - passed);
    }
    return start;
  }

  WF_DEVICE bool has_milestones(u32 bits) const {
    return arguments.milestones && !is_narrowed && bits >= WFI_MILESTONE_BITS;
  }

  // The item before `end`, a multiple of 2^bits past `low`. The range's last item stands for any beyond it.
  WF_DEVICE Key key_before(u64 end, u32 bits) const {
    const bool is_milestone = has_milestones(bits);
    const Item *items = is_milestone ? static_cast<const Item *>(arguments.milestones) : sorted();
    return key_of(items[(least(end, high) - 1) >> (is_milestone ? WFI_MILESTONE_BITS : 0)]);
  }

  // As a binary heap, so that each level's nodes lie side by side, in different banks.
  WF_DEVICE void take_sample() const {
    const u32 nodes = 1U << levels;
    WF_NO_UNROLL
    for (u32 first = Block::thread() + 1; first < nodes; first += batch * Block::size) {
      Key keys[batch];
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        keys[i] = key_before(low + (u64{first + i * Block::size} << step_bits), step_bits);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (const u32 rank = first + i * Block::size; rank < nodes)
          sample((nodes + rank) >> (32 - leading_zeros(rank & -rank))).set(keys[i]);
    }
  }

  WF_DEVICE void search_together(const Key *keys, u64 *found) const {
    u32 nodes[batch];
    WF_UNROLL
    for (u32 &node : nodes)
      node = 1;
    WF_NO_UNROLL
    for (u32 level = 0; level < levels; ++level) {
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        nodes[i] = 2 * nodes[i] + counts(sample(nodes[i]).get(), keys[i]);
    }
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i)
      found[i] = low + (u64{nodes[i] - (1U << levels)} << step_bits);
    WF_NO_UNROLL
    for (u32 bits = step_bits; bits-- > 0;) {
      Key items[batch];
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        items[i] = key_before(found[i] + (u64{1} << bits), bits);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        found[i] += u64{counts(items[i], keys[i])} << bits;
    }
  }

  WF_DEVICE u64 settle(u32 place, const Key &key, u64 found) const {
    if (are_indices() && needles.first + place > arguments.last_needle)
      return n;
    if (!is_narrowed || !(order::less(key, first_needle) | order::less(last_needle, key)))
      return least(found, high);
    found = 0;
    WF_NO_UNROLL
    for (u64 among = n; among > 0; among /= 2)
      if (counts(key_of(sorted()[found + among / 2]), key))
        found += among - among / 2;
    return found;
  }
};

template <class Block, class Item> WF_DEVICE void set_milestones(const wfi_bound_arguments &arguments) {
  const u64 n = up_to(arguments.count, arguments.span.device_n);
  const u64 i = (arguments.span.first_tile + block_index()) * Block::size + Block::thread();
  if (i << WFI_MILESTONE_BITS < n)
    static_cast<Item *>(arguments.milestones)[i] =
        static_cast<const Item *>(arguments.sorted)[least((i + 1) << WFI_MILESTONE_BITS, n) - 1];
}

template <class Block, class Source, class Sink, class Arguments>
WF_DEVICE void bound(const Arguments &arguments) {
  const wfi_launch_span &span = arguments.span;
  const Source source(arguments);
  start_early<Block>(span, span.in && !arguments.sets_milestones, source);
  if (arguments.sets_milestones)
    return set_milestones<Block, typename Source::item>(arguments);
  const tile_search<Block, Source> own(arguments, source,
                                       tile_at<Block>(span.first_tile + block_index(), span.n));
  own.search(Sink::of(arguments));
}

} // namespace wf::detail
