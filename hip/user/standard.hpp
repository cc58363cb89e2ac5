// The everyday part of the standard library, for users' text. docs/own-code.md lists it.
#pragma once
#include "user_constants.hpp"
#include <wavefold/device/rtc_gaps.hpp>

using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = unsigned long;

// NDEBUG counts where assert is used, since a flag's macros are defined after this.
#undef assert
#define WF_SPELLING_(...) #__VA_ARGS__
#define WF_HAS_NDEBUG_(...) (sizeof WF_SPELLING_(__VA_ARGS__) != sizeof "NDEBUG")
#define assert(...) (WF_HAS_NDEBUG_(NDEBUG) || (__VA_ARGS__) ? void() : WF_FAIL_ASSERTION_(#__VA_ARGS__))

namespace wf::detail::standard {

template <class T> constexpr WF_DEVICE const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr WF_DEVICE const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> constexpr WF_DEVICE const T &clamp(const T &x, const T &low, const T &high) {
  return x < low ? low : high < x ? high : x;
}
template <class T> WF_DEVICE void swap(T &a, T &b) {
  const T first = a;
  a = b;
  b = first;
}

template <class Integer> struct numeric_limits {
  static constexpr bool is_integer = true, is_signed = static_cast<Integer>(-1) < Integer{};
  static constexpr int digits = same<Integer, bool> ? 1 : 8 * sizeof(Integer) - is_signed;
  static constexpr WF_DEVICE Integer max() { return static_cast<Integer>(~u64{0} >> (64 - digits)); }
  static constexpr WF_DEVICE Integer min() { return static_cast<Integer>(is_signed ? -max() - 1 : 0); }
  static constexpr WF_DEVICE Integer lowest() { return min(); }
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

#define WF_LIMITS_(T, prefix, digit_count) \
  template <> struct numeric_limits<T> { \
    static constexpr bool is_integer = false, is_signed = true; \
    static constexpr int digits = digit_count; \
    static constexpr WF_DEVICE T max() { return prefix##_MAX; } \
    static constexpr WF_DEVICE T min() { return prefix##_MIN; } \
    static constexpr WF_DEVICE T lowest() { return -prefix##_MAX; } \
    static constexpr WF_DEVICE T epsilon() { return prefix##_EPSILON; } \
    static constexpr WF_DEVICE T infinity() { return INFINITY; } \
    static constexpr WF_DEVICE T quiet_NaN() { return NAN; } \
  };
WF_LIMITS_(float, FLT, 24)
WF_LIMITS_(double, DBL, 53)
#undef WF_LIMITS_

} // namespace wf::detail::standard

namespace std { // NOLINT(cert-dcl58-cpp): this is the only standard library there

// By a directive, so that whatever a compiler has of these comes first, and nothing collides with it.
using namespace wf::detail::standard;

// These must join a compiler's own instead: hipRTC 6 has an isnan and an isinf, for bfloat16 alone.
using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
using ::intptr_t, ::ptrdiff_t, ::size_t, ::uintptr_t;

#define WF_USING_(name) using ::name;
WF_UNARY_MATHS_(WF_USING_)
WF_BINARY_MATHS_(WF_USING_)
#undef WF_USING_
using ::abs, ::fma, ::frexp, ::ldexp, ::llround, ::lround, ::modf;
using ::isfinite, ::isinf, ::isnan, ::signbit;
using ::memcpy, ::memset, ::printf;

} // namespace std
