/* Finding runs of equal keys, as a step of the calls by key. */
#pragma once
#include "call/call.h"
#include <primitives/runs_arguments.h>

/* The parent's first operands are those of wf_runs. The step takes over its `device_n`. */
wf_status wfi_plan_runs(const struct wfi_call *parent, struct wfi_call *step);
/* `arguments` has the outputs besides the first keys and the count. */
wf_status wfi_launch_runs(struct wfi_call *call, struct wfi_runs_arguments *arguments);
