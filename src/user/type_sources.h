/* The sources of the created types that a kernel needs, joined so that they may repeat each other. */
#pragma once
#include "registry.h"
#include <stdio.h>

/* Starts the message of a static_assert that means a bad argument. */
#define WFI_REFUSAL "wavefold refuses: "
#define WFI_OWN_LINES "\n#line 1 \"wavefold/entry\"\n"

/* False if there is no memory. */
bool wfi_print_types(FILE *source, const struct wfi_user_code *code);
/* A digest of those sources, which is the same in any process that has them. */
bool wfi_digest_types(const struct wfi_user_code *code, uint64_t *digest);
