// A segmented reduction, whose offsets and their number an earlier selection left on the device.
#pragma once
#include "reduce_by_key_arguments.h"
#include "segmented_reduce.hpp"

namespace wf::detail {

// Not a segment_list: one that is returned hides from AMD's compiler that the arguments point to global
// memory.
WF_DEVICE u64 runs_with_room(const wfi_by_key_arguments &arguments) {
  const u64 found = *arguments.edges - 1;
  const u64 room = arguments.runs.segments.count;
  return found < room ? found : room;
}

// A block takes a tile's worth of runs. Keys move as words, so that their type needs no kernel of its own.
template <class Block, class Word> WF_DEVICE void copy_first_keys(const wfi_by_key_arguments &arguments) {
  const segment_list runs(arguments.runs.segments, runs_with_room(arguments));
  const u32 words = arguments.key_bytes / sizeof(Word);
  const u64 first = (arguments.runs.span.first_tile + block_index()) * Block::tile_items;
  WF_NO_UNROLL
  for (u64 run = first + Block::thread(); run < runs.count && run < first + Block::tile_items;
       run += Block::size) {
    const Word *key = static_cast<const Word *>(arguments.keys) + runs.start(run) * words;
    WF_NO_UNROLL
    for (u32 i = 0; i < words; ++i)
      static_cast<Word *>(arguments.keys_out)[run * words + i] = key[i];
  }
}

template <class Block> WF_DEVICE void plan_runs(const wfi_by_key_arguments &arguments) {
  const wfi_launch_span &span = arguments.runs.span;
  start_early<Block>(span, 0);
  const u64 i = (span.first_tile + block_index()) * Block::size + Block::thread();
  if (i <= span.tiles)
    arguments.runs.cuts[i] = cut_before(i, span.tiles, log2_of<Block::tile_items>,
                                        {arguments.runs.segments, runs_with_room(arguments)});
  if (i == 0)
    *arguments.count = *arguments.edges - 1;
}

// A map wants the span, and its values from the end of the arguments.
template <class Source, class Arguments> WF_DEVICE Source source_of(const Arguments &arguments) {
  if constexpr (same<Source, array_source<typename Source::item>>) {
    return Source(arguments.runs);
  } else {
    const struct {
      const wfi_launch_span &span;
      const u64 *values;
    } for_map{arguments.runs.span, arguments.values};
    return Source(for_map);
  }
}

template <class Block, class Source, class Sink, class Op, class Arguments>
WF_DEVICE void reduce_by_key(const Arguments &arguments) {
  if (arguments.runs.phase != WFI_TILES)
    return plan_runs<Block>(arguments);
  const Source source = source_of<Source>(arguments);
  start_early<Block>(arguments.runs.span, 1, source);
  reduce_segments<Block, Source, Sink, Op>(arguments.runs, source);
  const u64 places = reinterpret_cast<u64>(arguments.keys) | reinterpret_cast<u64>(arguments.keys_out);
  if (arguments.keys_out)
    (places | arguments.key_bytes) % sizeof(u32) == 0 ? copy_first_keys<Block, u32>(arguments)
                                                      : copy_first_keys<Block, u8>(arguments);
}

} // namespace wf::detail
