// HIP's keywords, atomics and maths functions, for users' kernels on the CPU.
#pragma once
#include "cpu_maths.hpp"
#include "platform_cpu.hpp"

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __shared__ thread_local // a thread runs one block at a time

namespace wf::detail {

template <class T> struct given { // keeps an argument out of template deduction
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need a type of 4 or 8 bytes");
  using type = T;
};

template <class T, class... Among> constexpr bool is_one_of = (... || same<T, Among>);

// Returns the old value. It lets others run first, since a kernel may be spinning on it.
template <class T, class Change> T update(T *address, Change change) {
  running->yield(false);
  T old;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  for (T next = change(old);
       !__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);)
    next = change(old);
  return old;
}

template <class T> T wrapping_sum(T a, T b, bool subtract) {
  if constexpr (same<T, float> || same<T, double>)
    return subtract ? a - b : a + b;
  else
    return static_cast<T>(subtract ? static_cast<u64>(a) - static_cast<u64>(b)
                                   : static_cast<u64>(a) + static_cast<u64>(b));
}

} // namespace wf::detail

#define WF_ATOMIC_(name, result) \
  template <class T> T name(T *address, typename wf::detail::given<T>::type value) { \
    return wf::detail::update(address, [value](T old) -> T { return result; }); \
  }
WF_ATOMIC_(atomicAdd, wf::detail::wrapping_sum(old, value, false))
WF_ATOMIC_(atomicSub, wf::detail::wrapping_sum(old, value, true))
WF_ATOMIC_(atomicExch, (static_cast<void>(old), value))
WF_ATOMIC_(atomicMin, (value < old ? value : old))
WF_ATOMIC_(atomicMax, (value > old ? value : old))
WF_ATOMIC_(atomicAnd, (old & value))
WF_ATOMIC_(atomicOr, (old | value))
WF_ATOMIC_(atomicXor, (old ^ value))
#undef WF_ATOMIC_

inline unsigned atomicInc(unsigned *address, unsigned last) {
  return wf::detail::update(address, [last](unsigned old) { return old >= last ? 0 : old + 1; });
}
inline unsigned atomicDec(unsigned *address, unsigned last) {
  return wf::detail::update(address,
                            [last](unsigned old) { return old == 0 || old > last ? last : old - 1; });
}

template <class T>
T atomicCAS(T *address, typename wf::detail::given<T>::type expected,
            typename wf::detail::given<T>::type value) {
  if (!__atomic_compare_exchange(address, &expected, &value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    wf::detail::pause(); // a lock's holder may be another work-item of this thread
  return expected;
}

inline void __syncthreads() { wf::detail::block_barrier(); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

#define WF_EXTREME_(name, of_floats, least) \
  template <class A, class B, class T = decltype(A{} + B{})> T name(A a, B b) { \
    if constexpr (wf::detail::same<T, float> || wf::detail::same<T, double>) \
      return of_floats(static_cast<T>(a), static_cast<T>(b)); \
    else \
      return (static_cast<T>(b) < static_cast<T>(a)) == (least) ? b : a; \
  }
WF_EXTREME_(min, fmin, true)
WF_EXTREME_(max, fmax, false)
#undef WF_EXTREME_

inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
#define __expf expf // macros, since glibc declares these names for its own use
#define __logf logf
#define __log2f log2f
#define __sinf sinf
#define __cosf cosf
#define __powf powf

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __umulhi(unsigned a, unsigned b) { return wf::detail::multiply_high(a, b); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define WF_VECTORS_(name, T) \
  struct alignas(2 * sizeof(T)) name##2 { \
    T x, y; \
  }; \
  struct name##3 { \
    T x, y, z; \
  }; \
  struct alignas(16) name##4 { \
    T x, y, z, w; \
  }; \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; } \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// NOLINTEND(bugprone-macro-parentheses)
WF_VECTORS_(int, int)
WF_VECTORS_(uint, unsigned)
WF_VECTORS_(float, float)
WF_VECTORS_(double, double)
#undef WF_VECTORS_

template <class T> T __ldg(const T *address) {
  using namespace wf::detail;
  static_assert(is_one_of<T, char, i8, u8, i16, u16, i32, u32, long, unsigned long, i64, u64, float, double,
                          int2, int4, uint2, uint4, float2, float4, double2>,
                "__ldg takes a pointer to a number, or to a vector of 8 or 16 bytes");
  return *address;
}
