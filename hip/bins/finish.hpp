// Turns a slab's bins into results, and leaves its words at zero for the next slab.
#pragma once
#include "finders.hpp"
#include "slab.hpp"
#include "tile/block.hpp"
#include "tile/sink.hpp"

namespace wf::detail {

// One bin's words, each of which is taken once.
struct bin_words {
  const wfi_slab &slab;
  u32 bin;

  WF_DEVICE u64 operator()(u32 plane) const {
    u64 *place = slab.words + (plane * slab.bins + bin);
    const u64 word = *place;
    if (word != 0)
      *place = 0;
    return word;
  }
};

// Stands for either exact_rule, and for a count, which is an exact sum of one digit.
struct rounding_rule {
  static constexpr bool is_exact = true;
};

template <class Out, class Take>
WF_DEVICE Out round_bin(const wfi_finishing_arguments &arguments, plane_range used, bool has_marks, Take take,
                        Out start) {
  const u32 digits = here(arguments.digits);
  const pieces first = cut(is_finite(start) ? convert<f64>(start) : 0.0);
  u32 marks = is_finite(start) ? 0 : 1U << plane_of_non_finite(convert<f64>(start));
  bool was_hit = arguments.slab.marks_hits && take(digits + WFI_WAS_HIT) != 0;
  for (u32 mark = 0; has_marks && mark < WFI_WAS_HIT; ++mark)
    if (take(digits + mark) != 0) {
      marks |= 1U << mark;
      was_hit = true;
    }

  const int first_digit = static_cast<int>(here(arguments.first_digit));
  const int lowest = first_digit + static_cast<int>(used.first);
  const int highest = first_digit + static_cast<int>(used.end) - 1;
  const int own =
      (first.low | first.high) == 0 ? highest - 2 : WFI_WIDE_FIRST_DIGIT + static_cast<int>(first.plane);
  const Out rounded =
      round_digits<Out>(own < lowest ? own : lowest, own + 2 > highest ? own + 2 : highest, [&](int digit) {
        const u64 stored = digit >= lowest && digit <= highest ? take(digit - first_digit) : 0;
        was_hit |= stored != 0;
        return digit_words{static_cast<i64>(stored),
                           (first.low & -i64{digit == own}) | (first.high & -i64{digit == own + 2})};
      });

  using format = float_format<Out>;
  const u64 marked = marks == 1U << WFI_PLUS_INFINITIES ? format::infinity
                     : marks == 1U << WFI_MINUS_INFINITIES
                         ? format::infinity | u64{1} << format::sign_bit
                         : format::infinity | u64{1} << (format::fraction_bits - 1);
  return pick(was_hit, pick(marks != 0, format::from(marked), rounded), start);
}

// Each edge or offset is checked against the next.
WF_DEVICE void check_bounds(const wfi_finishing_arguments &arguments, u64 i) {
  const wfi_finder &how = arguments.finder;
  if (i >= how.count || how.live_count)
    return;
  if (how.edges && !(how.edges[i] <= how.edges[i + 1]))
    report(arguments.reporter, i + 1, false);
  if (!how.has_offsets)
    return;
  const u64 first = index_at(how, i), end = index_at(how, i + 1);
  const u64 rows = up_to(arguments.span.n, arguments.span.device_n);
  const bool starts_outside = first - how.base > rows;
  if (starts_outside || end < first || end - how.base > rows)
    report(arguments.reporter, starts_outside ? first : end, how.is_signed);
}

template <class Rule, class Sink, class Take>
WF_DEVICE void finish_bin(const wfi_finishing_arguments &arguments, const Sink &sink, u64 bin,
                          plane_range used, bool has_marks, Take take) {
  using Out = typename Sink::item;
  // Without `here`, a loop around this keeps all that follows from these in AMD's scalar registers.
  const u32 init[] = {here(arguments.init.bytes[0]), here(arguments.init.bytes[0] >> 32)};
  Out start = from_bytes<Out>(init);
  if (arguments.accumulates)
    start = static_cast<const Out *>(arguments.span.out)[bin];
  if constexpr (Rule::is_exact)
    sink.put(bin, round_bin(arguments, used, has_marks, take, start));
  else
    sink.put(bin, Rule::finish(pick(arguments.accumulates || arguments.init.given, start, Rule::identity()),
                               take));
}

template <class Block, class Sink, class Rule, class Arguments>
WF_DEVICE void finish_bins(const Arguments &arguments) {
  const wfi_crowded_buckets &crowded = arguments.crowded;
  const Sink sink = Sink::of(arguments);
  wfi_slab slab = arguments.slab;
  wait_for_earlier_kernels();
  u32 index = arguments.span.first_tile + block_index();
  if (crowded.buckets) {
    const u32 tiles = (slab.bins - 1) / Block::tile_items + 1, which = index / tiles;
    if (which >= *crowded.count_and_parts >> 32)
      return;
    slab = slab_of(crowded, slab, which);
    index %= tiles;
  }
  const plane_range used = Rule::is_exact && slab.in_use ? planes_in_use(slab) : plane_range{0, 1};
  const bool has_marks =
      Rule::is_exact && slab.in_use && tagged_value(slab.in_use[WFI_HAS_MARKS], slab.tag) != 0;
  const u64 live_bins = live_rows_of_bins(arguments.finder) * arguments.finder.width;
  const tile tile = tile_at<Block>(index, slab.bins);
  WF_NO_UNROLL
  for (u32 i = thread_index(); i < tile.count; i += Block::size) {
    const bin_words words{slab, static_cast<u32>(tile.first + i)};
    if (slab.first_bin + words.bin >= live_bins)
      return;
    check_bounds(arguments, slab.first_bin + words.bin);
    finish_bin<Rule>(arguments, sink, slab.first_bin + words.bin, used, has_marks, words);
  }
}

} // namespace wf::detail
