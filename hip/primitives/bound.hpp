// Lower and upper bounds. A tile of needles takes its first steps in an even sample of the sorted items, in
// shared memory. If the needles rise, the sample covers only the items between the first and the last of
// them, and is often all of those. Otherwise the further steps through a large array go down a tree of
// milestones, which a first launch has copied. A step there reads one sector of the cache, where halving
// would read three.
#pragma once
#include "grid/tickets.hpp"
#include "haystack.hpp"
#include "tile/sink.hpp"
#include "tile/source.hpp"

namespace wf::detail {

// Places count from `low`, in 32 bits. A needle that this cannot answer is searched for again, alone.
template <class Block, class Source> class tile_search {
  using Item = typename Source::item;
  using order = ordering<Item>;
  using Key = typename order::key;
  using wave = typename Block::wave;
  static constexpr bool is_number = is_integer<Key>, has_tree = is_number && sizeof(Key) >= 4;
  static constexpr u32 most_levels = wfi_sample_levels(Block::tile_items, sizeof(Key));
  static constexpr u32 most_at_once = sizeof(Key) <= 4 && Block::lanes < 64 ? 8 : sizeof(Key) <= 8 ? 4 : 1;
  static constexpr u32 batch = Block::items < most_at_once ? Block::items : most_at_once;

public:
  // With two block barriers at most.
  WF_DEVICE tile_search(const wfi_bound_arguments &arguments, const Source &source, tile needles)
      : arguments(arguments), source(source), sorted{arguments}, needles(needles) {
    const u32 affordable = least(most_levels, bit_length(needles.count));
    u64 high = sorted.n;
    if (bit_length(sorted.n) > affordable / 2 + 2)
      narrow(high);
    // With no branch: given `||` and `&&`, LLVM 22 leaves `length` at 0 wherever the needles are indices.
    const u64 past_last = (arguments.last_needle - (needles.first + needles.count - 1)) >> 63;
    is_beyond = ((high - low) >> 31 | (past_last & u64{are_indices()})) != 0;
    length = is_beyond ? 0 : high - low;
    goes_by_tree = has_tree && arguments.milestones && !is_narrowed && length >> (affordable + 2) > 0 &&
                   length >> WFI_LEAF_BITS > 0;

    const u32 bits = bit_length(length - goes_by_tree); // a leaf also counts its last item
    step_bits = goes_by_tree ? WFI_LEAF_BITS : 0;
    while (step_bits + affordable < bits)
      step_bits += goes_by_tree ? WFI_NODE_BITS : 1;
    levels = bits > step_bits ? bits - step_bits : 0;
    take_sample();
    Block::barrier();
  }

  template <class Sink> WF_DEVICE void search(const Sink &sink) const {
    using Index = typename Sink::item;
    WF_NO_UNROLL
    for (u32 first = Block::thread(); first < needles.count; first += batch * Block::size) {
      const Sink own = sink.from(needles.first + first);
      const u32 left = needles.count - first;
      Key keys[batch];
      u32 found[batch], unsure = 0;
      if (left > (batch - 1) * Block::size)
        load_needles(first, keys, [](u32) { return true; });
      else
        load_needles(first, keys, [&](u32 offset) { return offset < left; });
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        unsure = here(unsure | u32{!aim(keys[i])} << i);
      search_batch(keys, found);
      const u32 answered =
          ~unsure & (left > batch * Block::size ? ~0U : (2U << (left - 1) / Block::size) - 1);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (afresh(answered) >> i & 1)
          own.put(i * Block::size,
                  static_cast<Index>(low + index_base() + (found[i] < length ? found[i] : length)));
      WF_NO_UNROLL
      for (u32 offset = 0; unsure != 0 && offset < left; unsure /= 2, offset += Block::size)
        if (unsure % 2)
          own.put(offset, static_cast<Index>(search_alone(first + offset) + index_base()));
    }
  }

private:
  const wfi_bound_arguments &arguments;
  const Source &source;
  const haystack<Item> sorted;
  tile needles;
  u64 low = 0;
  u32 length = 0;                // the answers lie from `low` to `low` + `length`
  u32 levels = 0, step_bits = 0; // a sample's item stands for 2^step_bits
  bool is_narrowed = false, is_beyond = false, goes_by_tree = false;
  Key first_needle = {}, last_needle = {}; // if it is narrowed

  WF_DEVICE u32 index_base() const { return arguments.span.index_base; }
  WF_DEVICE bool are_indices() const { return !Source::maps && !source.in; }
  WF_DEVICE in_pieces<Key> &sample_at(u32 byte) const {
    return *reinterpret_cast<in_pieces<Key> *>(static_cast<u8 *>(dynamic_shared_memory()) + byte);
  }

  WF_DEVICE Key needle(u64 index) const {
    if constexpr (is_integer<Item>)
      if (are_indices())
        return sorted.key_of(static_cast<Item>(index + index_base()));
    return sorted.key_of(item_at(source, index));
  }

  template <class IsInside> WF_DEVICE void load_needles(u32 first, Key *keys, IsInside is_inside) const {
    const auto load = [&] {
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        keys[i] = needle(needles.first + first + (is_inside(i * Block::size) ? i * Block::size : 0));
    };
    are_indices() ? load() : load(); // so that no branch stands between the loads
  }

  WF_DEVICE u64 search_alone(u32 place) const {
    const u64 index = needles.first + place;
    return are_indices() && index > arguments.last_needle ? sorted.n : sorted.search(needle(index));
  }

  // Makes a number's key the least that does not count. False if the tile's search cannot answer it.
  WF_DEVICE bool aim(Key &key) const {
    bool is_sure =
        !is_beyond & !(is_narrowed & (order::less(key, first_needle) | order::less(last_needle, key)));
    if constexpr (is_number) {
      const Key given = key;
      key += arguments.is_upper;
      is_sure &= key >= given;
    }
    return is_sure;
  }

  WF_DEVICE bool counts(const Key &item, const Key &aimed) const {
    return !is_number && arguments.is_upper ? !order::less(aimed, item) : order::less(item, aimed);
  }

  // A few needles stand for all.
  WF_DEVICE void narrow(u64 &high) {
    constexpr u32 probes = Block::lanes < 16 ? 16 : Block::lanes;
    WF_SHARED u64 ends[2];
    WF_SHARED bool rises;
    const auto probe = [&](u32 i) { return needle(needles.first + u64{needles.count - 1} * i / probes); };
    first_needle = probe(0);
    last_needle = probe(probes);
    WF_NO_UNROLL
    for (u32 side = Block::wave_index(); side < 2; side += Block::waves) {
      bool falls = false;
      WF_NO_UNROLL
      for (u32 i = wave::lane(); i < probes; i += Block::lanes)
        falls |= order::less(probe(i + 1), probe(i));
      falls = wave::vote(falls) != 0;
      const u64 end = falls
                          ? side * sorted.n
                          : sorted.template search_together<wave>(pick(side == 0, first_needle, last_needle));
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

  // The item before a place. The range's last stands for any beyond it.
  WF_DEVICE Key key_before(const Item *items, u32 end, u32 count) const {
    return sorted.key_of(items[(end < count ? end : count) - 1]);
  }

  // As a binary heap, so that each level's nodes lie side by side, in different banks.
  WF_DEVICE void take_sample() const {
    const Item *items =
        goes_by_tree ? sorted.milestones((step_bits - WFI_LEAF_BITS) / WFI_NODE_BITS) : sorted.items() + low;
    const u32 nodes = 1U << levels, shift = goes_by_tree ? 0 : step_bits;
    const u32 count = goes_by_tree ? ((length - 1) >> step_bits) + 1 : length;
    WF_NO_UNROLL
    for (u32 first = Block::thread() + 1; first < nodes; first += batch * Block::size) {
      Key keys[batch];
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        keys[i] = key_before(
            items, (first + i * Block::size < nodes ? first + i * Block::size : first) << shift, count);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        if (const u32 rank = first + i * Block::size; rank < nodes)
          sample_at(((nodes + rank) >> bit_length(rank & -rank)) * sizeof(Key)).set(keys[i]);
    }
  }

  WF_DEVICE void search_batch(const Key *keys, u32 *found) const {
    // In bytes, which saves each step an instruction.
    constexpr u32 bytes = sizeof(Key);
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i)
      found[i] = bytes;
    WF_NO_UNROLL
    for (u32 level = 0; level < levels; ++level) {
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        found[i] = 2 * found[i] + (counts(sample_at(found[i]).get(), keys[i]) ? bytes : 0);
    }
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i)
      found[i] = (found[i] / bytes - (1U << levels)) << step_bits;
    if constexpr (has_tree)
      if (goes_by_tree)
        return descend(keys, found);
    WF_NO_UNROLL
    for (u32 step = 1U << step_bits; (step /= 2) > 0;) {
      Key items[batch];
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        items[i] = key_before(sorted.items() + low, found[i] + step, length);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        found[i] += counts(items[i], keys[i]) ? step : 0;
    }
  }

  // How many of N aligned items count.
  template <int N> WF_DEVICE u32 count_among(const Item *items, const Key &aimed) const {
    constexpr int in_pack = 16 / sizeof(Item);
    u32 count = 0;
    WF_UNROLL
    for (int first = 0; first < N; first += in_pack) {
      Item some[in_pack];
      pack<Item, in_pack>::split(load_cached(reinterpret_cast<const four_words *>(items + first)), some);
      WF_UNROLL
      for (const Item &item : some)
        count = here(count + counts(sorted.key_of(item), aimed)); // LLVM 22 crashes if it pairs these up
    }
    return count;
  }

  WF_DEVICE void descend(const Key *keys, u32 *found) const {
    constexpr u32 leaf = 1 << WFI_LEAF_BITS;
    const auto inside = [&](u32 place, u32 bits) {
      return (place < length ? place : length - 1) >> bits << bits;
    };
    WF_NO_UNROLL
    for (u32 level = (step_bits - WFI_LEAF_BITS) / WFI_NODE_BITS; level-- > 0;) {
      const Item *nodes = sorted.milestones(level);
      const u32 bits = WFI_LEAF_BITS + level * WFI_NODE_BITS;
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i) {
        found[i] = inside(found[i], bits + WFI_NODE_BITS);
        found[i] += count_among<1 << WFI_NODE_BITS>(nodes + (found[i] >> bits), keys[i]) << bits;
      }
    }
    // A short last leaf gives way to the one before it, and then its items are taken one by one.
    const u32 in_leaves = length / leaf * leaf;
    WF_UNROLL
    for (u32 i = 0; i < batch; ++i) {
      found[i] = found[i] < in_leaves ? found[i] : in_leaves - leaf;
      found[i] += count_among<leaf>(sorted.items() + found[i], keys[i]);
    }
    WF_NO_UNROLL
    for (u32 place = in_leaves; place < length; ++place) {
      const Key item = sorted.key_of(sorted.items()[place]);
      WF_UNROLL
      for (u32 i = 0; i < batch; ++i)
        found[i] += counts(item, keys[i]);
    }
  }
};

template <class Block, class Source, class Sink, class Arguments>
WF_DEVICE void bound(const Arguments &arguments) {
  const wfi_launch_span &span = arguments.span;
  const u64 index = span.first_tile + block_index();
  const Source source(arguments);
  start_early<Block>(span, span.in && !arguments.sets_milestones, source);
  if (arguments.sets_milestones)
    return haystack<typename Source::item>{arguments}.set_milestone(index * Block::size + Block::thread());
  tile_search<Block, Source>(arguments, source, tile_at<Block>(index, span.n)).search(Sink::of(arguments));
}

} // namespace wf::detail
