/* Clearing by a kernel of ours, for graphs on AMD: ROCm 7.0 can replay a captured memset wrongly. */
#pragma once
#include "kernel/key.h"
#include "platform/platform.h"

extern const struct wfi_key wfi_clearing_kernel;

/* `memory` and `bytes` are multiples of 8. */
wf_status wfi_clear_by_kernel(const struct wfi_device *device, void *stream, void *memory, size_t bytes);
