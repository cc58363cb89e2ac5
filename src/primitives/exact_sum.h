/* WF_EXACT_SUM in a reduction: a scatter whose bins are its segments and columns. */
#pragma once
#include "binned_array.h"

struct wfi_exact_reduction {
  struct wfi_binned_array array;
  const struct wfi_primitive *plain; /* the reduction that it stands for, whose checks apply */
  void *plain_details;
  const wf_segments *segments; /* NULL: the whole array, or runs */
  struct wfi_call find_runs;
};

/* Turns a reduction that has not been checked into a sum in bins, whose details are `own`. */
void wfi_reduce_in_bins(struct wfi_call *call, const wf_segments *segments, struct wfi_exact_reduction *own);

/* As wfi_run, for reductions that take WF_EXACT_SUM. */
wf_status wfi_run_reduction(struct wfi_call *call, const wf_segments *segments, const wf_options *options);
wf_status wfi_run_reduction_by_key(struct wfi_call *call, const wf_options *options);
