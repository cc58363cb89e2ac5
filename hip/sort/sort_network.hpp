// A bitonic network in registers. Each group of `width` neighbouring lanes sorts its own entries.
#pragma once
#include "items.hpp"

namespace wf::detail {

// A network is not stable, so an item that differs from its equals is sorted with its position.
template <class Code> struct placed_code {
  Code code;
  u32 position;

  WF_DEVICE bool operator<(const placed_code &other) const {
    if constexpr (sizeof(Code) < 8)
      return (u64{code} << 32 | position) < (u64{other.code} << 32 | other.position);
    else
      return (code < other.code) | ((code == other.code) & (position < other.position));
  }
};

template <class Wave, int Rows, class Entry> struct sort_network {
  Entry entries[Rows];

  // Afterwards the group's first lane has the first `Rows` entries, and so on.
  WF_DEVICE void sort(u32 width) {
    sort_within<Rows>();
    WF_NO_UNROLL
    for (u32 span = 1; span < width; span *= 2) {
      exchange<Rows - 1>(2 * span - 1, span);
      WF_NO_UNROLL
      for (u32 distance = span / 2; distance > 0; distance /= 2)
        exchange<0>(distance, distance);
      settle<Rows / 2>();
    }
  }

private:
  // Orders each pair of rows whose numbers differ by the bits of `Mask`.
  template <int Mask> WF_DEVICE void order_pairs() {
    WF_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (row < (row ^ Mask)) {
        const Entry low = entries[row], high = entries[row ^ Mask];
        entries[row] = pick(high < low, high, low);
        entries[row ^ Mask] = pick(high < low, low, high);
      }
    }
  }

  template <int Distance> WF_DEVICE void settle() {
    if constexpr (Distance > 0) {
      order_pairs<Distance>();
      settle<Distance / 2>();
    }
  }

  // Two sorted runs merge by a comparison of one with the other's mirror image, and then each half settles.
  template <int Run> WF_DEVICE void sort_within() {
    if constexpr (Run > 1) {
      sort_within<Run / 2>();
      order_pairs<Run - 1>();
      settle<Run / 4>();
    }
  }

  // Likewise across lanes. The lane with the bit `upper` keeps the larger entries.
  template <int RowMask> WF_DEVICE void exchange(u32 lane_mask, u32 upper) {
    const bool keeps_larger = Wave::lane() & upper;
    Entry others[Rows];
    WF_UNROLL
    for (int row = 0; row < Rows; ++row)
      others[row] = Wave::select(entries[row ^ RowMask], Wave::lane() ^ lane_mask);
    WF_UNROLL
    for (int row = 0; row < Rows; ++row)
      entries[row] = pick((others[row] < entries[row]) != keeps_larger, others[row], entries[row]);
  }
};

} // namespace wf::detail
