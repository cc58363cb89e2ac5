// The built-in operators, on items of type Out. Besides the operation, each says:
//   identity()   a value that leaves every other's bits as they are; it pads tiles
//   commutes     whether its operands may swap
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
  static constexpr bool commutes = true;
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

template <class Out> struct op_min : built_in_op<Out, true> {
  using typename built_in_op<Out, true>::T, typename built_in_op<Out, true>::Bits;
  static WF_DEVICE T identity() {
    if constexpr (is_float<Out>)
      return bit_cast<f32>(0x7f800000U);
    else
      return static_cast<T>(~Bits{0} >> (8 * (sizeof(T) - sizeof(Out)) + is_signed<Out>));
  }
  WF_DEVICE T operator()(T a, T b) const {
    if constexpr (is_float<Out>) // of two zeros, OR gives the negative one; with a NaN, it gives a NaN
      return a < b ? a : b < a ? b : bit_cast<T>(bit_cast<Bits>(a) | bit_cast<Bits>(b));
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
      return -op_min<Out>{}(-a, -b);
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
