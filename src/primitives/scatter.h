/* The two scatters, as calls that are ready for the spine, or for a share's steps. */
#pragma once
#include "binned_array.h"
#include "range.h"

struct wfi_scatter {
  struct wfi_binned_array array;
  struct wfi_operand operands[3];
};

struct wfi_parallel_scatter {
  struct wfi_bins bins;
  struct wfi_operand out;
  const wf_range *given;
  struct wfi_range range;
  struct wfi_term terms[WFI_TERMS];
  struct wfi_call emitting;
  bool has_box;
};

/* Each returns a call without its name and queue, whose details are `own`. */
struct wfi_call wfi_scatter_call(struct wfi_scatter *own, wf_type type, wf_op op, wf_type index_type,
                                 const void *indices, const void *in, size_t n, void *out, size_t bins);
struct wfi_call wfi_parallel_scatter_call(struct wfi_parallel_scatter *own, const wf_range *range,
                                          const wf_function *body, wf_type type, wf_op op, void *out,
                                          size_t bins);
