/* Checks of the arrays that a call is given. */
#pragma once
#include "platform/platform.h"
#include <wavefold/types.h>

struct wfi_array {
  const char *name;
  const void *start;
  size_t count; /* 0: the call does not touch it */
  wf_type type;
};

wf_status wfi_check_count(const char *name, size_t count);
/* Only the compiler knows a created type's alignment, so that is left to wfi_check_alignment. */
wf_status wfi_check_array(const wf_queue *queue, struct wfi_array array);
wf_status wfi_check_alignment(struct wfi_array array, size_t alignment);
bool wfi_overlap(struct wfi_array a, struct wfi_array b);
wf_status wfi_check_apart(struct wfi_array a, struct wfi_array b);
wf_status wfi_check_apart_or_same(struct wfi_array in, struct wfi_array out);
