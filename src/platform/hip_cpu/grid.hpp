#pragma once
#include <cpu/runtime.h>
#include <hip/hip_runtime.h>

namespace wf::hip_cpu {

// As wfi_cpu_run, after what is in `stream`.
wf_status run_grid(const wfi_cpu_grid &grid, hipStream_t stream, char why[WFI_CPU_FAULT_BYTES]);

} // namespace wf::hip_cpu
