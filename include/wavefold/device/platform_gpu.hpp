// What AMD and NVIDIA GPUs share of platform.hpp.
#pragma once
#include "base.hpp"
#if defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

#define WF_DEVICE __device__ inline __attribute__((always_inline))
#define WF_SHARED __shared__
#define WF_UNROLL _Pragma("unroll")
#define WF_NO_UNROLL _Pragma("unroll 1")
#define WF_INLINE_CALLS // WF_DEVICE has seen to it
#define WF_EXPORTED_DATA __device__ __attribute__((used))
#define WF_ENTRY(name, block_size, Arguments, ...) \
  extern "C" __global__ void __launch_bounds__(block_size) name(const Arguments arguments) { __VA_ARGS__; }

namespace wf::detail {

#if defined(__HIPCC_RTC__) || defined(__CUDACC_RTC__)
using standard_i64 = long long;
using standard_u64 = unsigned long long;
#else
using standard_i64 = long;
using standard_u64 = unsigned long;

#ifdef __HIP__
using gpu_stream = hipStream_t;
constexpr const char *platform_name = "amd";
#else
using gpu_stream = cudaStream_t;
constexpr const char *platform_name = "nvidia";
#endif

template <class Kernel>
__global__ void __launch_bounds__(1024) native_kernel(const typename Kernel::arguments arguments) {
  Kernel::run(arguments);
}
// Not <<< >>>, whose only status is the thread's last error, and that may be the program's own.
template <class Kernel>
int native_entry(const void *arguments, u32 blocks, u32 block_size, u32 shared_bytes, void *stream) {
  const auto *kernel = reinterpret_cast<const void *>(native_kernel<Kernel>);
  void *values[] = {const_cast<void *>(arguments)};
#ifdef __HIP__
  return hipLaunchKernel(kernel, blocks, block_size, values, shared_bytes, static_cast<gpu_stream>(stream));
#else
  if (shared_bytes > 0) // without this, a block gets 48 KiB at most
    if (const int error =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes))
      return error;
  return cudaLaunchKernel(kernel, blocks, block_size, values, shared_bytes, static_cast<gpu_stream>(stream));
#endif
}
#endif

WF_DEVICE u32 thread_index() { return threadIdx.x; }
WF_DEVICE u32 block_index() { return blockIdx.x; }
WF_DEVICE u32 multiply_high(u32 a, u32 b) { return __umulhi(a, b); }
template <class Word> WF_DEVICE void tell_host(Word *to, Word word) {
  *static_cast<volatile Word *>(to) = word;
}
template <class Word> WF_DEVICE Word load_cached(const Word *from) { return *from; }
WF_DEVICE void block_barrier() { __syncthreads(); }
WF_DEVICE void *dynamic_shared_memory() {
  extern __shared__ __attribute__((aligned(16))) u8 wf_dynamic_shared[];
  return wf_dynamic_shared;
}

} // namespace wf::detail
