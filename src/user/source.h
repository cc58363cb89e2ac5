/* The source of kernels that hold users' text. Each piece keeps its own name and line numbers in a
 * compiler's log. Sources are from malloc, and NULL if there is no memory. */
#pragma once
#include "kernel/key.h"

#define WFI_USER_KERNEL "wavefold_kernel"

char *wfi_user_kernel_source(const struct wfi_key *key);
/* A file of named kernels. With a `function`, that one alone is exported, and needs no WF_KERNEL.
 * `macros` are -D and -U flags, ended by NULL. */
char *wfi_named_kernel_source(const char *file_name, const char *text, const char *function,
                              const char *const *macros);

/* For a failed compile: WF_ERROR_ARGUMENT where the log shows a wrong size or conversion. */
wf_status wfi_explain_compile_error(wf_status status);

/* device.hpp and its parts as one text, which follows wfi_kernel_library. */
extern const char wfi_user_library[];
