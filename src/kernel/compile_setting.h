/* WAVEFOLD_COMPILE. Under `never` there is no cache either, which could hide what a bundle lacks. */
#pragma once
#include <stdbool.h>
#include <wavefold/error.h>

bool wfi_never_compiles(void);
/* Fails under `never`, and for a value that is not known. */
wf_status wfi_check_may_compile(void);
