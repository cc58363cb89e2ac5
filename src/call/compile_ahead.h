#pragma once
#include "primitive.h"

/* Loads the first kernel that a checked call would have under each config, on all of this process's cores.
 * What fails is left for the call that needs it. */
void wfi_compile_ahead(const struct wfi_call *call, const wf_config *configs, size_t count);
