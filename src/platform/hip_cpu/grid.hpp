#pragma once
#include <cpu/runtime.h>
#include <hip/hip_runtime.h>

namespace wf::hip_cpu {

// Two of HIP-CPU's threads take work from the null stream, so its later work can overtake the earlier,
// and so can a wait for that stream alone.
inline hipError_t wait_for(hipStream_t stream) {
  return stream ? hipStreamSynchronize(stream) : hipDeviceSynchronize();
}

// As wfi_cpu_run, after what is in `stream`.
wf_status run_grid(const wfi_cpu_grid &grid, hipStream_t stream, char why[WFI_CPU_FAULT_BYTES]);

} // namespace wf::hip_cpu
