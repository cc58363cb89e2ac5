// The item types, the types in which they accumulate, and the conversions between them.
#pragma once
#include <wavefold/device/wave.hpp>

namespace wf::detail {

using f32 = float;
using f64 = double;
struct f16 {
  u16 bits;
};
struct bf16 {
  u16 bits;
};

template <class T> constexpr bool is_short_float = same<T, f16> || same<T, bf16>;
template <class T> constexpr bool is_float = is_short_float<T> || same<T, f32> || same<T, f64>;
template <class T> constexpr bool is_signed = same<T, i8> || same<T, i16> || same<T, i32> || same<T, i64>;
template <class T>
constexpr bool is_integer = is_signed<T> || same<T, u8> || same<T, u16> || same<T, u32> || same<T, u64>;

// Narrow integers fill a register anyway, and wrap to the same bits on the way out.
template <class T>
using accumulator = choose<is_short_float<T>, f32,
                           choose<(is_integer<T> && sizeof(T) < 4), choose<is_signed<T>, i32, u32>, T>>;

// The nearest float with an odd last bit, unless x is exact. Rounding that again to 16 bits is the
// same as rounding x once.
template <class T> WF_DEVICE f32 round_to_odd(T x) {
  if constexpr (same<T, f32> || sizeof(T) < 4) {
    return static_cast<f32>(x);
  } else if constexpr (same<T, f64>) {
    const f32 nearest = static_cast<f32>(x);
    const bool overshot = x < 0 ? nearest < x : nearest > x;
    return nearest == x ? nearest : bit_cast<f32>((bit_cast<u32>(nearest) - overshot) | 1);
  } else {
    if constexpr (sizeof(T) == 8) {
      const bool fits_a_double = x >> 53 == 0 || (is_signed<T> && x >> 53 == static_cast<T>(-1));
      if (!fits_a_double && (x & 0x7ff) != 0)
        x = (x & ~T{0x7ff}) | 0x800;
    }
    return round_to_odd(static_cast<f64>(x));
  }
}

template <class Float> WF_DEVICE u16 float_to_bfloat(Float x) {
  const u32 bits = bit_cast<u32>(x);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return is_nan ? 0x7fc0 : (bits + 0x7fffU + (bits >> 16 & 1)) >> 16;
}

template <class To, class From> WF_DEVICE To convert(const From &x) {
  if constexpr (same<To, From>)
    return x;
  else if constexpr (same<From, f16>)
    return convert<To>(half_to_float(x.bits));
  else if constexpr (same<From, bf16>)
    return convert<To>(bit_cast<f32>(u32{x.bits} << 16));
  else if constexpr (same<To, f16>)
    return {float_to_half(round_to_odd(x))};
  else if constexpr (same<To, bf16>)
    return {float_to_bfloat(round_to_odd(x))};
  else
    return static_cast<To>(x);
}

} // namespace wf::detail
