/* Users' text as source. Each piece keeps its own name and line numbers in a compiler's log. */
#pragma once
#include "registry.h"
#include <stdio.h>

#define WFI_USER_KERNEL "wavefold_kernel"
#define WFI_USER_PRELUDE "user/prelude.hpp"
/* The structs whose function() gives the operator, the lambda and options.store. */
#define WFI_OP_HOLDER "wf_user_op"
#define WFI_LAMBDA_HOLDER "wf_user_lambda"
#define WFI_STORE_HOLDER "wf_user_store"

/* The macros of WAVEFOLD_FLAGS, the types, and then those structs. False if there is no memory. */
bool wfi_print_user_code(FILE *source, const struct wfi_user_code *code);
/* A file of named kernels, from malloc; NULL if there is no memory. With a `function`, that one alone is
 * exported, and needs no WF_KERNEL. `macros` are -D and -U flags, ended by NULL. */
char *wfi_named_kernel_source(const char *file_name, const char *text, const char *function,
                              const char *const *macros);
