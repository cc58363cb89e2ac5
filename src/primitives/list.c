/* The one list of primitives. A line names the descriptor that its file defines. */
#include "call/primitive.h"

#define PRIMITIVES(X) \
  X(wfi_scan) \
  X(wfi_reduce) \
  X(wfi_adjacent_difference) \
  X(wfi_parallel_for) \
  X(wfi_generate) \
  X(wfi_set_up_engines) \
  X(wfi_select) \
  X(wfi_segmented_scan) \
  X(wfi_segmented_reduce) \
  X(wfi_reduce_by_key) \
  X(wfi_runs) \
  X(wfi_scan_by_key) \
  X(wfi_bound) \
  X(wfi_arg_reduce) \
  X(wfi_gather) \
  X(wfi_fill) \
  X(wfi_column_scan) \
  X(wfi_column_reduce) \
  X(wfi_column_arg_reduce) \
  X(wfi_row_difference) \
  X(wfi_exact_sum) \
  X(wfi_scatter) \
  X(wfi_parallel_scatter) \
  X(wfi_histogram) \
  X(wfi_sort) \
  X(wfi_sort_pairs) \
  X(wfi_segmented_sort) \
  X(wfi_top_k) \
  X(wfi_merge) \
  X(wfi_sort_by)

#define DECLARATION(descriptor) extern const struct wfi_primitive descriptor;
#define ADDRESS(descriptor) &(descriptor),
PRIMITIVES(DECLARATION)
const struct wfi_primitive *const wfi_primitives[] = {PRIMITIVES(ADDRESS) NULL};

const struct wfi_tunable *wfi_tunable(wf_primitive primitive) {
  for (const struct wfi_primitive *const *each = wfi_primitives; *each; ++each)
    if ((*each)->tunable && (*each)->tunable->id == primitive)
      return (*each)->tunable;
  return NULL;
}
