// Everything in which the platforms' device code differs. No other device header tests for a platform.
//
// Each platform gives:
//   WF_DEVICE, WF_SHARED, WF_UNROLL, WF_ENTRY(name, block_size, Arguments, function...)
//   thread_index, block_index, dynamic_shared_memory, block_barrier
//   shuffle_word, shuffle_word_xor, wave_barrier       among a lane_range, whose lanes all take part
//   load_relaxed, store_relaxed, increment_wrapping    at the scope of the whole device
//   pause                                              one turn of a spin
//   load_once, store_once                              1 to 16 aligned bytes that the caches need not keep
//   prefetch                                           into the last cache; it may do nothing
//   copy_bytes, count_bits, leading_zeros, half_to_float, float_to_half
#pragma once
#include "base.hpp"
#include "cpu_abi.hpp"

#if defined(__CUDACC__) || defined(__HIP__)

#define WF_DEVICE __device__ inline __attribute__((always_inline))
#define WF_SHARED __shared__
#define WF_UNROLL _Pragma("unroll")
#define WF_ENTRY(name, block_size, Arguments, ...) \
  extern "C" __global__ void __launch_bounds__(block_size) name(const Arguments arguments) { \
    __VA_ARGS__(arguments); \
  }

namespace wf::detail {

WF_DEVICE u32 thread_index() { return threadIdx.x; }
WF_DEVICE u32 block_index() { return blockIdx.x; }
WF_DEVICE void block_barrier() { __syncthreads(); }
WF_DEVICE void *dynamic_shared_memory() {
  extern __shared__ __attribute__((aligned(16))) u8 wf_dynamic_shared[];
  return wf_dynamic_shared;
}

} // namespace wf::detail

#endif

#if defined(__HIP__) // ---- AMD

