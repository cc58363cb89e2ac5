// Everything that docs/own-code.md promises device code on every platform. `*wrong` gets the line of a check
// that fails.
#include <algorithm>
#include <assert.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <float.h>
#include <limits.h>
#include <limits>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utility>
#include <wavefold/device.hpp>

#define CHECK(...) (void)((__VA_ARGS__) || (*wrong = __LINE__))
#define NEAR(value, right) CHECK(fabs((value) - (right)) <= 2e-5 * fabs(double(right)))

// clang-format off
#define OF_BOTH(name, right, ...) { \
  { using T = double; const T x = half; NEAR(name(__VA_ARGS__), right); } \
  { using T = float; const T x = half; NEAR(name##f(__VA_ARGS__), right); } }
#define IN_STD(name, right, ...) { OF_BOTH(name, right, __VA_ARGS__) \
  { using T = float; const T x = half; NEAR(std::name(__VA_ARGS__), right); static_assert(sizeof name(__VA_ARGS__) == 4); } }

static inline void standard_maths(double half, int *wrong) {
  IN_STD(sin, 0.4794255, x) IN_STD(cos, 0.8775826, x) IN_STD(tan, 0.5463025, x)
  IN_STD(asin, 0.5235988, x) IN_STD(acos, 1.0471976, x) IN_STD(atan, 0.4636476, x) IN_STD(atan2, M_PI_4, x, x)
  IN_STD(sinh, 0.5210953, x) IN_STD(cosh, 1.1276260, x) IN_STD(tanh, 0.4621172, x)
  IN_STD(asinh, 0.4812118, x) IN_STD(acosh, 0.9624237, 3 * x) IN_STD(atanh, 0.5493061, x)
  IN_STD(exp, M_E, 2 * x) IN_STD(exp2, M_SQRT2, x) IN_STD(expm1, 0.6487213, x)
  IN_STD(log, -M_LN2, x) IN_STD(log2, -1, x) IN_STD(log10, -M_LN2 / M_LN10, x) IN_STD(log1p, 0.4054651, x) IN_STD(logb, -1, x)
  IN_STD(sqrt, M_SQRT1_2, x) IN_STD(cbrt, 0.7937005, x) IN_STD(pow, M_SQRT1_2, x, x) IN_STD(hypot, M_SQRT1_2, x, x)
  IN_STD(erf, 0.5204999, x) IN_STD(erfc, 0.4795001, x) IN_STD(tgamma, 1.7724539, x) IN_STD(lgamma, 0.5723649, x)
  IN_STD(ceil, 1, x) IN_STD(floor, -1, -x) IN_STD(trunc, 1, 3 * x) IN_STD(round, 3, 5 * x)
  IN_STD(rint, 2, 5 * x) IN_STD(nearbyint, 2, 5 * x)
  IN_STD(fabs, 0.5, -x) IN_STD(copysign, -0.5, x, -x) IN_STD(fdim, 1, x, -x) IN_STD(fmax, 0.5, x, -x) IN_STD(fmin, -0.5, x, -x)
  IN_STD(fmod, 1.5, 7 * x, 4 * x) IN_STD(remainder, -0.5, 7 * x, 4 * x) IN_STD(nextafter, 0.5, x, -x)
  IN_STD(fma, 0.75, x, x, x) IN_STD(ldexp, 4, x, 3)
  int power = 0;
  IN_STD(frexp, 0.75, 3 * x, &power)
  CHECK(power == 1 && std::lround(half) == 1 && std::llround(-half) == -1 && lroundf(half) == 1);
  double whole = 0;
  CHECK(std::modf(5 * half, &whole) == 0.5 && whole == 2);
  CHECK(std::isnan(NAN * half) && std::isinf(HUGE_VAL * half) && !std::isfinite(HUGE_VALF) && std::signbit(-half));
  CHECK(std::abs(-half) == 0.5 && abs(-int(4 * half)) == 2 && abs(-(int64_t{1} << 40)) == int64_t{1} << 40);
  CHECK(labs(-2L) == 2 && llabs(-2LL) == 2);

  // Integers and mixed types, as in <cmath>.
  NEAR(sqrt(2), M_SQRT2); NEAR(pow(2, 3), 8); NEAR(pow(2.0F, 3.0), 8); NEAR(std::fmax(1.0F, 2.0), 2); NEAR(fma(1.0F, 2, 3.0), 5);
  CHECK(min(size_t{3}, 2) == 2 && max(1.5F, 2) == 2 && min(-1, int64_t{2}) == -1 && max(1U, 2U) == 2);
}

static inline void other_maths(double half, int *wrong) {
  OF_BOTH(exp10, 3.1622777, x) OF_BOTH(rsqrt, M_SQRT2, x) OF_BOTH(rcbrt, 1.2599210, x)
  OF_BOTH(sinpi, M_SQRT1_2, x / 2) OF_BOTH(cospi, -1, 2 * x)
  OF_BOTH(erfinv, 0.4769363, x) OF_BOTH(erfcinv, 0.4769363, x) OF_BOTH(erfcx, 0.6156903, x)
  OF_BOTH(normcdf, 0.6914625, x) OF_BOTH(normcdfinv, -0.6744898, x / 2)
  OF_BOTH(j0, 0.9384698, x) OF_BOTH(j1, 0.2422685, x) OF_BOTH(jn, 0.03060402, 2, x)
  OF_BOTH(y0, -0.4445187, x) OF_BOTH(y1, -1.4714724, x) OF_BOTH(yn, -5.4413708, 2, x)
  OF_BOTH(cyl_bessel_i0, 1.0634834, x) OF_BOTH(cyl_bessel_i1, -2670.9883, -20 * x)
  OF_BOTH(rhypot, M_SQRT2, x, x) OF_BOTH(norm3d, 0.8660254, x, x, x) OF_BOTH(rnorm3d, 1.1547005, x, x, x)
  OF_BOTH(norm4d, 1, x, x, x, x) OF_BOTH(rnorm4d, 1, x, x, x, x)
  OF_BOTH(scalbn, 4, x, 3) OF_BOTH(ilogb, -1, x) OF_BOTH(lrint, 2, 5 * x) OF_BOTH(llrint, 2, 5 * x)
  double sine = 0, cosine = 0;
  float narrow_sine = 0, narrow_cosine = 0;
  sincos(half, &sine, &cosine), sincosf(half, &narrow_sine, &narrow_cosine);
  NEAR(sine / cosine, 0.5463025); NEAR(narrow_sine / narrow_cosine, 0.5463025);
  sincospi(half / 2, &sine, &cosine), sincospif(half / 2, &narrow_sine, &narrow_cosine);
  NEAR(sine * cosine, 0.5); NEAR(narrow_sine * narrow_cosine, 0.5);
  const float x = half;
  NEAR(__expf(x), 1.6487213); NEAR(__logf(x), -M_LN2); NEAR(__log2f(x), -1); NEAR(__powf(x, 2), 0.25);
  NEAR(__sinf(x), 0.4794255); NEAR(__cosf(x), 0.8775826); NEAR(__fdividef(x, 2), 0.25); NEAR(__saturatef(3 * x), 1);
}

static inline void bits(unsigned six, int *wrong) {
  CHECK(__popc(six) == 2 && __popcll(~0ULL) == 64 && __clz(six) == 29 && __clzll(six) == 61);
  CHECK(__ffs(int(six)) == 2 && __ffsll(1LL << 40) == 41 && __brev(six) == 0x60000000 && __brevll(six) == 3ULL << 61);
  CHECK(__umulhi(six, 1U << 31) == 3 && __umul64hi(six, 1ULL << 63) == 3);
  CHECK(__float_as_int(__int_as_float(six)) == 6 && __float_as_uint(__uint_as_float(six)) == 6);
  CHECK(__double_as_longlong(__longlong_as_double(six)) == 6);
}

template <class T> void atomics_on(void *memory, int *wrong) {
  T *word = static_cast<T *>(memory);
  atomicExch(word, 6), atomicAdd(word, 3), atomicSub(word, 2), atomicMin(word, 5), atomicMax(word, 4);
  CHECK(atomicCAS(word, 5, 12) == 5);
  if constexpr (T(0.5) == 0) {
    atomicAnd(word, 10), atomicOr(word, 5), atomicXor(word, 1);
  }
  __threadfence(), __threadfence_block();
  CHECK(atomicAdd(word, 0) == 12);
}

struct record { int8_t tag; double weight; };
enum class level { low, high };
level max(level a, level b) { return a < b ? b : a; } // ours must give way
static const double table[] = {0.25, 0.5};

static inline void library(const int *one, int *wrong) {
  using std::numeric_limits;
  static_assert(sizeof(int16_t) + sizeof(std::uint64_t) + sizeof(ptrdiff_t) + sizeof(intptr_t) + sizeof(uintptr_t) == 34);
  static_assert(offsetof(record, weight) == 8 && CHAR_BIT == 8 && sizeof(std::size_t) == 8);
  static_assert(numeric_limits<int8_t>::min() == INT8_MIN && numeric_limits<uint16_t>::max() == UINT16_MAX);
  static_assert(numeric_limits<int64_t>::lowest() == INT64_MIN && numeric_limits<size_t>::max() == SIZE_MAX);
  static_assert(numeric_limits<int>::max() == INT_MAX && numeric_limits<unsigned>::max() == UINT_MAX);
  static_assert(numeric_limits<long long>::min() == LLONG_MIN && UINT64_C(1) << 63 == ULLONG_MAX / 2 + 1);
  static_assert(numeric_limits<float>::lowest() == -FLT_MAX && numeric_limits<double>::epsilon() == DBL_EPSILON);
  CHECK(numeric_limits<float>::infinity() == INFINITY && isnan(numeric_limits<double>::quiet_NaN()));
  NEAR(M_PI, 2 * M_PI_2);

  int a = *one, b = 2;
  std::swap(a, b);
  CHECK(a == 2 && std::min(a, b) == 1 && std::max(a, b) == 2 && std::clamp(7, b, a) == 2 && one != NULL);
  CHECK(max(level::low, level(*one)) == level::high);
  record copy;
  memset(&copy, 0, sizeof copy);
  memcpy(&copy.weight, &table[*one], sizeof(double));
  CHECK(copy.tag == 0 && copy.weight == 0.5 && __ldg(one) == 1);
  CHECK(make_int2(1, 2).y + make_uint3(1, 2, 3).z + make_float4(1, 2, 3, 4).w + make_double2(1, 2).x == 10);
  CHECK(sizeof(int2) == 8 && sizeof(uint2) == 8 && sizeof(float3) == 12 && sizeof(double2) == 16);
  assert(a > b && "with a message");
  if (*one == 0)
    printf("%d\n", a);
  using namespace std;
  CHECK(min(a, b) == 1 && max(a, b) == 2 && sqrt(4.0F) == 2 && abs(-a) == 2);
}

// `one` points to 1, so that the compiler folds little.
__device__ void portable(wf::item, const int *one, void *word, int *wrong) {
  __shared__ int shared;
  *wrong = 0;
  shared = *one;
  __syncthreads();
  standard_maths(0.5 * shared, wrong);
  other_maths(0.5 * shared, wrong);
  bits(6 * shared, wrong);
  library(one, wrong);
  atomics_on<int>(word, wrong), atomics_on<unsigned>(word, wrong), atomics_on<int64_t>(word, wrong);
  atomics_on<size_t>(word, wrong), atomics_on<float>(word, wrong), atomics_on<double>(word, wrong);
  unsigned *counter = static_cast<unsigned *>(word);
  atomicExch(counter, 2), atomicInc(counter, 2), atomicDec(counter, 7);
  CHECK(atomicAdd(counter, 0) == 7);
}
WF_KERNEL(portable)
