/* The launches of a segmented call, which a share's scan makes too. */
#pragma once
#include "call/call.h"

/* The scratch for the arguments' `cuts`. */
size_t wfi_cut_bytes(const struct wfi_call *call);
/* All but `slots` and `cuts`, for call->segments, whose offsets never fall. */
struct wfi_segmented_arguments wfi_segmented_arguments_of(const struct wfi_call *call);
/* Shares the segments out among tiles, and works through those. */
wf_status wfi_launch_segments(struct wfi_call *call, struct wfi_segmented_arguments *arguments);
