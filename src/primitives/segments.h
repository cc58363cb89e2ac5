/* The parts of a segmented call, for the calls that are built on one. Its `details` is a wf_segments. */
#pragma once
#include "call/call.h"
#include <primitives/segments_arguments.h>

extern const struct wfi_primitive wfi_segmented_scan;
/* A step that is planned for wfi_launch_segments, whatever its segments are. */
extern const struct wfi_primitive wfi_tiled_segmented_reduce;

uint64_t wfi_bytes_to_reduce_segments(const wf_config *config, wf_type type, bool is_aligned);
/* The scratch of a reduction, with room for a first launch's cuts if it has one. */
void wfi_reserve_segment_trees(struct wfi_call *call, bool has_cuts);
struct wfi_segmented_arguments wfi_segmented_arguments_of(const struct wfi_call *call);

static inline uint64_t wfi_blocks_to_cut(const struct wfi_call *call) {
  return call->tiles / call->config.block_size + 1;
}

/* Any first launch, and then the tiles. `arguments` starts the kernel's. */
wf_status wfi_launch_segments(struct wfi_call *call, uint64_t planning_blocks,
                              struct wfi_segmented_arguments *arguments, size_t argument_bytes);
