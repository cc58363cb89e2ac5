/* Just enough of C++'s syntax to join the sources of users' types, which may repeat each other. */
#pragma once
#include "base/text.h"
#include <stdbool.h>

/* The next declaration at file scope, from `text` on. It is empty at the end. */
struct wfi_span wfi_next_declaration(const char *text);
/* Whether the text has `struct name {`, or a typedef's `} name;`. */
bool wfi_defines(const char *text, const char *name);
