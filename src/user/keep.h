#pragma once
#include <wavefold/error.h>

/* Under WAVEFOLD_KEEP, writes a kernel's source to that folder, as NAME-HASH.hip. */
wf_status wfi_keep_source(const char *name, const char *source);
