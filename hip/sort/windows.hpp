// Which segments a wave or a block sorts. Each belongs to the window in which it starts, and its length says
// who sorts it: the window's wave, if that can hold it; else the block of the window's tile; and a long one,
// of more than a tile, is swept chunk by chunk, each by the block of the tile where that chunk starts.
//
//   tiles     |       0       |       1       |       2       |       3       |
//   windows   |   |   |   |   |   |   |   |   |   |   |   |   |   |   |   |   |
//   segments  [][-][][--------][][-- chunk 0 ----+--- chunk 1 ---+- 2 -][][---]
//              waves   block       long
//
// Only the last segment that starts in a window can outgrow it, so the next window's entry describes it.
#pragma once
#include "items.hpp"

namespace wf::detail {

WF_DEVICE u64 segment_start(const wfi_segment_list &list, u64 segment) {
  if (!list.offsets)
    return segment * list.row_items;
  return (list.is_wide ? static_cast<const u64 *>(list.offsets)[segment]
                       : static_cast<const u32 *>(list.offsets)[segment]) -
         list.base;
}

// Of counts below 2^63; see `least`.
WF_DEVICE bool is_below(u64 a, u64 b) { return static_cast<u32>((a - b) >> 32) >> 31; }

struct chunk : stretch {
  u64 tile;
  u64 place;  // of its first item in its segment
  u64 counts; // which of the long segments' counts are its segment's
  bool has_successor;
};

// A tile has two chunks at most: 0 is the first of its segment, and 1 is a later one. Only one can be whole.
// `count` is 0 where there is none.
template <class Block> WF_DEVICE chunk chunk_of(const wfi_window *windows, u64 n, u64 tile, u32 which) {
  const u64 tile_start = tile * Block::tile_items;
  u64 start = 0, end = n, counts = 0;
  if (windows) {
    const wfi_window window = windows[(tile + 1 - which) * Block::waves];
    start = window.start;
    end = is_below(Block::tile_items, window.end - start) ? window.end : 0;
    counts = window.counts;
  }
  const u64 first = tile_start + start % Block::tile_items;
  const bool is_there = (first != start) == which && is_below(first, end);
  const u32 count = is_there ? least(end - first, Block::tile_items) : 0;
  return {{first, count}, tile, first - start, counts, first + count != end};
}

// Notes pass from a launch to later ones. Under the call's tag they need no clearing.
WF_DEVICE void note(const wfi_tagged_slots &slots, u32 which) {
  store_relaxed(slots.words + which, u64{slots.tag} << 32);
}
WF_DEVICE bool is_noted(const wfi_tagged_slots &slots, u32 which) {
  return slots.words[which] >> 32 == slots.tag;
}

// Whether the windows show that no segment is of this kind.
WF_DEVICE bool lacks(const wfi_sort_arguments &arguments, u32 kind) {
  return arguments.windows && !is_noted(arguments.slots, kind);
}

} // namespace wf::detail
