// platform.hpp for AMD GPUs.
#pragma once
#include "platform_gpu.hpp"

namespace wf::detail {

WF_DEVICE void copy_bytes(void *to, const void *from, u64 bytes) { __builtin_memcpy(to, from, bytes); }
WF_DEVICE int count_bits(u64 x) { return __builtin_popcountll(x); }
WF_DEVICE int leading_zeros(u32 x) { return __builtin_clz(x); }

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define WF_RDNA_ 1
#else
#define WF_RDNA_ 0
#endif
// ROCm 5 has no built-in for the wave's size, and ROCm 7 no macro. HIP runs each family up to gfx12 at one
// size, and a compiler that knows a later family has the built-in.
#if WF_RDNA_ || defined(__GFX9__) || !__has_builtin(__builtin_amdgcn_wavefrontsize)
WF_DEVICE u32 wave_size() { return WF_RDNA_ ? 32 : 64; }
#else
WF_DEVICE u32 wave_size() { return __builtin_amdgcn_wavefrontsize(); }
#endif
WF_DEVICE void leave_kernel() { __builtin_amdgcn_endpgm(); }

[[gnu::error("a logical group's size must be a power of two, and at most the wave")]] __device__ void
refuse_group_size();
WF_DEVICE bool is_bad_group_size(u32 size) {
  if (__builtin_constant_p(size) && (size - 1 >= wave_size() || (size & (size - 1)) != 0))
    refuse_group_size();
  return size - 1 >= wave_size() || (size & (size - 1)) != 0;
}

WF_DEVICE u32 shuffle_word(lane_range lanes, u32 word, u32 from) {
  if (__builtin_constant_p(from) && __builtin_constant_p(lanes.count) && lanes.count == wave_size())
    return __builtin_amdgcn_readlane(static_cast<int>(word), static_cast<int>(from));
  const u32 source = (lanes.first + from) % wave_size();
  return __builtin_amdgcn_ds_bpermute(static_cast<int>(source * 4), static_cast<int>(word));
}

// Each comparison that is kept for later holds a whole wave's mask in scalar registers.
WF_DEVICE u32 afresh(u32 word) {
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("" : "+v"(word));
#endif
  return word;
}

WF_DEVICE u32 uniform_afresh([[maybe_unused]] lane_range lanes, u32 word) {
#ifdef __HIP_DEVICE_COMPILE__
  if (lanes.count == wave_size()) {
    word = __builtin_amdgcn_readfirstlane(static_cast<int>(word));
    asm volatile("" : "+s"(word));
  }
#endif
  return word;
}

WF_DEVICE u32 here(u32 word) { return afresh(word); }

// DPP moves words within rows of 16 lanes, often as a mere operand of the next instruction. ds_bpermute
// needs an address, a trip through the LDS unit and a wait.
enum dpp_control : int {
  quad_xor_1 = 0xb1,
  quad_xor_2 = 0x4e,
  quad_xor_3 = 0x1b,
  row_rotate_8 = 0x128,
  row_xor_7 = 0x141,
  row_xor_4 = 0x164, // from gfx10
};
template <dpp_control Control> WF_DEVICE u32 dpp(u32 word) {
  return __builtin_amdgcn_update_dpp(0, static_cast<int>(word), Control, 0xf, 0xf, true);
}

#if WF_RDNA_
WF_DEVICE u32 swap_fours(u32 word) { return dpp<row_xor_4>(word); }
// Without `here`, LLVM 19 sinks this into a branch that uses the result, where the other row is inactive.
WF_DEVICE u32 swap_rows(u32 word) {
  return here(__builtin_amdgcn_permlanex16(word, word, 0x76543210, 0xfedcba98, false, false));
}
#else
WF_DEVICE u32 swap_fours(u32 word) { return dpp<quad_xor_3>(dpp<row_xor_7>(word)); }
WF_DEVICE u32 swap_rows(u32 word) {
  constexpr int lane_xor_16 = 16 << 10 | 0x1f;
  return __builtin_amdgcn_ds_swizzle(static_cast<int>(word), lane_xor_16);
}
#endif

// Callers unroll their loops, so one case is left.
WF_DEVICE u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  switch (mask) {
  case 1:
    return dpp<quad_xor_1>(word);
  case 2:
    return dpp<quad_xor_2>(word);
  case 4:
    return swap_fours(word);
  case 8:
    return dpp<row_rotate_8>(word);
  case 16:
    return swap_rows(word);
  default:
    return shuffle_word(lanes, word, (thread_index() - lanes.first) ^ mask);
  }
}
WF_DEVICE u64 ballot(lane_range lanes, bool vote) {
  return __ballot(vote) >> lanes.first % wave_size() & ~u64{0} >> (64 - lanes.count);
}
WF_DEVICE u64 lanes_with_byte(lane_range lanes, u32 byte) {
  u64 unlike = 0;
  WF_UNROLL
  for (u32 bit = 0; bit < 8; ++bit) {
    const i32 own = static_cast<i32>(byte << (31 - bit)) >> 31;
    unlike |= __ballot(own) ^ i64 { own };
  }
  return ~unlike >> lanes.first % wave_size() & ~u64{0} >> (64 - lanes.count);
}
WF_DEVICE void wave_barrier(lane_range /*lanes*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Clang has the scoped built-ins from version 18, and HIP's own are being retired.
#if __has_builtin(__scoped_atomic_load_n)
#define WF_ATOMIC_(scoped, hips, in_block, ...) \
  __scoped_atomic_##scoped(__VA_ARGS__, __ATOMIC_RELAXED, \
                           (in_block) ? __MEMORY_SCOPE_WRKGRP : __MEMORY_SCOPE_DEVICE)
#else
#define WF_ATOMIC_(scoped, hips, in_block, ...) \
  __hip_atomic_##hips(__VA_ARGS__, __ATOMIC_RELAXED, \
                      (in_block) ? __HIP_MEMORY_SCOPE_WORKGROUP : __HIP_MEMORY_SCOPE_AGENT)
#endif
WF_DEVICE u64 load_relaxed(const u64 *from) { return WF_ATOMIC_(load_n, load, false, from); }
WF_DEVICE void store_relaxed(u64 *to, u64 value) { WF_ATOMIC_(store_n, store, false, to, value); }
WF_DEVICE u32 increment_wrapping(u32 *counter, u32 last) {
  return __builtin_amdgcn_atomic_inc32(counter, last, __ATOMIC_RELAXED, "agent");
}
WF_DEVICE void raise_to(u64 *word, u64 value) { WF_ATOMIC_(fetch_max, fetch_max, false, word, value); }
template <merge How, class Word, bool InBlock = false> WF_DEVICE Word fetch_merge(Word *word, Word value) {
  return How == merge::add      ? WF_ATOMIC_(fetch_add, fetch_add, InBlock, word, value)
         : How == merge::max    ? WF_ATOMIC_(fetch_max, fetch_max, InBlock, word, value)
         : How == merge::bit_or ? WF_ATOMIC_(fetch_or, fetch_or, InBlock, word, value)
                                : WF_ATOMIC_(fetch_xor, fetch_xor, InBlock, word, value);
}
// Were their scopes the same, LLVM could join this and one on device memory into a slower flat atomic.
template <merge How, class Word> WF_DEVICE Word fetch_merge_in_block(Word *word, Word value) {
  return fetch_merge<How, Word, true>(word, value);
}
// Early gfx908 chips hang in a bare spin.
WF_DEVICE void pause() { __builtin_amdgcn_s_sleep(1); }

using two_words = u32 __attribute__((ext_vector_type(2)));
using four_words = u32 __attribute__((ext_vector_type(4)));
template <class Word> WF_DEVICE Word load_once(const Word *from) { return __builtin_nontemporal_load(from); }
template <class Word> WF_DEVICE void store_once(Word *to, Word word) {
  __builtin_nontemporal_store(word, to);
}
WF_DEVICE void warm_line(const void * /*memory*/) {}
template <class Work> WF_DEVICE void with_wide_vectors(Work work) { work(); }
WF_DEVICE void prefetch(const void * /*memory*/, u32 /*bytes*/) {}
WF_DEVICE void wait_for_earlier_kernels() {}
WF_DEVICE void finish_loads() {
#ifdef __GFX9__
  constexpr int vmcnt_0 = 0x0f70; // each family has its own encoding
  __builtin_amdgcn_s_waitcnt(vmcnt_0);
#endif
}

WF_DEVICE float half_to_float(u16 bits) { return __builtin_bit_cast(_Float16, bits); }
WF_DEVICE u16 float_to_half(float x) { return __builtin_bit_cast(u16, static_cast<_Float16>(x)); }

} // namespace wf::detail
