// Numbers as unsigned keys that have their order: -0 equals +0, and all NaNs are equal, and come last.
#pragma once
#include "types.hpp"

namespace wf::detail {

template <class T>
using bits_of = choose<sizeof(T) == 1, u8, choose<sizeof(T) == 2, u16, choose<sizeof(T) == 4, u32, u64>>>;

template <class T> constexpr bits_of<T> sign_of = bits_of<T>{1} << (8 * sizeof(T) - 1);

template <class Float>
constexpr int fraction_bits = same<Float, f64>   ? 52
                              : same<Float, f32> ? 23
                              : same<Float, f16> ? 10
                                                 : 7;

template <class T> WF_DEVICE bool is_nan(const T &x) {
  if constexpr (is_short_float<T>)
    return (x.bits & 0x7fffU) > 0x7fffU >> fraction_bits<T> << fraction_bits<T>;
  else
    return x != x;
}

template <class T> WF_DEVICE bits_of<T> ordered(const T &x) {
  using Bits = bits_of<T>;
  const Bits bits = bit_cast<Bits>(x);
  if constexpr (is_float<T>) {
    const Bits key = bits & sign_of<T> ? -bits : bits | sign_of<T>;
    return is_nan(x) ? ~Bits{0} : key;
  } else {
    return is_signed<T> ? bits ^ sign_of<T> : bits;
  }
}

// How items compare, for kernels that also take users' types: user/comparisons.hpp has those.
template <class T> struct ordering {
  using key = bits_of<T>;
  static WF_DEVICE key of(const T &item, u64 flip) { return ordered(item) ^ flip; }
  static WF_DEVICE bool less(key a, key b) { return a < b; }
};

// As C's ==, so no NaN equals anything. It judges its items' bits as `Shown`.
template <class Shown> struct equality {
  template <class Item> static WF_DEVICE bool holds(const Item &a, const Item &b) {
    return convert<accumulator<Shown>>(bit_cast<Shown>(a)) == convert<accumulator<Shown>>(bit_cast<Shown>(b));
  }
};

} // namespace wf::detail
