// The C library on the CPU. Code that Wavefold compiles gets only what the GPUs' runtime compilers have too.
#pragma once
#include "base.hpp"
#include "maths_names.hpp"

#ifndef WF_NO_SYSTEM_HEADERS_
#include <math.h>
#include <stdio.h>
#else

// NOLINTBEGIN(bugprone-macro-parentheses): these are types and lists
#define WF_DECLARE_(Result, name, of_doubles, of_floats) \
  extern "C" Result name of_doubles noexcept; \
  extern "C" wf::detail::choose<wf::detail::same<Result, double>, float, Result> name##f of_floats noexcept;
#define WF_OVERLOAD_(Result, name, of_doubles, of_floats, ...) \
  WF_DECLARE_(Result, name, of_doubles, of_floats) \
  inline auto name of_floats noexcept { return name##f(__VA_ARGS__); }
#define WF_UNARY_(name) WF_OVERLOAD_(double, name, (double), (float x), x)
#define WF_BINARY_(name) WF_OVERLOAD_(double, name, (double, double), (float x, float y), x, y)
// NOLINTEND(bugprone-macro-parentheses)

WF_UNARY_MATHS_(WF_UNARY_)
WF_BINARY_MATHS_(WF_BINARY_)
WF_UNARY_(exp10)
WF_OVERLOAD_(double, fma, (double, double, double), (float x, float y, float z), x, y, z)
WF_OVERLOAD_(double, frexp, (double, int *), (float x, int *power), x, power)
WF_OVERLOAD_(double, ldexp, (double, int), (float x, int power), x, power)
WF_OVERLOAD_(double, scalbn, (double, int), (float x, int power), x, power)
WF_OVERLOAD_(double, scalbln, (double, long), (float x, long power), x, power)
WF_OVERLOAD_(double, modf, (double, double *), (float x, float *whole), x, whole)
WF_OVERLOAD_(double, remquo, (double, double, int *), (float x, float y, int *bits), x, y, bits)
WF_OVERLOAD_(int, ilogb, (double), (float x), x)
WF_OVERLOAD_(long, lrint, (double), (float x), x)
WF_OVERLOAD_(long, lround, (double), (float x), x)
WF_OVERLOAD_(long long, llrint, (double), (float x), x)
WF_OVERLOAD_(long long, llround, (double), (float x), x)
WF_DECLARE_(void, sincos, (double, double *, double *), (float, float *, float *))
WF_DECLARE_(double, nan, (const char *), (const char *))
WF_DECLARE_(double, j0, (double), (float))
WF_DECLARE_(double, j1, (double), (float))
WF_DECLARE_(double, jn, (int, double), (int, float))
WF_DECLARE_(double, y0, (double), (float))
WF_DECLARE_(double, y1, (double), (float))
WF_DECLARE_(double, yn, (int, double), (int, float))
#undef WF_BINARY_
#undef WF_UNARY_
#undef WF_OVERLOAD_
#undef WF_DECLARE_

#define WF_CLASSIFY_(name) \
  constexpr bool name(float x) { return __builtin_##name(x); } \
  constexpr bool name(double x) { return __builtin_##name(x); }
WF_CLASSIFY_(isfinite)
WF_CLASSIFY_(isinf)
WF_CLASSIFY_(isnan)
#undef WF_CLASSIFY_
inline bool signbit(float x) { return __builtin_signbit(x); }
inline bool signbit(double x) { return __builtin_signbit(x); }

extern "C" {
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
void *memcpy(void *, const void *, decltype(sizeof 0)) noexcept;
void *memset(void *, int, decltype(sizeof 0)) noexcept;
int printf(const char *, ...);
[[noreturn]] void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
}
inline long abs(long x) { return labs(x); }
inline long long abs(long long x) { return llabs(x); }
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }

#endif
