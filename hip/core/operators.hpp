// The built-in operators, on items of type Out. Besides the operation, each says:
//   identity()   a value that leaves every other's bits as they are; it pads tiles
//   commutes     whether its operands may swap
//   is_cheap     whether a lane had better combine with the identity than skip, which costs a move an item
//   any_order    whether any order of combination gives the same bits, so that one carry will do
//   wraps        whether a result's low bits depend on the operands' low bits alone
#pragma once
#include "arguments.h"
#include "types.hpp"

namespace wf::detail {

template <class Out, bool Compares = false> struct built_in_op {
  using T = accumulator<Out>;
  using Bits = choose<sizeof(T) == 8, u64, u32>;
  using Wrapping = choose<is_integer<Out>, Bits, T>;
  static constexpr bool commutes = true, is_cheap = true;
  static constexpr bool any_order = is_integer<Out> || Compares;
  static constexpr bool wraps = is_integer<Out> && !Compares;
};

template <class Out> struct op_sum : built_in_op<Out> {
  using typename built_in_op<Out>::T, typename built_in_op<Out>::Wrapping;
  static WF_DEVICE T identity() { return -T{0}; }
  WF_DEVICE T operator()(Wrapping a, Wrapping b) const { return a + b; }
};

template <class Out> struct op_subtract : built_in_op<Out> {
  using typename built_in_op<Out>::T, typename built_in_op<Out>::Wrapping;
  WF_DEVICE T operator()(Wrapping a, Wrapping b) const { return a - b; }
};

template <class Out> struct op_product : built_in_op<Out> {
  using typename built_in_op<Out>::T, typename built_in_op<Out>::Wrapping;
  static WF_DEVICE T identity() { return 1; }
  WF_DEVICE T operator()(Wrapping a, Wrapping b) const { return a * b; }
};

// A NaN wins, and -0 is below +0. So a minimum is negative if either float is, and a maximum only if both
// are. With masks, since a branch would keep a GPU's lanes apart and a CPU's loops from vectorising.
template <bool Least, class T> WF_DEVICE T float_extreme(T a, T b) {
  using Bits = choose<sizeof(T) == 8, u64, u32>;
  const Bits sign = ~(~Bits{0} >> 1), first = bit_cast<Bits>(a), second = bit_cast<Bits>(b);
  const Bits takes_first = -static_cast<Bits>((Least ? a < b : a > b) | (a != a));
  const Bits taken = (first & takes_first) | (second & ~takes_first);
  return bit_cast<T>(Least ? taken | (first & sign) : taken & (first | ~sign));
}
template <class T> WF_DEVICE T float_minimum(T a, T b) { return float_extreme<true>(a, b); }
template <class T> WF_DEVICE T float_maximum(T a, T b) { return float_extreme<false>(a, b); }

template <class Out> struct op_min : built_in_op<Out, true> {
  using typename built_in_op<Out, true>::T, typename built_in_op<Out, true>::Bits;
  static WF_DEVICE T identity() {
    if constexpr (is_float<Out>)
      return bit_cast<f32>(0x7f800000U);
    else
      return static_cast<T>(~Bits{0} >> (8 * (sizeof(T) - sizeof(Out)) + is_signed<Out>));
  }
  WF_DEVICE T operator()(T a, T b) const {
    if constexpr (is_float<Out>)
      return float_minimum(a, b);
    else
      return a < b ? a : b;
  }
};

template <class Out> struct op_max : built_in_op<Out, true> {
  using typename built_in_op<Out, true>::T;
  static WF_DEVICE T identity() {
    if constexpr (is_float<Out>)
      return -op_min<Out>::identity();
    else
      return is_signed<Out> ? ~op_min<Out>::identity() : 0;
  }
  WF_DEVICE T operator()(T a, T b) const {
    if constexpr (is_float<Out>)
      return float_maximum(a, b);
    else
      return a < b ? b : a;
  }
};

template <class Out> struct op_and : built_in_op<Out> {
  using typename built_in_op<Out>::T;
  static WF_DEVICE T identity() { return ~T{0}; }
  WF_DEVICE T operator()(T a, T b) const { return a & b; }
};

template <class Out> struct op_or : built_in_op<Out> {
  using typename built_in_op<Out>::T;
  static WF_DEVICE T identity() { return 0; }
  WF_DEVICE T operator()(T a, T b) const { return a | b; }
};

template <class Out> struct op_xor : built_in_op<Out> {
  using typename built_in_op<Out>::T;
  static WF_DEVICE T identity() { return 0; }
  WF_DEVICE T operator()(T a, T b) const { return a ^ b; }
};

// For a kernel that only moves items.
struct no_op {
  static constexpr bool wraps = false;
};

template <class Out, class Op> WF_DEVICE accumulator<Out> initial_value(const wfi_init &init) {
  Out given;
  copy_bytes(&given, init.bytes, sizeof given);
  return init.given ? convert<accumulator<Out>>(given) : Op::identity();
}

} // namespace wf::detail
