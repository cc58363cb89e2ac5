// How each operator turns an item into words that atomics can merge, starting from zero. A rule has:
//   how, Word       the atomic, and the bits of a word that matter
//   is_exact        whether its words are the digits of an exact sum, and so must not wrap
//   planes          how many words a bin has, without an exact sum's marks
//   spread          calls put(plane, word) for each word of an item, which for an exact sum is finite
//   identity        the operator's
//   finish          a bin's value from its start and its words, which take(plane) gives once each
// finish.hpp rounds exact sums.
#pragma once
#include "core/operators.hpp"
#include "exact.hpp"

namespace wf::detail {

// `Float` is f32 for a narrow sum, and f64 for a wide one.
template <class Float> struct exact_rule {
  using Word = u64;
  static constexpr merge how = merge::add;
  static constexpr bool is_exact = true;
  static constexpr u32 planes = same<Float, f32> ? WFI_NARROW_DIGITS : WFI_WIDE_DIGITS;

  template <class Item, class Put> static WF_DEVICE void spread(Item item, Put put) {
    pieces parts;
    if constexpr (is_integer<Item> && same<Float, f64>)
      parts = cut_integer(item);
    else
      parts = cut(convert<Float>(item));
    put(parts.plane, parts.low);
    if constexpr (same<Float, f64>)
      put(parts.plane + 2, parts.high);
  }
};

template <class Out, merge How> struct wrapping_rule {
  using T = accumulator<Out>;
  using Word = choose<sizeof(T) == 8, u64, u32>;
  static constexpr merge how = How;
  static constexpr bool is_exact = false;
  static constexpr u32 planes = 1;

  template <class Item> static WF_DEVICE Word word_of(Item item) {
    return bit_cast<Word>(convert<T>(convert<Out>(item)));
  }
};

// With `Inverts`, words are the complements of items, which turns `or` into `and`.
template <class Out, merge How, class Op, bool Inverts = false> struct plain_rule : wrapping_rule<Out, How> {
  using base = wrapping_rule<Out, How>;
  using typename base::T, typename base::Word;
  static constexpr Word flipped = Inverts ? ~Word{0} : 0;

  template <class Item, class Put> static WF_DEVICE void spread(Item item, Put put) {
    put(0, base::word_of(item) ^ flipped);
  }
  static WF_DEVICE Out identity() { return convert<Out>(Op::identity()); }
  template <class Take> static WF_DEVICE Out finish(Out start, Take take) {
    return convert<Out>(Op{}(convert<T>(start), static_cast<T>(take(0) ^ flipped)));
  }
};

template <class Out> using sum_rule = plain_rule<Out, merge::add, op_sum<Out>>;
template <class Out> using and_rule = plain_rule<Out, merge::bit_or, op_and<Out>, true>;
template <class Out> using or_rule = plain_rule<Out, merge::bit_or, op_or<Out>>;
template <class Out> using xor_rule = plain_rule<Out, merge::bit_xor, op_xor<Out>>;

// The better item has the larger word, and a NaN the largest.
template <class Out, bool Least> struct extreme_rule : wrapping_rule<Out, merge::max> {
  using base = wrapping_rule<Out, merge::max>;
  using typename base::T, typename base::Word;
  using Op = choose<Least, op_min<Out>, op_max<Out>>;
  static constexpr Word all = ~Word{0}, sign = is_float<T> || is_signed<T> ? ~(all >> 1) : 0;

  template <class Item, class Put> static WF_DEVICE void spread(Item item, Put put) {
    const Word bits = base::word_of(item), rank = bits ^ (is_float<T> && bits & sign ? all : sign);
    put(0, is_nan(bit_cast<T>(bits)) ? all : Least ? ~rank : rank);
  }
  static WF_DEVICE Out identity() { return convert<Out>(Op::identity()); }
  template <class Take> static WF_DEVICE Out finish(Out start, Take take) {
    const auto word = static_cast<Word>(take(0));
    const Word rank = Least ? ~word : word, bits = rank ^ (is_float<T> && !(rank & sign) ? all : sign);
    return pick(word == 0, start, convert<Out>(Op{}(convert<T>(start), bit_cast<T>(bits))));
  }
};

template <class Out> using min_rule = extreme_rule<Out, true>;
template <class Out> using max_rule = extreme_rule<Out, false>;

// No atomic multiplies, so logarithms are added. Modulo 2^64, every integer is (-1)^s * 2^z * 5^-k. Plane 0
// sums k. Plane 1 sums z, and s in its top bit.
template <class Out> struct product_rule : wrapping_rule<u64, merge::add> {
  static constexpr u32 planes = 2;

  template <class Item, class Put> static WF_DEVICE void spread(Item item, Put put) {
    const auto x = static_cast<u64>(convert<Out>(item));
    const u64 twos = count_bits(~x & (x - 1)), odd = x ? x >> twos : 1, is_negated = odd >> 1 & 1;
    // 5^(2^i) ends in the bits 1, i + 1 zeros and 1, so it clears bit i + 2 and keeps those below.
    u64 left = is_negated ? -odd : odd, logarithm = 0;
    for (u64 bit = 1, power = 5; left != 1; bit *= 2, power *= power)
      if (left >> 2 & bit) {
        left *= power;
        logarithm |= bit;
      }
    put(0, logarithm);
    put(1, twos | is_negated << 63);
  }
  static WF_DEVICE Out identity() { return 1; }
  template <class Take> static WF_DEVICE Out finish(Out start, Take take) {
    const u64 signs_and_twos = take(1), twos = signs_and_twos << 1 >> 1;
    u64 product = twos < 64 ? static_cast<u64>(start) << twos : 0;
    for (u64 exponent = -take(0), power = 5; exponent != 0; exponent /= 2, power *= power)
      product *= exponent & 1 ? power : 1;
    return static_cast<Out>(signs_and_twos >> 63 ? -product : product);
  }
};

} // namespace wf::detail
