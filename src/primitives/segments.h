/* The parts of a segmented call, for the calls that are built on one. Its `details` is a wf_segments. */
#pragma once
#include "call/call.h"
#include <primitives/segments_arguments.h>

extern const struct wfi_primitive wfi_segmented_scan, wfi_segmented_reduce;

uint64_t wfi_segments_shared_bytes(const wf_config *config, wf_type type, bool are_regular);
wf_status wfi_plan_segments(struct wfi_call *call);
struct wfi_segmented_arguments wfi_segmented_arguments_of(const struct wfi_call *call);
/* Shares the segments out among tiles, and works through those. `arguments` starts the kernel's. */
wf_status wfi_launch_segments(struct wfi_call *call, struct wfi_segmented_arguments *arguments,
                              size_t argument_bytes);
