// Exact sums: how a number is cut into digits, and how a sum of digits is rounded, once. All of it is integer
// arithmetic.
#pragma once
#include "arguments.h"
#include "core/order.hpp"

namespace wf::detail {

template <class Float> struct float_format {
  static constexpr int fraction_bits = detail::fraction_bits<Float>;
  static constexpr int sign_bit = 8 * sizeof(Float) - 1;
  static constexpr int top_exponent = (1 << (sign_bit - fraction_bits)) - 1, bias = top_exponent / 2;
  static constexpr u64 infinity = u64{top_exponent} << fraction_bits;

  static WF_DEVICE Float from(u64 bits) { return bit_cast<Float>(static_cast<bits_of<Float>>(bits)); }
};

// A finite number as low * 2^(16 k) + high * 2^(16 (k + 2)), where digit k is in `plane`. Each piece has
// under 40 bits.
struct pieces {
  u32 plane;
  i64 low, high;
};

template <class T> WF_DEVICE bool is_finite(T x) {
  if constexpr (is_float<T>)
    return static_cast<bits_of<T>>(bit_cast<bits_of<T>>(x) & ~sign_of<T>) < float_format<T>::infinity;
  else
    return true;
}

// Of the planes after the digits, the one that marks such an item.
template <class Float> WF_DEVICE u32 plane_of_non_finite(Float x) {
  return is_nan(x) ? WFI_NANS : x < 0 ? WFI_MINUS_INFINITIES : WFI_PLUS_INFINITIES;
}

// For a narrow sum, in one piece. `raised` is how far its last place is above a denormal's.
WF_DEVICE pieces cut(f32 x) {
  const u32 bits = bit_cast<u32>(x), magnitude = bits & 0x7fffffffU, sign = static_cast<i32>(bits) >> 31 | 1;
  const i32 lowered = static_cast<i32>(magnitude >> 23) - 1;
  const u32 raised = lowered > 0 ? lowered : 0,
            place = raised + (-149 - WFI_NARROW_FIRST_DIGIT * WFI_SUM_DIGIT_BITS);
  const auto mantissa = static_cast<i32>(magnitude - (raised << 23));
  return {place / WFI_SUM_DIGIT_BITS, i64{mantissa} * static_cast<i32>(sign << place % WFI_SUM_DIGIT_BITS),
          0};
}

WF_DEVICE pieces cut(f64 x) {
  const u64 bits = bit_cast<u64>(x);
  const i32 lowered = static_cast<i32>(bits >> 52 & 0x7ff) - 1;
  const u32 raised = lowered > 0 ? lowered : 0,
            place = raised + (-1074 - WFI_WIDE_FIRST_DIGIT * WFI_SUM_DIGIT_BITS);
  const auto magnitude = static_cast<i64>((bits << 1 >> 1) - (u64{raised} << 52));
  const i64 mantissa = bits >> 63 ? -magnitude : magnitude;
  const u32 shift = place % WFI_SUM_DIGIT_BITS;
  return {place / WFI_SUM_DIGIT_BITS, static_cast<u32>(mantissa) << shift, mantissa >> (32 - shift)};
}

template <class Integer> WF_DEVICE pieces cut_integer(Integer x) {
  const choose<is_signed<Integer>, i64, u64> whole = +x;
  return {-WFI_WIDE_FIRST_DIGIT, static_cast<u32>(whole), static_cast<i64>(whole >> 32)};
}

// A signed number of 128 bits, which the runtime compilers do not all have.
struct long_integer {
  u64 low = 0;
  i64 high = 0;

  WF_DEVICE void add(i64 x) {
    low += static_cast<u64>(x);
    high += (x >> 63) + (low < static_cast<u64>(x));
  }
  WF_DEVICE void shift_left(int bits) { // from 1 to 63
    high = static_cast<i64>(static_cast<u64>(high) << bits | low >> (64 - bits));
    low <<= bits;
  }
  WF_DEVICE bool has_over_108_bits() const { return static_cast<u64>((high >> 44) + 1) > 1; }
};

// The float nearest to sum * 2^exponent, with ties to even.
template <class Float> WF_DEVICE Float nearest(long_integer sum, int exponent) {
  using format = float_format<Float>;
  const u64 sign = sum.high < 0;
  u64 low = sign ? -sum.low : sum.low;
  u64 high = sign ? ~static_cast<u64>(sum.high) + (low == 0) : sum.high;
  if ((high | low) == 0)
    return format::from(0);
  if (high == 0) {
    high = low;
    low = 0;
    exponent -= 64;
  }
  // The leading 1 goes to bit 62, and bit 0 stands for all that is below it.
  const int zeros = high >> 32 ? leading_zeros(high >> 32) : 32 + leading_zeros(static_cast<u32>(high));
  const u64 top = high << zeros | low >> 1 >> (63 - zeros);
  const u64 mantissa = top >> 1 | (top & 1) | (low << zeros != 0);
  const int biased = exponent + 127 - zeros + format::bias;
  const int dropped = 62 - format::fraction_bits + (biased < 1 ? 1 - biased : 0);
  u64 bits = 0;
  if (dropped < 64) {
    const u64 under_half = (u64{1} << (dropped - 1)) - 1, is_odd = mantissa >> dropped & 1;
    bits = (static_cast<u64>(biased < 1 ? 0 : biased - 1) << format::fraction_bits) +
           ((mantissa + under_half + is_odd) >> dropped);
  }
  return format::from((bits < format::infinity ? bits : format::infinity) | sign << format::sign_bit);
}

// A digit's word, and what the bin's starting value adds to it. Their sum might overflow.
struct digit_words {
  i64 stored, start;
};

// Rounds the sum of digits `lowest` to `highest`, and takes each once. From the top, digits are taken until
// they make far more bits than a float has. The rest can then only carry into those, and break a tie.
template <class Float, class Take> WF_DEVICE Float round_digits(int lowest, int highest, Take take) {
  long_integer sum;
  int digit = highest + 1;
  while (digit > lowest && !sum.has_over_108_bits()) {
    const digit_words words = take(--digit);
    sum.shift_left(WFI_SUM_DIGIT_BITS);
    sum.add(words.stored);
    sum.add(words.start);
  }
  constexpr i64 digit_mask = (1 << WFI_SUM_DIGIT_BITS) - 1;
  i64 carry = 0, rest = 0;
  for (int below = lowest; below < digit; ++below) {
    const digit_words words = take(below);
    carry += (words.stored & digit_mask) + words.start;
    rest |= carry & digit_mask;
    carry = (carry >> WFI_SUM_DIGIT_BITS) + (words.stored >> WFI_SUM_DIGIT_BITS);
  }
  sum.add(carry);
  sum.shift_left(1);
  sum.add(rest != 0);
  return nearest<Float>(sum, digit * WFI_SUM_DIGIT_BITS - 1);
}

} // namespace wf::detail
