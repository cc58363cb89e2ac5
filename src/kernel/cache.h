/* The compiler, behind a disk cache. The cache is optional: no fault of its own ever reaches a caller. */
#pragma once
#include "base/files.h"
#include <stdbool.h>

/* `flags` are a user's, which end in NULL; there may be no list. */
wf_status wfi_compile_cached(const char *target, const char *source, const char *const *flags,
                             struct wfi_bytes *image, bool *was_cached);

enum { WFI_HASH_TEXT_BYTES = 33 };
/* Of the compiler's flags, and of `count` texts. */
void wfi_hash_with_flags(const char *const *texts, size_t count, char hash[WFI_HASH_TEXT_BYTES]);
