/* The parts of a segmented call, for the calls that are built on one. */
#pragma once
#include "segment_list.h"

uint64_t wfi_bytes_to_reduce_segments(const wf_config *config, wf_type type, bool is_aligned);
uint64_t wfi_bytes_to_scan_segments(const wf_config *config, wf_type type, bool is_aligned);
/* The scratch of a reduction, with room for a first launch's cuts if it has one. */
void wfi_reserve_segment_trees(struct wfi_call *call, bool has_cuts);
