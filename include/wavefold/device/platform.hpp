// Everything in which the platforms' device code differs. No other device header tests for a platform.
//
// Each platform gives:
// - WF_DEVICE, WF_SHARED, WF_UNROLL, WF_NO_UNROLL, WF_INLINE_CALLS and WF_EXPORTED_DATA;
// - WF_ENTRY(name, block_size, Arguments, statement): a kernel, whose one parameter is `arguments`;
// - thread_index, block_index, wave_size, dynamic_shared_memory, block_barrier, tell_host, leave_kernel;
// - shuffle_word, shuffle_word_xor, ballot and wave_barrier, among a lane_range whose lanes all take part;
// - load_relaxed, store_relaxed, increment_wrapping and raise_to, at the device's scope; pause, for a spin;
// - lanes_with_byte, a ballot of the lanes that have the same one;
// - load_once and store_once, of 1 to 16 aligned bytes that caches need not keep; load_cached, of any that
// they should;
// - fetch_merge at the device's scope, and fetch_merge_in_block for shared memory, which return the old word;
// - prefetch, and wait_for_earlier_kernels where a launch may start early; both may do nothing;
// - warm_line, a prefetch of 64 bytes, and with_wide_vectors, which calls its argument; both for the CPU;
// - afresh, which returns its word, and may stop the compiler from reusing what it derived from it;
// - uniform_afresh, the same for a word that all lanes of a lane_range share;
// - here, which returns its word, and may stop the compiler from putting off its computation;
// - finish_loads, which may wait for every load now, so that the compiler adds no wait for them later;
// - is_bad_group_size, which fails to compile if it is constantly true;
// - platform_name and native_entry<Kernel>, for kernels compiled into a user's program;
// - standard_i64, standard_u64, copy_bytes, count_bits, leading_zeros and multiply_high;
// - half_to_float and float_to_half.
// It may also overload the templates float_to_bfloat, float_minimum and float_maximum with an instruction.
#pragma once

#if defined(__HIP_CPU_RT__) // its __syncthreads and threadIdx would bypass the library's launch
#error "Wavefold's device headers and HIP-CPU's cannot share a file; they bring HIP's keywords themselves"
#elif defined(__HIP__)
#include "platform_amd.hpp"
#elif defined(__CUDACC__)
#include "platform_nvidia.hpp"
#else
#include "platform_cpu.hpp"
#endif
