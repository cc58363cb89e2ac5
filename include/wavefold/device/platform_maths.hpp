// Where the platforms' arithmetic differs. Each gives:
//   wide_product       all 64 bits of a * b
//   rounded_product    a * b, which no compiler fuses with a later sum, whatever the flags of a user's file
//   exact_product_plus a * b + c, for a product that needs no rounding, so that fusing changes nothing
//   clamped            into [low, high], of which neither is NaN
//   at_least           the larger of x and low, which is not NaN
//   sin_cos_of_turns   of 2 pi times its argument, which is in [0, 1]
//   gaussian_radius    the root of -2 ln u, for a u in (0, 1] that is no denormal
#pragma once
#include "builtins.hpp"

namespace wf::detail {

#if defined(__CUDACC__) && !defined(__HIP__)
// Given a constant factor, the compiler would multiply in 64 bits, with an idle addition for the high half.
WF_DEVICE u64 wide_product(u32 a, u32 b) {
  u64 product;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
}
#else
WF_DEVICE u64 wide_product(u32 a, u32 b) { return u64{a} * b; }
#endif

#if defined(__HIP__)
template <class T> WF_DEVICE T rounded_product(T a, T b) {
#pragma clang fp contract(off)
  return a * b;
}
#elif defined(__CUDACC__)
WF_DEVICE float rounded_product(float a, float b) { return __fmul_rn(a, b); }
WF_DEVICE double rounded_product(double a, double b) { return __dmul_rn(a, b); }
#elif defined(__FP_FAST_FMA) || defined(WF_ALLOW_FMA_)
template <class T> T rounded_product(T a, T b) {
  const volatile T product = a * b;
  return product;
}
#else
template <class T> T rounded_product(T a, T b) { return a * b; }
#endif

#if defined(__HIP__) || defined(__CUDACC__)
WF_DEVICE float exact_product_plus(float a, float b, float c) { return fmaf(a, b, c); }
WF_DEVICE double exact_product_plus(double a, double b, double c) { return fma(a, b, c); }
WF_DEVICE float clamped(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
WF_DEVICE double clamped(double x, double low, double high) { return fmin(fmax(x, low), high); }
WF_DEVICE float at_least(float x, float low) { return fmaxf(x, low); }
WF_DEVICE double at_least(double x, double low) { return fmax(x, low); }
WF_DEVICE void sin_cos_of_turns(double turns, double &sine, double &cosine) {
  sincospi(2 * turns, &sine, &cosine);
}
#else
template <class T> T exact_product_plus(T a, T b, T c) { return a * b + c; }
template <class T> T at_least(T x, T low) { return x < low ? low : x; }
template <class T> T clamped(T x, T low, T high) {
  const T raised = at_least(x, low);
  return raised > high ? high : raised;
}
template <class T> void sin_cos_of_turns(T turns, T &sine, T &cosine) {
  const T angle = static_cast<T>(2 * static_cast<double>(pi) * turns);
  sine = sin(angle);
  cosine = cos(angle);
}
#endif

WF_DEVICE double gaussian_radius(double u) { return sqrt(-2 * log(u)); }

#if defined(__CUDACC__) && !defined(__HIP__)
// The maths library's functions would be half of a float gaussian's instructions. The special-function
// unit's are within about 5e-7, which is what rounding the angle to a float costs anyway.
WF_DEVICE void sin_cos_of_turns(float turns, float &sine, float &cosine) {
  __sincosf(rounded_product(turns - 0.5F, 6.28318531F), &sine, &cosine); // it is best within [-pi, pi]
  sine = -sine;
  cosine = -cosine;
}
WF_DEVICE float gaussian_radius(float u) {
  float binary_log, radius;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(binary_log) : "f"(u));
  // Its error is absolute, so near 1, where the logarithm is small, a series takes over.
  const float d = 1 - u;
  float series = 2.0F / 7;
  WF_UNROLL
  for (int power = 6; power > 0; --power)
    series = fmaf(series, d, 2.0F / static_cast<float>(power));
  const float square = d < 0.125F ? series * d : binary_log * -1.38629436F;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
  return radius;
}
#else
WF_DEVICE float gaussian_radius(float u) { return sqrtf(-2 * logf(u)); }
#ifdef __HIP__
WF_DEVICE void sin_cos_of_turns(float turns, float &sine, float &cosine) {
  sincospif(2 * turns, &sine, &cosine);
}
#endif
#endif

} // namespace wf::detail
