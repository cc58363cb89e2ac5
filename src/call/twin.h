/* The vendor's twin of a primitive, in the place of our kernel, where the config asks for that. */
#pragma once
#include "primitive.h"

bool wfi_twin_serves(const struct wfi_call *call);
wf_status wfi_plan_twin(struct wfi_call *call);
wf_status wfi_launch_twin(struct wfi_call *call);
