// platform.hpp for NVIDIA GPUs.
#pragma once
#include "platform_gpu.hpp"

namespace wf::detail {

WF_DEVICE void copy_bytes(void *to, const void *from, u64 bytes) { memcpy(to, from, bytes); }
WF_DEVICE int count_bits(u64 x) { return __popcll(x); }
WF_DEVICE int leading_zeros(u32 x) { return __clz(static_cast<int>(x)); }

WF_DEVICE u32 wave_size() { return 32; }
WF_DEVICE void leave_kernel() { asm volatile("exit;" : : : "memory"); }

// NVRTC has no __builtin_constant_p. Instead the host looks for these comments in the optimised PTX.
WF_DEVICE bool is_bad_group_size(u32 size) {
  if (size - 1 >= wave_size() || (size & (size - 1)) != 0) {
    asm volatile("// wavefold: bad group size");
    return true;
  }
  asm volatile("// wavefold: good group size");
  return false;
}

WF_DEVICE u32 member_mask(lane_range lanes) {
  return lanes.count == 32 ? ~0U : ((1U << lanes.count) - 1) << lanes.first % 32;
}
WF_DEVICE u32 shuffle_word(lane_range lanes, u32 word, u32 from) {
  return __shfl_sync(member_mask(lanes), word, static_cast<int>(lanes.first % 32 + from));
}
WF_DEVICE u32 shuffle_word_xor(lane_range lanes, u32 word, u32 mask) {
  return __shfl_xor_sync(member_mask(lanes), word, static_cast<int>(mask));
}
WF_DEVICE u64 ballot(lane_range lanes, bool vote) {
  return (__ballot_sync(member_mask(lanes), vote) & member_mask(lanes)) >> lanes.first % 32;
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
WF_DEVICE void raise_to(u64 *word, u64 value) { atomicMax(word, value); }
template <merge How, class Word> WF_DEVICE Word fetch_merge(Word *word, Word value) {
  return How == merge::add      ? atomicAdd(word, value)
         : How == merge::max    ? atomicMax(word, value)
         : How == merge::bit_or ? atomicOr(word, value)
                                : atomicXor(word, value);
}
template <merge How, class Word> WF_DEVICE Word fetch_merge_in_block(Word *word, Word value) {
  return fetch_merge<How>(word, value);
}
WF_DEVICE void pause() {}

WF_DEVICE u32 lanes_with_bit(lane_range lanes, u32 word, u32 bit) {
  u32 alike;
  asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
               "vote.sync.ballot.b32 %0, set, %3; @!set not.b32 %0, %0; }"
               : "=&r"(alike)
               : "r"(word), "r"(bit), "r"(member_mask(lanes)));
  return alike;
}
// The match instruction takes a turn for each distinct byte, so it is slower than a ballot for each bit.
WF_DEVICE u64 lanes_with_byte(lane_range lanes, u32 byte) {
  u32 peers = member_mask(lanes);
  // In halves: ptxas would turn a byte into all seven predicates at once, and fails where it needs an eighth.
  const u32 halves[] = {byte, byte >> 4};
  WF_UNROLL
  for (const u32 half : halves) {
    WF_UNROLL
    for (u32 bit = 1; bit < 16; bit *= 4)
      asm("lop3.b32 %0, %0, %1, %2, 0x80;" // the compiler would leave this as two ands
          : "+r"(peers)
          : "r"(lanes_with_bit(lanes, half, bit)), "r"(lanes_with_bit(lanes, half, 2 * bit)));
  }
  return peers >> lanes.first % 32;
}

using two_words = uint2;
using four_words = uint4;
// No streaming hints: on Hopper they cost up to 2% of a copy's speed.
template <class Word> WF_DEVICE Word load_once(const Word *from) { return *from; }
template <class Word> WF_DEVICE void store_once(Word *to, Word word) { *to = word; }
WF_DEVICE void warm_line(const void * /*memory*/) {}
template <class Work> WF_DEVICE void with_wide_vectors(Work work) { work(); }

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

WF_DEVICE u32 afresh(u32 word) {
  asm volatile("" : "+r"(word));
  return word;
}

WF_DEVICE u32 uniform_afresh(lane_range /*lanes*/, u32 word) { return afresh(word); }
WF_DEVICE u32 here(u32 word) { return word; }
WF_DEVICE void finish_loads() {}

WF_DEVICE void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
  asm volatile("griddepcontrol.launch_dependents;");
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

#if __CUDA_ARCH__ >= 800
WF_DEVICE u16 float_to_bfloat(float x) {
  u16 bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
WF_DEVICE float float_minimum(float a, float b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
WF_DEVICE float float_maximum(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#endif

} // namespace wf::detail
