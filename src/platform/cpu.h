/* The cpu and hip-cpu platforms have the same kernels, memory and compiler, which are in cpu.c and
 * cpu_compile.c. Each runtime, cpu_runtime.c or hip_cpu/runtime.cpp, adds streams and these. */
#pragma once
#include "platform.h"
#include <cpu/runtime.h>

/* Names the platform, and changes whatever else the runtime has its own way. */
wf_status wfi_cpu_configure(struct wfi_device *device);
/* Returns when every block has run. */
wf_status wfi_cpu_launch(void *stream, const struct wfi_cpu_grid *grid);
