// The first smallest or largest item, and its place: a reduction of (key, place) pairs, in any order.
// The host's `flip` turns the keys so that the wanted item has the largest, whatever the operator and sign.
#pragma once
#include "columns.hpp"
#include "core/order.hpp"
#include "reduce.hpp"

namespace wf::detail {

template <class Value> struct candidate {
  u64 place; // twice the index, and 1 for a negative zero, whose key is +0's
  choose<sizeof(Value) == 8, u64, u32> key;
};

template <class Value> struct op_best {
  using T = candidate<Value>;
  static constexpr bool commutes = true, is_cheap = false, any_order = true, wraps = false;
  static WF_DEVICE T identity() { return {~u64{0}, 0}; }
  WF_DEVICE T operator()(const T &a, const T &b) const {
    const bool keeps = (a.key > b.key) | ((a.key == b.key) & (a.place < b.place));
    return {keeps ? a.place : b.place, keeps ? a.key : b.key};
  }
};

template <class Inner, class Value> struct candidate_source : Inner {
  using Bits = bits_of<Value>;
  using item = candidate<Value>;
  static constexpr bool maps = true;
  Bits flip;

  template <class Arguments>
  WF_DEVICE explicit candidate_source(const Arguments &arguments) : Inner(arguments), flip(arguments.flip) {}

  WF_DEVICE item make(const typename Inner::stored &stored, u64 index) const {
    return candidate_of(convert<Value>(Inner::make(stored, index)), index);
  }

  WF_DEVICE item candidate_of(const Value &value, u64 index) const {
    const bool is_negative_zero = is_float<Value> && bit_cast<Bits>(value) == sign_of<Value>;
    return {2 * index + is_negative_zero,
            static_cast<Bits>(is_nan(value) ? ~Bits{0} : ordered(value) ^ flip)};
  }
};

template <class Inner> struct candidate_sink {
  using Value = typename Inner::item;
  using Bits = bits_of<Value>;
  using item = candidate<Value>;
  static constexpr bool is_array = false;
  Inner values;
  u64 *indices, width, flip;
  wfi_segment_list list;
  bool has_values;
  u32 index_base;

  template <class Arguments> static WF_DEVICE candidate_sink of(const Arguments &arguments) {
    return {Inner::of(arguments),     arguments.indices,  arguments.teams.width,
            arguments.flip,           arguments.segments, !Inner::is_array || arguments.span.out,
            arguments.span.index_base};
  }

  WF_DEVICE void put(u64 index, const item &best) const {
    const bool is_empty = best.place == ~u64{0};
    const segment_list segments(list, list.count);
    if (indices)
      indices[index] =
          is_empty ? best.place : best.place / 2 / width - segments.start(index / width) + index_base;
    if (has_values)
      values.put(index, value_of(best, is_empty));
  }

private:
  WF_DEVICE Value value_of(const item &best, bool is_empty) const {
    const Bits key = best.key ^ flip;
    if constexpr (is_float<Value>) {
      if (is_empty)
        return convert<Value>(flip ? op_min<Value>::identity() : op_max<Value>::identity());
      const Bits bits = key & sign_of<Value> ? key ^ sign_of<Value> : -key;
      const bool was_nan = best.key == static_cast<Bits>(~Bits{0});
      return bit_cast<Value>(static_cast<Bits>(was_nan          ? ~sign_of<Value>
                                               : best.place % 2 ? sign_of<Value>
                                                                : bits));
    } else {
      return static_cast<Value>(is_signed<Value> ? key ^ sign_of<Value> : key);
    }
  }
};

// A work-item's items come in rising places, so it compares them as they are, and makes one candidate.
template <class Block, class Source, class Sink, class Value = typename Sink::item>
WF_DEVICE candidate<Value> best_of_own(const candidate_source<Source, Value> &source, tile tile) {
  using T = accumulator<Value>;
  using Bits = bits_of<T>;
  using io = tile_io<Block, Source, Sink, no_op>;
  Bits flip = source.flip ? sign_of<T> : 0; // turned, the wanted item is the largest
  if constexpr (is_integer<Value>)
    flip = static_cast<T>(static_cast<Value>(source.flip));
  const auto turned = [&](T x) { return bit_cast<T>(static_cast<Bits>(bit_cast<Bits>(x) ^ flip)); };
  int offset = 0;
  const T best = io::with_values(source, tile, turned(op_max<Value>::identity()), nullptr, [&](auto value) {
    T largest = turned(value(0));
    WF_UNROLL
    for (int slot = 1; slot < Block::items; ++slot) {
      const T next = turned(value(slot));
      const bool is_better = !(next <= largest) & !is_nan(largest);
      largest = is_better ? next : largest;
      offset = is_better ? io::held::offset(slot) : offset;
    }
    return turned(largest);
  });
  const u32 place = io::held::start() + offset;
  return pick(place < tile.count, source.candidate_of(convert<Value>(best), tile.first + place),
              op_best<Value>::identity());
}

template <class Block, class Source, class Sink, class Arguments>
WF_DEVICE void arg_reduce(const Arguments &arguments) {
  using Value = typename Sink::item;
  using Op = op_best<Value>;
  const candidate_source<Source, Value> source(arguments);
  reduce_tiles<Block, candidate_sink<Sink>, Op>(arguments, [&](tile tile, auto &wave_totals) {
    return block_reduce<Block>(Block::wave::reduce(best_of_own<Block, Source, Sink>(source, tile), Op{}),
                               Op{}, wave_totals);
  });
}

template <class Block, class Source, class Sink, class Arguments>
WF_DEVICE void column_arg_reduce(const Arguments &arguments) {
  using Value = typename Sink::item;
  using Candidates = candidate_source<Source, Value>;
  start_early<Block>(arguments.span, 0);
  if (arguments.phase == WFI_CHECK)
    check_row_offsets<Block>(arguments);
  else
    reduce_columns<Block, Candidates, candidate_sink<Sink>, op_best<Value>>(arguments, Candidates(arguments));
}

} // namespace wf::detail
