/* Copies between a caller's struct, which starts with its own size, and this release's. */
#pragma once
#include <stddef.h>
#include <wavefold/error.h>

/* Fields that the caller's lacks become zero. Non-zero ones that ours lacks are refused. */
wf_status wfi_struct_in(const char *name, void *ours, size_t our_size, const void *theirs);
/* Fills as much as the caller's has, and keeps its `struct_size`. */
wf_status wfi_struct_out(const char *name, void *theirs, const void *ours, size_t our_size);
