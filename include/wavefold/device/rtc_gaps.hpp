// What one compiler of users' text has and another lacks.
#pragma once
#include "integers.hpp"
#include "maths_names.hpp"

namespace wf::detail {

// Has a `type` only if every T is a number. That is the one that they meet at, and `real` is for <cmath>'s
// rule: an integer counts as a double.
template <bool AreNumbers, class... T> struct meeting {};
template <class... T> struct meeting<true, T...> {
  using type = decltype((T{} + ...));
  using real = choose<(... && same<T, float>), float, double>;
};
template <class T, class = double> constexpr bool is_number = false;
template <class T> inline constexpr bool is_number<T, decltype(T{} * 1.0)> = !__is_class(T);
template <class... T> using numbers = meeting<(... && is_number<T>), T...>;

} // namespace wf::detail

#ifndef __HIP__ // which has these
#define WF_UNARY_(name) \
  template <class T, class Real = typename wf::detail::numbers<T>::real> WF_DEVICE auto name(T x) { \
    return name(static_cast<Real>(x)); \
  }
#define WF_BINARY_(name, kind) \
  template <class A, class B, class T = typename wf::detail::numbers<A, B>::kind> \
  WF_DEVICE T name(A a, B b) { \
    return name(static_cast<T>(a), static_cast<T>(b)); \
  }
#define WF_OF_REALS_(name) WF_BINARY_(name, real)
WF_UNARY_MATHS_(WF_UNARY_)
WF_BINARY_MATHS_(WF_OF_REALS_)
template <class A, class B, class C, class Real = typename wf::detail::numbers<A, B, C>::real>
WF_DEVICE Real fma(A a, B b, C c) {
  return fma(static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c));
}
#ifdef __CUDACC__
WF_BINARY_(min, type)
WF_BINARY_(max, type)
WF_UNARY_(rsqrt)
WF_UNARY_(rcbrt)
WF_UNARY_(sinpi)
WF_UNARY_(cospi)
#endif
#undef WF_OF_REALS_
#undef WF_BINARY_
#undef WF_UNARY_
#endif

#ifndef offsetof
#ifdef __CUDACC_RTC__
#define offsetof(type, member) static_cast<size_t>(__INTADDR__(&static_cast<type *>(nullptr)->member))
#else
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
#endif

#ifdef __CUDACC_RTC__
#define WF_FAIL_ASSERTION_(text) __assertfail(text, __FILE__, __LINE__, __func__, 1)
#else
#define WF_FAIL_ASSERTION_(text) __assert_fail(text, __FILE__, __LINE__, __func__)
#endif
