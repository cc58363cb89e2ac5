/* HIP's execution model on the CPU: blocks on threads, and work-items on fibers. */
#pragma once
#include <stdint.h>
#include <wavefold/error.h>

#ifdef __cplusplus
extern "C" {
#endif

struct wfi_cpu_grid {
  void *entry;
  const void *arguments;
  uint32_t blocks, block_size, shared_bytes, wave_size, threads;
  uint64_t schedule; /* 0: in order. Otherwise 1 + a seed; an odd seed starts the blocks last first. */
};

enum { WFI_CPU_FAULT_BYTES = 256 };

/* Returns when every block has run, or with the reason why not. */
wf_status wfi_cpu_run(const struct wfi_cpu_grid *grid, char why[WFI_CPU_FAULT_BYTES]);

#ifdef __cplusplus
}
#endif
