// How an item finds its bin. A finder has:
//   key, keys()     the type and the array of what is loaded beside each item; void for nothing
//   items_of        a range of items that holds all of a slab's
//   bin             an item's bin, in 32 or 64 bits; one past all bins leaves it out
//   report_to       tells the host if an index was bad
#pragma once
#include "arguments.h"
#include "core/types.hpp"
#include "grid/report.hpp"

namespace wf::detail {

constexpr u64 no_bin = ~u64{0};

struct item_range {
  u64 first, end;
};

// For values that may be huge, which `least` does not take.
WF_DEVICE u64 no_more_than(u64 value, u64 limit) { return value >> 63 ? limit : least(value, limit); }

// An index or an offset. A negative one becomes huge.
WF_DEVICE u64 widened(u32 index, const wfi_finder &how) {
  return static_cast<u64>(i64{static_cast<i32>(index)}) & (how.is_signed ? no_bin : ~u32{0});
}
WF_DEVICE u64 widened(u64 index, const wfi_finder & /*how*/) { return index; }
WF_DEVICE u64 index_at(const wfi_finder &how, u64 i) {
  return how.is_wide ? static_cast<const u64 *>(how.keys)[i]
                     : widened(static_cast<const u32 *>(how.keys)[i], how);
}

WF_DEVICE u64 live_rows_of_bins(const wfi_finder &how) { return up_to(how.count, how.live_count); }

// The last of 0 to count - 1 that `is_reached`, or 0.
template <class IsReached> WF_DEVICE u64 last_reached(u64 count, IsReached is_reached) {
  u64 first = 0;
  WF_NO_UNROLL
  for (; count > 1; count -= count / 2)
    first += is_reached(first + count / 2) ? count / 2 : 0;
  return first;
}

template <class Key> struct basic_finder {
  using key = Key;
  const wfi_finder &how;

  template <class Arguments>
  WF_DEVICE explicit basic_finder(const Arguments &arguments) : how(arguments.finder) {}
  WF_DEVICE const Key *keys() const { return static_cast<const Key *>(how.keys); }
  WF_DEVICE item_range items_of(const wfi_slab & /*slab*/, u64 n) const {
    return how.item_range ? item_range{how.item_range[0], least(how.item_range[1], n)} : item_range{0, n};
  }
  WF_DEVICE void report_to(const wfi_reporter & /*reporter*/) const {}
};

struct one_bin : basic_finder<void> {
  using basic_finder::basic_finder;
  WF_DEVICE u32 bin(u8 /*key*/, u64 /*index*/) const { return 0; }
};

// An index below the base is a large one, so only the largest need be checked.
template <class Key, class Index> struct checking_finder : basic_finder<Key> {
  using basic_finder<Key>::basic_finder;
  Index largest = 0;

  WF_DEVICE Index noted(Index given) {
    const Index index = given - this->how.base;
    largest = index > largest ? index : largest;
    return index;
  }
  WF_DEVICE void report_to(const wfi_reporter &reporter) const {
    const u64 given = widened(static_cast<Index>(largest + this->how.base), this->how);
    if (given - this->how.base >= this->how.count)
      report(reporter, given, this->how.is_signed);
  }
};

template <class Index> struct by_index : checking_finder<Index, Index> {
  using checking_finder<Index, Index>::checking_finder;
  WF_DEVICE Index bin(Index key, u64 /*index*/) { return this->noted(key); }
};

struct by_index_of_row : checking_finder<void, u64> {
  using checking_finder::checking_finder;
  WF_DEVICE u64 bin(u8 /*key*/, u64 index) {
    const u64 row = index / how.width, to = noted(index_at(how, row));
    return to < how.count ? index + (to - row) * how.width : no_bin;
  }
};

// Offsets that fall or leave the array give some bin, or none. finish.hpp reports them.
struct by_segment : basic_finder<void> {
  using basic_finder::basic_finder;
  u64 first_segment = 0, segments = 0;      // of the slab
  u64 segment = 0, first_row = 0, rows = 0; // the last that was found

  WF_DEVICE u64 start_of(u64 s) const {
    return how.has_offsets ? index_at(how, s) - how.base : s * how.segment_rows;
  }

  WF_DEVICE item_range items_of(const wfi_slab &slab, u64 n) {
    const u64 end_segment = least((slab.first_bin + slab.bins - 1) / how.width + 1, live_rows_of_bins(how));
    first_segment = slab.first_bin / how.width;
    if (first_segment >= end_segment)
      return {0, 0};
    segments = end_segment - first_segment;
    const u64 first = no_more_than(start_of(first_segment), n / how.width) * how.width;
    return {first - first % WFI_ALIGNED_ITEMS,
            no_more_than(start_of(end_segment), n / how.width) * how.width};
  }

  WF_DEVICE u64 bin(u8 /*key*/, u64 index) {
    const u64 row = how.width == 1 ? index : index / how.width;
    if (row - first_row >= rows) {
      segment = !how.has_offsets
                    ? row / how.segment_rows
                    : first_segment +
                          last_reached(segments, [&](u64 s) { return start_of(first_segment + s) <= row; });
      first_row = start_of(segment);
      rows = start_of(segment + 1) - first_row;
    }
    return row - first_row < rows ? index + (segment - row) * how.width : no_bin;
  }
};

// numpy.linspace's edges, to the bit.
WF_DEVICE f64 edge_at(const wfi_finder &how, u64 b) {
  if (how.edges)
    return how.edges[b];
  const auto place = static_cast<f64>(b);
  return (how.step != 0 ? place * how.step : place / static_cast<f64>(how.count) * (how.high - how.low)) +
         how.low;
}

// A multiplication alone would misplace items beside an edge. So it only finds the nearest edge, and the item
// is compared with that.
WF_DEVICE u32 even_bin_of(const wfi_finder &how, f64 x) {
  const f64 rounded = (x - how.low) * how.scale + 0x1p52, edge = (rounded - 0x1p52) * how.step + how.low;
  const u32 bin = static_cast<u32>(bit_cast<u64>(rounded)) - (x < edge),
            last = static_cast<u32>(how.count - 1);
  return x >= how.low && x <= how.high ? (bin < last ? bin : last) : ~u32{0};
}

// Given edges are often nearly even, so it tries a guess first.
struct edge_search {
  const wfi_finder &how;
  f64 first, last, scale;

  WF_DEVICE explicit edge_search(const wfi_finder &how)
      : how(how), first(edge_at(how, 0)), last(how.edges ? how.edges[how.count] : how.high),
        scale(static_cast<f64>(how.count) / (last - first)) {}

  WF_DEVICE u64 bin_of(f64 x) const {
    if (!(x >= first && x <= last))
      return no_bin;
    const f64 place = (x - first) * scale;
    const u64 guess = least(place < 0x1p31 ? static_cast<u32>(place) : 0, how.count - 1);
    if (edge_at(how, guess) <= x && (guess == how.count - 1 || x < edge_at(how, guess + 1)))
      return guess;
    return last_reached(how.count, [&](u64 b) { return edge_at(how, b) <= x; });
  }
};

template <class T> struct by_even_edges : basic_finder<T> {
  using basic_finder<T>::basic_finder;
  WF_DEVICE u32 bin(T key, u64 /*index*/) const { return even_bin_of(this->how, convert<f64>(key)); }
};

template <class T> struct by_any_edges : basic_finder<T> {
  using basic_finder<T>::basic_finder;
  edge_search search{this->how};

  WF_DEVICE u64 bin(T key, u64 /*index*/) const { return search.bin_of(convert<f64>(key)); }
};

} // namespace wf::detail
