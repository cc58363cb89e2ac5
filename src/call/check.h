/* The checks of a call. Nothing has been written when one refuses. */
#pragma once
#include "primitive.h"

wf_status wfi_check_call(struct wfi_call *call, const wf_options *options);
/* For a kernel with users' code, what only the compiler could tell. */
wf_status wfi_check_against_kernel(const struct wfi_call *call, const struct wfi_user_code *code);
/* For a primitive's check: lets its kernels report values that break this rule. */
wf_status wfi_watch_for(struct wfi_call *call, const char *rule);
