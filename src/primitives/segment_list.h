/* A call's segments, where its `details` starts with a wf_segments. */
#pragma once
#include "call/call.h"
#include <primitives/segments_arguments.h>

wf_status wfi_check_segments(struct wfi_call *call);
struct wfi_segment_list wfi_segment_list_of(const struct wfi_call *call);
