// Every offset is checked before any tile trusts it. Offsets that fell would make tiles overlap, and wait for
// totals that never come, so a call ends before its first bad segment.
#pragma once
#include "core/operators.hpp"
#include "grid/report.hpp"
#include "segments_arguments.h"
#include "tile/block.hpp"

namespace wf::detail {

template <class Offset> class offset_check {
public:
  template <class Arguments>
  WF_DEVICE explicit offset_check(const Arguments &arguments)
      : offsets(static_cast<const Offset *>(arguments.segments.offsets)), least(arguments.segments.base) {
    // A negative offset is among the large ones, which a signed type must not reach.
    const u64 largest = static_cast<Offset>(~Offset{0}) >> arguments.segments.is_signed,
              end = up_to(arguments.span.n, arguments.span.device_n) + least;
    most = static_cast<i64>(end - largest) < 0 || sizeof(Offset) == 8 ? end : largest;
  }

  // Whether any of this work-item's share of `count` segments is bad. `visit` sees the good ones' lengths.
  template <class Block, class Visit> WF_DEVICE bool has_bad(u64 from, u32 count, Visit visit) const {
    bool found = false;
    WF_NO_UNROLL
    for (u32 first = Block::thread(); first < count; first += WFI_CHECK_BATCH * Block::size) {
      Offset starts[WFI_CHECK_BATCH] = {}, ends[WFI_CHECK_BATCH] = {};
      WF_UNROLL
      for (u32 i = 0; i < WFI_CHECK_BATCH; ++i) {
        if (offsets && first + i * Block::size < count) {
          starts[i] = offsets[from + first + i * Block::size];
          ends[i] = offsets[from + first + i * Block::size + 1];
        }
      }
      WF_UNROLL
      for (u32 i = 0; i < WFI_CHECK_BATCH; ++i) {
        if (first + i * Block::size < count) {
          const bool bad = offsets && is_bad(starts[i], ends[i]);
          found |= bad;
          if (!bad)
            visit(from + first + i * Block::size, ends[i] - starts[i]);
        }
      }
    }
    return found;
  }

  WF_DEVICE bool is_bad_segment(u64 segment) const {
    return offsets && is_bad(offsets[segment], offsets[segment + 1]);
  }

  // There must be a bad segment at `from` or later.
  WF_DEVICE u64 first_bad(u64 from) const {
    WF_NO_UNROLL
    while (!is_bad_segment(from))
      ++from;
    return from;
  }

  template <class Arguments> WF_DEVICE void tell_of(u64 segment, const Arguments &arguments) const {
    const Offset bad = offsets[segment + !is_outside(offsets[segment])];
    const bool is_signed = arguments.segments.is_signed;
    report(arguments.reporter,
           is_signed && sizeof(Offset) == 4 ? static_cast<u64>(static_cast<i32>(bad)) : bad, is_signed);
  }

private:
  const Offset *offsets; // or null, for rows
  Offset least, most;

  WF_DEVICE bool is_outside(Offset offset) const { return (offset < least) | (offset > most); }
  WF_DEVICE bool is_bad(Offset start, Offset end) const {
    return is_outside(start) | (end < start) | (end > most);
  }
};

template <class Arguments, class Use> WF_DEVICE auto with_offset_check(const Arguments &arguments, Use use) {
  return arguments.segments.is_wide ? use(offset_check<u64>(arguments)) : use(offset_check<u32>(arguments));
}

// As has_bad.
template <class Block, class Arguments, class Visit>
WF_DEVICE bool check_segments(const Arguments &arguments, u64 from, u32 count, Visit visit) {
  return with_offset_check(
      arguments, [&](const auto &check) { return check.template has_bad<Block>(from, count, visit); });
}

// No tile has an empty segment, so it gets its reduction as it is checked.
template <class Sink, class Op, class Arguments>
WF_DEVICE void fill_if_empty(const Arguments &arguments, u64 segment, u64 items) {
  using Out = typename Sink::item;
  if (items == 0)
    Sink::of(arguments).put(segment, convert<Out>(initial_value<Out, Op>(arguments.init)));
}

// How many segments lie before the first bad one, which is at `from` or later.
template <class Arguments> WF_DEVICE u64 good_segments(const Arguments &arguments, u64 from, bool reports) {
  return with_offset_check(arguments, [&](const auto &check) {
    const u64 bad = check.first_bad(from);
    if (reports)
      check.tell_of(bad, arguments);
    return bad;
  });
}

// The earliest block of a first launch that found a bad segment. Under the call's tag, which only rises, the
// word needs no clearing.
template <class Arguments> WF_DEVICE void note_bad_block(const Arguments &arguments, u32 block) {
  raise_to(arguments.bad_block, u64{arguments.slots.tag} << 32 | ~block);
}

template <class Arguments> WF_DEVICE bool has_bad_block(const Arguments &arguments, u32 &block) {
  const u64 word = arguments.bad_block ? load_relaxed(arguments.bad_block) : 0;
  block = ~static_cast<u32>(word);
  return arguments.bad_block && word >> 32 == arguments.slots.tag;
}

} // namespace wf::detail
