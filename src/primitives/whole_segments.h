/* Whether a segmented reduction gives each segment an owner, and how. The kernel is in whole_segments.hpp. */
#pragma once
#include "call/call.h"
#include <primitives/segments_arguments.h>

/* If the call suits owners, this fills `whole`, and cuts the call into their tiles. */
bool wfi_plan_whole_segments(struct wfi_call *call, struct wfi_whole_segments *whole);

/* True if the call has rows for the teams of short_rows.hpp. */
bool wfi_has_short_rows(const struct wfi_call *call);
