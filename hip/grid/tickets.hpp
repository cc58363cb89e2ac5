// Which tile a block takes, in a kernel whose tiles wait for earlier ones. They are numbered by tickets:
// with its own id for a number, a block could wait for one that has not started.
#pragma once
#include "tagged_slots.hpp"
#include "tile/block.hpp"

namespace wf::detail {

template <class Block>
WF_DEVICE u64 draw_tile(const wfi_launch_span &span, const wfi_tagged_slots &slots, u32 &shared) {
  u64 index = span.first_tile;
  if (span.launch_tiles > 1)
    index += Block::once(shared, [&] { return draw_ticket(slots.counters, span.launch_tiles); });
  return index;
}

// With `prefetch`, a launch may start while the kernel before it ends. Until then, and until its ticket
// comes, a block can only warm the cache: with the tiles of its id, since some block will draw those.
// Tiles further ahead would cost more than they gain.
template <class Block, class... Sources>
WF_DEVICE void start_early(const wfi_launch_span &span, u32 tiles_a_block, const Sources &...sources) {
  if (!span.prefetch)
    return;
  for (u32 turn = 0, ticket = block_index(); turn < tiles_a_block; ++turn, ticket += span.blocks)
    if (Block::thread() == 0 && ticket < span.launch_tiles)
      (sources.prefetch(tile_at<Block>(span.first_tile + ticket, span.n)), ...);
  wait_for_earlier_kernels();
}

// The span as options.device_n leaves it, once earlier kernels have ended. A block whose id is past its
// `launch_tiles` has nothing to do, and draws no ticket. The tiles cover `beyond` places after the last item.
template <u32 TileItems> WF_DEVICE wfi_launch_span span_now(wfi_launch_span span, u32 beyond = 0) {
  if (span.device_n) {
    span.n = up_to(span.n, span.device_n);
    span.tiles = (span.n + beyond + TileItems - 1) / TileItems + (span.n + beyond == 0);
    span.launch_tiles = least(span.launch_tiles, span.tiles - least(span.tiles, span.first_tile));
  }
  return span;
}

} // namespace wf::detail
