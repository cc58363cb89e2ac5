// Scans and reductions of the runs that runs.hpp has marked. They are segments whose tiles are cut already.
// A tile lists its runs' starts in shared memory, so no offset ever goes through the device's memory.
#pragma once
#include "reduce_chunks.hpp"
#include "runs_arguments.h"
#include "scan_chunks.hpp"

namespace wf::detail {

template <class Block> struct listed_starts {
  using Place = choose<(Block::tile_items >> 16 > 0), u32, u16>;
  const Place *list;
  u32 first_segment;

  WF_DEVICE u32 operator()(u64 segment) const { return list[static_cast<u32>(segment) - first_segment]; }
  WF_DEVICE void prefetch(u64 /*first*/, u64 /*count*/) const {}
};

// With two block barriers.
template <class Block>
WF_DEVICE chunk_range<listed_starts<Block>> runs_of_tile(const wfi_by_key_arguments &arguments, u64 n,
                                                         u64 tile, tile_cuts &cuts) {
  using Place = typename listed_starts<Block>::Place;
  constexpr u32 words = wfi_mark_words(Block::items), in_word = Block::items / words;
  WF_SHARED wave_values<Block, u32> wave_counts;
  Place *list = reinterpret_cast<Place *>(static_cast<u8 *>(dynamic_shared_memory()) + arguments.list_at);
  const u64 first = tile * Block::tile_items;
  const u32 own = Block::thread() * Block::items;

  for (u32 side = Block::thread(); side < 2; side += Block::size)
    cuts.either[side] = arguments.cuts[tile + side];
  u32 marks[words], count = 0;
  WF_UNROLL
  for (u32 i = 0; i < words; ++i) {
    const u64 place = first + own + i * in_word;
    marks[i] = place < n ? arguments.marks[place / WFI_MARKS_A_WORD] >> place % WFI_MARKS_A_WORD &
                               ~0U >> (32 - in_word)
                         : 0;
    count += count_bits(marks[i]);
  }
  u32 rank;
  count = Block::wave::count(count, rank);
  if (Block::wave::lane() == 0)
    wave_counts[Block::wave_index()] = count;
  if (Block::thread() == 0)
    list[0] = 0;
  Block::barrier();

  rank += tile > 0; // place 0 is for the run that holds the item before the tile
  WF_NO_UNROLL
  for (u32 wave = 0; wave < Block::wave_index(); ++wave)
    rank += wave_counts[wave];
  WF_UNROLL
  for (u32 i = 0; i < words; ++i) {
    WF_NO_UNROLL
    for (u32 rest = marks[i]; rest != 0; rest &= rest - 1)
      list[rank++] = own + i * in_word + 31 - leading_zeros(rest & -rest);
  }
  Block::barrier();
  return {{list, static_cast<u32>(cuts.either[0].segment)}, first, cuts};
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_by_key(const Arguments &arguments) {
  using T = accumulator<typename Sink::item>;
  WF_SHARED tile_cuts cuts;
  const Source source(arguments);
  start_early<Block>(arguments.span, 1, source);
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles || span.n == 0)
    return;
  const u64 index = span.first_tile + block_index();
  reduce_chunks<Block, Sink, Op>(arguments, source, index,
                                 runs_of_tile<Block>(arguments, span.n, index, cuts), cuts,
                                 [&](u64 run, const T &total) {
                                   if (run < arguments.capacity)
                                     put_reduction<Sink, Op>(arguments, run, total);
                                 });
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void scan_by_key(const Arguments &arguments) {
  WF_SHARED tile_cuts cuts;
  WF_SHARED u32 ticket;
  const Source source(arguments);
  start_early<Block>(arguments.span, 1, source);
  const wfi_launch_span span = span_now<Block::tile_items>(arguments.span);
  if (block_index() >= span.launch_tiles || span.n == 0)
    return;
  const u64 index = draw_tile<Block>(span, arguments.slots, ticket);
  scan_chunks<Block, Sink, Op>(arguments, source, index, runs_of_tile<Block>(arguments, span.n, index, cuts),
                               cuts);
}

} // namespace wf::detail
