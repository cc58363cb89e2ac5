// platform.hpp for the CPU.
#pragma once
#include "cpu_abi.hpp"

#define WF_DEVICE inline
#define WF_SHARED static thread_local // a thread runs one block at a time
#define WF_UNROLL                     // a work-item may hold thousands of items
#define WF_NO_UNROLL
#define WF_INLINE_CALLS __attribute__((flatten))
#define WF_EXPORTED_DATA __attribute__((used, visibility("default")))
#define WF_ENTRY(name, block_size, Arguments, ...) \
  extern "C" __attribute__((visibility("default"))) void name(const wf::detail::cpu_context *context, \
                                                              const void *bytes) { \
    wf::detail::running = context; \
    const Arguments &arguments = *static_cast<const Arguments *>(bytes); \
    WF_RUN_(__VA_ARGS__); \
  }
#ifdef WF_ALLOW_FMA_
#define WF_RUN_(...) wf::detail::with_fma([&] { __VA_ARGS__; })
#else
#define WF_RUN_(...) __VA_ARGS__
#endif

namespace wf::detail {

inline thread_local const cpu_context *running;

using standard_i64 = __INT64_TYPE__;
using standard_u64 = __UINT64_TYPE__;

#ifdef WAVEFOLD_HIP_CPU
constexpr const char *platform_name = "hip-cpu";
#else
constexpr const char *platform_name = "cpu";
#endif
template <class Kernel> void native_entry(const cpu_context *context, const void *arguments) {
  running = context;
  Kernel::run(*static_cast<const typename Kernel::arguments *>(arguments));
}

inline u32 thread_index() { return running->thread; }
inline u32 block_index() { return running->block; }
inline void block_barrier() { running->block_barrier(); }
inline void *dynamic_shared_memory() { return running->shared_memory; }

inline u32 wave_size() { return running->wave_size; }
inline void leave_kernel() { running->leave(); }
template <class Word> void tell_host(Word *to, Word word) { __atomic_store_n(to, word, __ATOMIC_RELAXED); }

[[gnu::error("a logical group's size must be a power of two, and at most the wave")]] void
refuse_group_size();
[[gnu::always_inline]] inline bool is_bad_group_size(u32 size) {
  if (__builtin_constant_p(size) && (size - 1 >= 64 || (size & (size - 1)) != 0))
    refuse_group_size();
  return size - 1 >= wave_size() || (size & (size - 1)) != 0;
}

inline u32 multiply_high(u32 a, u32 b) { return u64{a} * b >> 32; }
inline void copy_bytes(void *to, const void *from, u64 bytes) { __builtin_memcpy(to, from, bytes); }
inline int count_bits(u64 x) { return __builtin_popcountll(x); }
inline int leading_zeros(u32 x) { return __builtin_clz(x); }

inline u32 shuffle_word(lane_range lanes, u32 word, u32 from) { return running->shuffle(lanes, word, from); }
inline u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  return shuffle_word(lanes, word, (thread_index() - lanes.first) ^ mask);
}
inline u64 ballot(lane_range lanes, bool vote) { return running->ballot(lanes, vote); }
inline u64 lanes_with_byte(lane_range lanes, u32 byte) {
  u64 peers = ~u64{0} >> (64 - lanes.count);
  for (u32 bit = 1; bit < 256; bit *= 2)
    peers &= ballot(lanes, byte & bit) ^ (byte & bit ? 0 : ~u64{0});
  return peers;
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
inline void raise_to(u64 *word, u64 value) { // NOLINT(readability-non-const-parameter): it is written
  u64 seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
// A block's work-items share one thread.
template <merge How, class Word> Word fetch_merge_in_block(Word *word, Word value) {
  const Word old = *word;
  *word = How == merge::add      ? old + value
          : How == merge::max    ? (old > value ? old : value)
          : How == merge::bit_or ? old | value
                                 : old ^ value;
  return old;
}
template <merge How, class Word> Word fetch_merge(Word *word, Word value) {
  if constexpr (How == merge::add)
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
  for (Word old = __atomic_load_n(word, __ATOMIC_RELAXED);;) {
    Word next = old;
    fetch_merge_in_block<How>(&next, value);
    if (next == old ||
        __atomic_compare_exchange_n(word, &old, next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return old;
  }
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
template <class Word> Word load_cached(const Word *from) { return load_once(from); }
template <class Word> void store_once(Word *to, Word word) { copy_bytes(to, &word, sizeof word); }
inline void prefetch(const void * /*memory*/, u32 /*bytes*/) {}
inline void wait_for_earlier_kernels() {}
inline void finish_loads() {}
[[gnu::always_inline]] inline void warm_line(const void *memory) { __builtin_prefetch(memory, 0, 2); }

// Chosen as the kernel runs, so that one build and one cache serve every x86 processor.
#if defined(__x86_64__) && !defined(__AVX2__)
template <class Work> [[gnu::target("avx2"), gnu::flatten]] void with_avx2(Work work) { work(); }
template <class Work> void with_wide_vectors(Work work) {
  __builtin_cpu_supports("avx2") ? with_avx2(work) : work();
}
#else
template <class Work> void with_wide_vectors(Work work) { work(); }
#endif

#if defined(__x86_64__) && !defined(__FMA__)
template <class Work> [[gnu::target("avx2,fma"), gnu::flatten]] void with_avx2_and_fma(Work work) { work(); }
template <class Work> void with_fma(Work work) {
  __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? with_avx2_and_fma(work) : work();
}
#else
template <class Work> void with_fma(Work work) { work(); }
#endif

inline u32 afresh(u32 word) { return word; }
inline u32 uniform_afresh(lane_range /*lanes*/, u32 word) { return word; }
inline u32 here(u32 word) { return word; }

// With masks, since a compiler will not vectorise float arithmetic that it has moved into a branch.
inline u32 masked_choice(bool first, u32 a, u32 b) { return (a & -u32{first}) | (b & ~-u32{first}); }

// Scaling by 2^112 moves an exponent between the two biases, and handles subnormal halves too.
inline float half_to_float(u16 bits) {
  const u32 magnitude = (bits & 0x7fffU) << 13, sign = (bits & 0x8000U) << 16;
  const u32 finite = __builtin_bit_cast(u32, __builtin_bit_cast(float, magnitude) * 0x1p112F);
  return __builtin_bit_cast(
      float, sign | masked_choice(magnitude >= 0x7c00U << 13, magnitude | 0x7f800000U, finite));
}
inline u16 float_to_half(float x) {
  constexpr u32 infinity = 0x7f800000U, overflows = 0x477ff000U /* 65520 */, least_normal = 113U << 23;
  const u32 sign = __builtin_bit_cast(u32, x) >> 16 & 0x8000U;
  const u32 magnitude = __builtin_bit_cast(u32, x) & 0x7fffffffU, bits = magnitude - (112U << 23);
  const u32 normal = (bits + 0xfffU + (bits >> 13 & 1)) >> 13;
  // Beside 0.5, a float's last place is a subnormal half's.
  const u32 subnormal = __builtin_bit_cast(u32, __builtin_fabsf(x) + 0.5F) & 0x7ffU;
  const u32 finite = masked_choice(magnitude < least_normal, subnormal, normal);
  return sign |
         masked_choice(magnitude < overflows, finite, masked_choice(magnitude > infinity, 0x7e00U, 0x7c00U));
}

} // namespace wf::detail
