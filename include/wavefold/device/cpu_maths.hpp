// What HIP's maths has beyond <math.h>, for users' kernels on the CPU. Most are templates, so that a C
// library which has one too takes precedence.
#pragma once
#include "cpu_libc.hpp"

namespace wf::detail {

constexpr long double pi = 3.141592653589793238462643383279502884L;
constexpr long double root_pi = 1.772453850905516027298167483341145183L;
constexpr long double root_two = 1.414213562373095048801688724209698079L;

inline long double sine_of_half_turns(long double x) {
  return __builtin_fmodl(x, 1) == 0 ? __builtin_copysignl(0, x)
                                    : __builtin_sinl(pi * __builtin_remainderl(x, 2));
}
inline long double cosine_of_half_turns(long double x) {
  return __builtin_fabsl(__builtin_fmodl(x, 1)) == 0.5L ? 0 : __builtin_cosl(pi * __builtin_remainderl(x, 2));
}

// The power series of order 0 or 1. Its terms have one sign, so nothing cancels.
inline long double modified_bessel(int order, long double x) {
  long double term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; k < 1000 && (k == 1 || term / sum > 0x1p-66L); ++k)
    sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

inline long double scaled_erfc(long double x) {
  if (x < 100) // past that, erfc underflows, and the series has converged
    return __builtin_expl(x * x) * __builtin_erfcl(x);
  const long double t = 1 / (2 * x * x);
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * root_pi);
}

// Newton's method on log erfc, which is concave, and so converges from any start.
inline long double inverse_erfc(long double y) {
  if (y > 1)
    return -inverse_erfc(2 - y);
  long double x = __builtin_sqrtl(-__builtin_logl(y));
  for (int step = 0; step < 8 && y > 0; ++step)
    x += __builtin_logl(__builtin_erfcl(x) / y) * scaled_erfc(x) * root_pi / 2;
  return x;
}

inline long double inverse_erf(long double y) {
  const long double x = __builtin_copysignl(inverse_erfc(1 - __builtin_fabsl(y)), y);
  return __builtin_fabsl(y) < 0.5L ? x - (__builtin_erfl(x) - y) * __builtin_expl(x * x) * root_pi / 2
                                   : x; // 1 - y lost a small y's digits
}

template <class T> long double length_of(int count, const T *sides) {
  long double squares = 0;
  for (int i = 0; i < count; ++i)
    squares += static_cast<long double>(sides[i]) * sides[i];
  return __builtin_sqrtl(squares);
}

template <class... T> long double length(T... sides) {
  const long double all[] = {static_cast<long double>(sides)...};
  return length_of(sizeof...(T), all);
}

template <class... T> using maths_result = choose<(... && same<T, float>), float, double>;

} // namespace wf::detail

#define WF_MATHS_(name, result) \
  template <class... T> auto name(T... x) { return static_cast<wf::detail::maths_result<T...>>(result); } \
  template <class... T> float name##f(T... x) { return name(static_cast<float>(x)...); }
WF_MATHS_(rsqrt, 1 / __builtin_sqrtl(x...))
WF_MATHS_(rcbrt, 1 / __builtin_cbrtl(x...))
WF_MATHS_(sinpi, wf::detail::sine_of_half_turns(x...))
WF_MATHS_(cospi, wf::detail::cosine_of_half_turns(x...))
WF_MATHS_(erfcx, wf::detail::scaled_erfc(x...))
WF_MATHS_(erfinv, wf::detail::inverse_erf(x...))
WF_MATHS_(erfcinv, wf::detail::inverse_erfc(x...))
WF_MATHS_(normcdf, __builtin_erfcl(-wf::detail::root_two / 2 * x...) / 2)
WF_MATHS_(normcdfinv, -wf::detail::root_two *wf::detail::inverse_erfc(2.0L * x...))
WF_MATHS_(norm3d, wf::detail::length(x...))
WF_MATHS_(norm4d, wf::detail::length(x...))
WF_MATHS_(rhypot, 1 / wf::detail::length(x...))
WF_MATHS_(rnorm3d, 1 / wf::detail::length(x...))
WF_MATHS_(rnorm4d, 1 / wf::detail::length(x...))
WF_MATHS_(cyl_bessel_i0, wf::detail::modified_bessel(0, x...))
WF_MATHS_(cyl_bessel_i1, wf::detail::modified_bessel(1, x...))
#undef WF_MATHS_

// No C library has these, and a template among its overloads would hide a user's kernel that is called
// `norm`.
#define WF_NORMS_(T, suffix) \
  inline T norm##suffix(int count, const T *sides) { \
    return static_cast<T>(wf::detail::length_of(count, sides)); \
  } \
  inline T rnorm##suffix(int count, const T *sides) { \
    return static_cast<T>(1 / wf::detail::length_of(count, sides)); \
  }
WF_NORMS_(double, )
WF_NORMS_(float, f)
#undef WF_NORMS_

template <class X, class T> void sincospi(X x, T *sine, T *cosine) {
  *sine = sinpi(static_cast<T>(x));
  *cosine = cospi(static_cast<T>(x));
}
template <class X> void sincospif(X x, float *sine, float *cosine) { sincospi(x, sine, cosine); }
