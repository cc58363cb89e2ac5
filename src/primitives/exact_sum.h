/* WF_EXACT_SUM in a reduction: a scatter whose bins are its segments and columns. */
#pragma once
#include "binned_array.h"

struct wfi_exact_reduction {
  struct wfi_binned_array array;
  const struct wfi_primitive *plain; /* the reduction that it stands for, whose checks apply */
  void *plain_details;
  const wf_segments *segments; /* NULL: the whole array */
};

/* If `call` is an exact sum of floats, makes it one of bins, whose details are `own`, and returns true. */
bool wfi_make_exact(struct wfi_call *call, const wf_segments *segments, const wf_options *options,
                    struct wfi_exact_reduction *own);
/* That, and then wfi_run. */
wf_status wfi_run_reduction(struct wfi_call *call, const wf_segments *segments, const wf_options *options);
