// The first launches of a segmented sort: one checks the offsets, and one describes the windows. The sort
// ends before its first bad segment.
#pragma once
#include "primitives/segment_check.hpp"
#include "windows.hpp"

namespace wf::detail {

template <class Block> WF_DEVICE void find_windows(const wfi_window_arguments &arguments) {
  constexpr u32 checked = wfi_checked_by_a_block(Block::size);
  const wfi_segment_list &list = arguments.segments;
  const u64 block = arguments.span.first_tile + block_index();
  wait_for_earlier_kernels();
  if (!arguments.windows) {
    if (check_segments<Block>(arguments, block * checked, least(list.count - block * checked, checked),
                              [](u64, u64) {}))
      note_bad_block(arguments, block);
    return;
  }

  const u64 window = block * Block::size + Block::thread();
  if (window >= arguments.window_count)
    return;
  u32 bad_block = 0;
  const bool has_bad = has_bad_block(arguments, bad_block);
  u64 low = 0, high = has_bad ? good_segments(arguments, u64{bad_block} * checked, window == 0) : list.count;
  while (low < high) {
    const u64 middle = (low + high) / 2;
    if (segment_start(list, middle) < window * arguments.window_items)
      low = middle + 1;
    else
      high = middle;
  }
  const u64 start = low ? segment_start(list, low - 1) : 0, end = low ? segment_start(list, low) : 0;
  if (end - start > arguments.window_items &&
      start + arguments.window_items >= window * arguments.window_items)
    note(arguments.slots, end - start > arguments.tile_items ? WFI_ANY_LONG : WFI_ANY_FOR_A_BLOCK);
  // A tile has the start of one long segment at most. Either numbering would do, and the shorter is taken.
  arguments.windows[window] = {
      low, start, end, is_below(list.count, arguments.span.tiles) ? low - 1 : start / arguments.tile_items};
}

} // namespace wf::detail
