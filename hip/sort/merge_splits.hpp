// Where a merge is cut: how many of its first `count` items come from the first run. That is the first i
// for which b[count - 1 - i] comes before a[i].
#pragma once
#include "items.hpp"

namespace wf::detail {

// For runs in shared memory.
template <class T, class Less>
WF_DEVICE u32 split(const T *a, u32 a_count, const T *b, u32 b_count, u32 count, const Less &less) {
  u32 low = count > b_count ? count - b_count : 0, high = count < a_count ? count : a_count;
  while (low < high) {
    const u32 middle = (low + high) / 2;
    if (less(b[count - 1 - middle], a[middle]))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// The two runs whose merge holds a tile.
template <class T> struct run_pair {
  const T *a, *b;
  u64 start, a_count, b_count;
  u64 a_readable, b_readable; // in a sort, later runs follow these

  WF_DEVICE run_pair(const wfi_merge_arguments &arguments, u64 n, u64 tile, u64 tile_items)
      : a(static_cast<const T *>(arguments.a.keys)), b(static_cast<const T *>(arguments.b.keys)), start(0),
        a_count(arguments.a_n), b_count(n - arguments.a_n), a_readable(a_count), b_readable(b_count) {
    if (const u64 run = arguments.run_tiles * tile_items) {
      start = (tile & -(2 * arguments.run_tiles)) * tile_items;
      a_readable = n - start;
      a_count = least(run, a_readable);
      b_readable = a_readable - a_count;
      b_count = least(run, b_readable);
      a += start;
      b = a + a_count;
    }
  }

  // Where it can, it probes a whole number of tiles into each run. All the searches share those few places,
  // which so stay in the cache.
  template <class Block, class Less> WF_DEVICE u64 split_alone(u64 count, const Less &less) const {
    u64 low = count - least(count, b_count), places = least(count, a_count) - low;
    while (places > 0) {
      const u64 half = places / 2, past_tile = (low + half) % Block::tile_items;
      const u64 reach = past_tile <= half ? half - past_tile : half;
      const bool passes = is_merged(low + reach, count, less);
      low += passes ? reach + 1 : 0;
      places = passes ? places - reach - 1 : reach;
    }
    return low;
  }

  // Each lane probes a place, so there are few steps to wait for.
  template <class Block, class Less> WF_DEVICE u64 split_by_wave(u64 count, const Less &less) const {
    u64 low = count - least(count, b_count), places = least(count, a_count) - low;
    WF_NO_UNROLL
    while (places > 0) {
      const u64 step = places / (Block::lanes + 1) + 1, reach = (Block::wave::lane() + 1) * step;
      const u64 passed =
          step * count_bits(Block::wave::vote(reach <= places && is_merged(low + reach - 1, count, less)));
      low += passed;
      places = least(places - passed, step - 1);
    }
    return low;
  }

private:
  // Whether a[i] is among the first `count`.
  template <class Less> WF_DEVICE bool is_merged(u64 i, u64 count, const Less &less) const {
    return !less(b[count - 1 - i], a[i]);
  }
};

} // namespace wf::detail