namespace wf::detail {

WF_DEVICE void copy_bytes(void *to, const void *from, u64 bytes) { __builtin_memcpy(to, from, bytes); }
WF_DEVICE int count_bits(u64 x) { return __builtin_popcountll(x); }
WF_DEVICE int leading_zeros(u32 x) { return __builtin_clz(x); }

WF_DEVICE u32 shuffle_word(lane_range lanes, u32 word, u32 from) {
  const u32 source = (lanes.first + from) % __builtin_amdgcn_wavefrontsize();
  return __builtin_amdgcn_ds_bpermute(static_cast<int>(source * 4), static_cast<int>(word));
}
WF_DEVICE u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  return shuffle_word(lanes, word, (thread_index() - lanes.first) ^ mask);
}
WF_DEVICE void wave_barrier(lane_range /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

WF_DEVICE u64 load_relaxed(const u64 *from) {
  return __hip_atomic_load(from, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
WF_DEVICE void store_relaxed(u64 *to, u64 value) {
  __hip_atomic_store(to, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
WF_DEVICE u32 increment_wrapping(u32 *counter, u32 last) {
  return __builtin_amdgcn_atomic_inc32(counter, last, __ATOMIC_RELAXED, "agent");
}
// Early gfx908 chips hang in a bare spin.
WF_DEVICE void pause() { __builtin_amdgcn_s_sleep(1); }

using two_words = u32 __attribute__((ext_vector_type(2)));
using four_words = u32 __attribute__((ext_vector_type(4)));
template <class Word> WF_DEVICE Word load_once(const Word *from) { return __builtin_nontemporal_load(from); }
template <class Word> WF_DEVICE void store_once(Word *to, Word word) {
  __builtin_nontemporal_store(word, to);
}
WF_DEVICE void prefetch(const void * /*memory*/, u32 /*bytes*/) {}

WF_DEVICE float half_to_float(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
WF_DEVICE u16 float_to_half(float x) { return __builtin_bit_cast(u16, static_cast<_Float16>(x)); }

} // namespace wf::detail

#elif defined(__CUDACC__) // ---- NVIDIA

namespace wf::detail {

WF_DEVICE void copy_bytes(void *to, const void *from, u64 bytes) { memcpy(to, from, bytes); }
WF_DEVICE int count_bits(u64 x) { return __popcll(x); }
WF_DEVICE int leading_zeros(u32 x) { return __clz(static_cast<int>(x)); }

WF_DEVICE u32 member_mask(lane_range lanes) {
  return lanes.count == 32 ? ~0U : ((1U << lanes.count) - 1) << lanes.first % 32;
}
WF_DEVICE u32 shuffle_word(lane_range lanes, u32 word, u32 from) {
  return __shfl_sync(member_mask(lanes), word, static_cast<int>(lanes.first % 32 + from));
}
WF_DEVICE u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  return __shfl_xor_sync(member_mask(lanes), word, static_cast<int>(mask));
}
WF_DEVICE void wave_barrier(lane_range lanes) { __syncwarp(member_mask(lanes)); }

WF_DEVICE u64 load_relaxed(const u64 *from) {
  u64 value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}
WF_DEVICE void store_relaxed(u64 *to, u64 value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}
WF_DEVICE u32 increment_wrapping(u32 *counter, u32 last) { return atomicInc(counter, last); }
WF_DEVICE void pause() {}

using two_words = uint2;
using four_words = uint4;
// No streaming hints: on Hopper they cost up to 2% of a copy's speed.
template <class Word> WF_DEVICE Word load_once(const Word *from) { return *from; }
template <class Word> WF_DEVICE void store_once(Word *to, Word word) { *to = word; }
WF_DEVICE void prefetch(const void *memory, u32 bytes) {
#if __CUDA_ARCH__ >= 900
  const u64 first = (reinterpret_cast<u64>(memory) + 15) / 16 * 16;
  const u64 end = (reinterpret_cast<u64>(memory) + bytes) / 16 * 16;
  if (first < end)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                 :
                 : "l"(first), "r"(static_cast<u32>(end - first)));
#endif
}

WF_DEVICE float half_to_float(u16 bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
WF_DEVICE u16 float_to_half(float x) {
  u16 bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}

} // namespace wf::detail

#else // ---- CPU

#define WF_DEVICE inline
#define WF_SHARED static thread_local // a thread runs one block at a time
#define WF_UNROLL                     // a work-item may hold thousands of items
#define WF_ENTRY(name, block_size, Arguments, ...) \
  extern "C" __attribute__((visibility("default"))) void name(const wf::detail::cpu_context *context, \
                                                              const void *arguments) { \
    wf::detail::running = context; \
    __VA_ARGS__(*static_cast<const Arguments *>(arguments)); \
  }

namespace wf::detail {

inline thread_local const cpu_context *running;

inline u32 thread_index() { return running->thread; }
inline u32 block_index() { return running->block; }
inline void block_barrier() { running->block_barrier(); }
inline void *dynamic_shared_memory() { return running->shared_memory; }

inline void copy_bytes(void *to, const void *from, u64 bytes) { __builtin_memcpy(to, from, bytes); }
inline int count_bits(u64 x) { return __builtin_popcountll(x); }
inline int leading_zeros(u32 x) { return __builtin_clz(x); }

inline u32 shuffle_word(lane_range lanes, u32 word, u32 from) { return running->shuffle(lanes, word, from); }
inline u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  return shuffle_word(lanes, word, (thread_index() - lanes.first) ^ mask);
}
inline void wave_barrier(lane_range lanes) { running->shuffle(lanes, 0, 0); }

// Acquire and release stand in for the order that a GPU's data dependences give. They are free on x86.
inline u64 load_relaxed(const u64 *from) { return __atomic_load_n(from, __ATOMIC_ACQUIRE); }
inline void store_relaxed(u64 *to, u64 value) { // NOLINT(readability-non-const-parameter): it is written
  running->yield(false);
  __atomic_store_n(to, value, __ATOMIC_RELEASE);
}
inline u32 increment_wrapping(u32 *counter, u32 last) { // NOLINT(readability-non-const-parameter)
  running->yield(false);
  u32 seen = __atomic_load_n(counter, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(counter, &seen, seen >= last ? 0 : seen + 1, true, __ATOMIC_ACQ_REL,
                                      __ATOMIC_RELAXED)) {
  }
  return seen;
}
inline void pause() { running->yield(true); }

using two_words = u64;
struct alignas(16) four_words {
  u32 word[4];
};
template <class Word> Word load_once(const Word *from) {
  Word word;
  copy_bytes(&word, from, sizeof word);
  return word;
}
template <class Word> void store_once(Word *to, Word word) { copy_bytes(to, &word, sizeof word); }
inline void prefetch(const void * /*memory*/, u32 /*bytes*/) {}

// Scaling by 2^112 moves an exponent between the two biases, and handles subnormal halves too.
inline float half_to_float(u16 bits) {
  const u32 magnitude = (bits & 0x7fffU) << 13;
  const float x = magnitude >= 0x7c00U << 13 ? __builtin_bit_cast(float, magnitude | 0x7f800000U)
                                             : __builtin_bit_cast(float, magnitude) * 0x1p112F;
  return bits >> 15 ? -x : x;
}
inline u16 float_to_half(float x) {
  const u32 sign = __builtin_bit_cast(u32, x) >> 16 & 0x8000U;
  x = __builtin_fabsf(x);
  if (!(x < 65520.0F))
    return sign | (__builtin_isnan(x) ? 0x7e00U : 0x7c00U);
  if (x < 0x1p-14F) // beside 0.5, a float's last place is a subnormal half's
    return sign | (__builtin_bit_cast(u32, x + 0.5F) & 0x7ffU);
  const u32 bits = __builtin_bit_cast(u32, x) - (112U << 23);
  return sign | (bits + 0xfffU + (bits >> 13 & 1)) >> 13;
}

} // namespace wf::detail

#endif
