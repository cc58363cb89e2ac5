// What HIP's maths has beyond <math.h>, for users' kernels on the CPU. Most are templates, so that a C
// library which has one too takes precedence.
#pragma once
#include "base.hpp"
#include <math.h>

namespace wf::detail {

constexpr long double root_pi = 1.772453850905516027298167483341145183L;

inline long double scaled_erfc(long double x) {
  if (x < 100) // past that, erfc underflows, and the series has converged
    return expl(x * x) * erfcl(x);
  const long double t = 1 / (2 * x * x);
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * root_pi);
}

// Newton's method on log erfc, which is concave, and so converges from any start.
inline long double inverse_erfc(long double y) {
  if (y > 1)
    return -inverse_erfc(2 - y);
  long double x = sqrtl(-logl(y));
  for (int step = 0; step < 8 && y > 0; ++step)
    x += logl(erfcl(x) / y) * scaled_erfc(x) * root_pi / 2;
  return x;
}

inline long double inverse_erf(long double y) {
  const long double x = copysignl(inverse_erfc(1 - fabsl(y)), y);
  return fabsl(y) < 0.5L ? x - (erfl(x) - y) * expl(x * x) * root_pi / 2 : x; // 1 - y lost a small y's digits
}

template <class T> long double length_of(int count, const T *sides) {
  long double squares = 0;
  for (int i = 0; i < count; ++i)
    squares += static_cast<long double>(sides[i]) * sides[i];
  return sqrtl(squares);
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
WF_MATHS_(rsqrt, 1 / sqrtl(x...))
WF_MATHS_(rcbrt, 1 / cbrtl(x...))
WF_MATHS_(sinpi, (fmod(x..., 1) == 0 ? copysign(0.0, x...) : sinl(M_PIl * remainder(x..., 2))))
WF_MATHS_(cospi, (fabs(fmod(x..., 1)) == 0.5 ? 0 : cosl(M_PIl * remainder(x..., 2))))
WF_MATHS_(erfcx, wf::detail::scaled_erfc(x...))
WF_MATHS_(erfinv, wf::detail::inverse_erf(x...))
WF_MATHS_(erfcinv, wf::detail::inverse_erfc(x...))
WF_MATHS_(normcdf, erfcl(-M_SQRT1_2l *x...) / 2)
WF_MATHS_(normcdfinv, -M_SQRT2l *wf::detail::inverse_erfc(2.0L * x...))
WF_MATHS_(norm3d, wf::detail::length(x...))
WF_MATHS_(norm4d, wf::detail::length(x...))
WF_MATHS_(rhypot, 1 / wf::detail::length(x...))
WF_MATHS_(rnorm3d, 1 / wf::detail::length(x...))
WF_MATHS_(rnorm4d, 1 / wf::detail::length(x...))
WF_MATHS_(cyl_bessel_i0, std::cyl_bessel_il(0, fabsl(x...)))
WF_MATHS_(cyl_bessel_i1, copysignl(std::cyl_bessel_il(1, fabsl(x...)), x...))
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
