// The reduction of segments that are few, or long on average. A wave or a block owns each, and goes straight
// from its two offsets to its items, with no search and no staging.
//
// A much longer segment would hold its owner up. Other blocks take its chunks, as segment_plan.hpp shares
// them out among tiles. Most of those blocks find nothing to do.
#pragma once
#include "grid/gather_totals.hpp"
#include "segments.hpp"
#include "tile/tile_io.hpp"

namespace wf::detail {

struct segment_chunk {
  u64 segment, first_item, index, chunks; // `chunks` is 0 if there is nothing to do
  u32 items;
};

// A wave as a block of its own.
template <class Block, class Source>
constexpr wfi_wave_load wave_load = wfi_load_by_wave(Block::items, sizeof(typename Source::stored),
                                                     Source::maps);
template <class Block, class Source>
using lone_wave =
    block<Block::lanes, wave_load<Block, Source>.items, Block::lanes,
          wave_load<Block, Source>.transposes ? method::warp_transpose : method::vectorize, method::direct>;

// By one wave `alone`, or by the block's in turn. The first of their work-items gets it. A chunk has at most
// a load for each of them.
template <class Block, class Sink, class Op, class Source>
WF_DEVICE auto chunk_total(const Source &source, const segment_chunk &chunk, bool alone) {
  using T = accumulator<typename Sink::item>;
  using Wave = lone_wave<Block, Source>;
  using io = tile_io<Wave, Source, Sink, Op>;
  constexpr u32 buffer_bytes = Wave::load == method::warp_transpose ? io::buffer_bytes : 0;
  u8 *memory = static_cast<u8 *>(dynamic_shared_memory());
  const u32 wave = Block::wave_index(), loads = (chunk.items + Wave::tile_items - 1) / Wave::tile_items;
  auto *totals = reinterpret_cast<in_pieces<T> *>(memory + Block::waves * buffer_bytes) +
                 (alone ? wave * Block::lanes : 0);

  const u32 step = here(alone ? 1 : Block::waves);
  T total = Op::identity();
  WF_NO_UNROLL
  for (u32 load = alone ? 0 : wave; load < loads; load += step) {
    const u32 done = load * Wave::tile_items, left = chunk.items - done;
    const tile part{chunk.first_item + done, left < Wave::tile_items ? left : Wave::tile_items};
    total = io::with_values(source, part, Op::identity(), memory + wave * buffer_bytes,
                            [](auto value) { return wave_total<Wave, typename io::held>(value, Op{}); });
    if (Wave::thread() == 0)
      totals[load].set(total);
    Wave::barrier();
  }
  const bool is_shared = here(step) > 1; // `alone` would hold scalar registers through the loop
  if (is_shared)
    Block::barrier();
  if (loads <= 1 || (is_shared && wave > 0))
    return total;

  T run[Block::waves];
  WF_UNROLL
  for (u32 i = 0; i < Block::waves; ++i) {
    const u32 load = Wave::thread() * Block::waves + i;
    run[i] = load < loads ? totals[load].get() : Op::identity();
  }
  return Wave::wave::reduce(reduce_pairwise<Block::waves>(run, Op{}), Op{});
}

// What the owner of a segment has to do. One that is bad or long, it leaves to the tiles.
template <class Block>
WF_DEVICE segment_chunk own_segment(const wfi_segmented_arguments &arguments, u64 segment, bool speaks) {
  if (segment >= arguments.segments.count)
    return {};
  const segment_list segments(arguments.segments, arguments.segments.count);
  const u64 first = segments.start(segment), items = segments.start(segment + 1) - first;
  const bool is_bad =
      with_offset_check(arguments, [&](const auto &check) { return check.is_bad_segment(segment); });
  if (!is_bad && items >> 32 == 0 && static_cast<u32>(items) <= arguments.whole.owned_items)
    return {segment, first, 0, 1, static_cast<u32>(items)};
  if (speaks && arguments.bad_block) {
    if (is_bad)
      note_bad_block(arguments, segment / wfi_checked_by_a_block(Block::size));
    store_relaxed(arguments.whole.wants_tiles, arguments.slots.tag);
  }
  return {};
}

// False if it is clear that owners have done all. The same for the whole block.
template <class Block>
WF_DEVICE bool may_need_tiles(const wfi_segmented_arguments &arguments, tile_cuts &cuts) {
  WF_SHARED bool has_long;
  if (arguments.whole.wants_tiles)
    return load_relaxed(arguments.whole.wants_tiles) == arguments.slots.tag;
  if (!arguments.segments.offsets)
    return true;
  if (Block::thread() == 0)
    has_long = false;
  check_every_offset<Block>(arguments, cuts, [&](u64 /*segment*/, u64 items) {
    if (items > arguments.whole.owned_items)
      has_long = true;
  });
  return has_long || cuts.has_bad_offset;
}

// The chunk that starts in a tile and continues a long segment. The second takes the first along, so that no
// tile has two segments.
WF_DEVICE segment_chunk chunk_at(const wfi_segmented_arguments &arguments, const wfi_cut &cut) {
  const u32 bits = arguments.whole.tile_bits;
  if (cut.chunks >> 32 == 0 && static_cast<u32>(cut.chunks) <= arguments.whole.owned_items >> bits)
    return {};
  const segment_list segments(arguments.segments, arguments.segments.count);
  const u32 own = cut.chunk + 1 == cut.chunks ? segments.start(cut.segment + 1) - cut.item : 1U << bits;
  const u32 before = u32{cut.chunk == 1} << bits;
  return {cut.segment, cut.item - before, cut.chunk, cut.chunks, before + own};
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_whole_segments(const Arguments &arguments, const Source &source) {
  using Out = typename Sink::item;
  using T = accumulator<Out>;
  WF_SHARED tile_cuts cuts;
  WF_SHARED gathering<Block, T> gathered;
  const wfi_launch_span &span = arguments.span;
  const u64 index = span.first_tile + block_index(), tile = index - arguments.whole.owning_blocks;
  const bool is_owner = static_cast<i64>(tile) < 0, alone = is_owner && arguments.whole.by_waves;
  const u32 rank = alone ? Block::wave::lane() : Block::thread();
  segment_chunk chunk;
  if (is_owner) {
    chunk =
        own_segment<Block>(arguments, alone ? index * Block::waves + Block::wave_index() : index, rank == 0);
  } else {
    if (!may_need_tiles<Block>(arguments, cuts))
      return;
    find_cuts<Block>(arguments, tile, arguments.whole.tile_bits, cuts);
    chunk = chunk_at(arguments, cuts.either[0]);
  }
  if (chunk.chunks == 0)
    return;

  T total = chunk_total<Block, Sink, Op>(source, chunk, alone);
  const tree_among_others tree{tile - chunk.index, span.tiles};
  if (gather_totals<Block, Op>(arguments.slots, tree, chunk.index, chunk.chunks, total, gathered, true) &&
      afresh(rank) == 0) {
    const T init = initial_value<Out, Op>(arguments.init);
    Sink::of(arguments).put(chunk.segment, convert<Out>(pick(chunk.items == 0, init, Op{}(init, total))));
  }
}

} // namespace wf::detail
