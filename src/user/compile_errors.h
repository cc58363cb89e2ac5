/* What a compiler's log means to the user. Both rewrite the message of a failed compile. */
#pragma once
#include "registry.h"

/* Puts "file:line: error: ..." before the log: its first error, at the nearest place in users' text. `name`
 * is that of the text, for an error that has no such place. */
void wfi_lead_with_first_error(const char *name);
/* The same for a primitive's kernel, or WF_ERROR_ARGUMENT where the log shows a wrong size or conversion. */
wf_status wfi_explain_compile_error(wf_status status, const struct wfi_user_code *code);
