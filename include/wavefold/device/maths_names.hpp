// The C library's functions from one or two reals to a real, which every platform has.
#pragma once

// clang-format off
#define WF_UNARY_MATHS_(each) \
  each(acos) each(acosh) each(asin) each(asinh) each(atan) each(atanh) each(cbrt) each(ceil) each(cos) \
  each(cosh) each(erf) each(erfc) each(exp) each(exp2) each(expm1) each(fabs) each(floor) each(lgamma) \
  each(log) each(log10) each(log1p) each(log2) each(logb) each(nearbyint) each(rint) each(round) each(sin) \
  each(sinh) each(sqrt) each(tan) each(tanh) each(tgamma) each(trunc)
#define WF_BINARY_MATHS_(each) \
  each(atan2) each(copysign) each(fdim) each(fmax) each(fmin) each(fmod) each(hypot) each(nextafter) \
  each(pow) each(remainder)
// clang-format on
