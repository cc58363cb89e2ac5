/* Named ranges on a profiler's timeline: NVTX's on NVIDIA, and elsewhere ROCTx's, if the process has it. */
#pragma once
#include <stdbool.h>

bool wfi_begin_range(const char *name);
void wfi_end_range(const bool *has_begun);

/* A range from here to the end of the block. */
#define WFI_PROFILED(name) \
  __attribute__((cleanup(wfi_end_range), unused)) const bool in_range = wfi_begin_range(name)
