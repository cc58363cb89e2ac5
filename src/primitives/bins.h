/* The bins of a scatter, a histogram or an exact sum, which hip/bins/arguments.h describes. For each slab of
 * them, one kernel adds the items and another finishes the results. */
#pragma once
#include "call/call.h"
#include <bins/arguments.h>

enum { WFI_BIN_OPTIONS = WFI_TAKES_INIT | WFI_TAKES_STORE | WFI_TAKES_DEVICE_N };

/* A call's `details` start with this. */
struct wfi_bins {
  /* What the call gives, before they are planned. */
  struct wfi_finder finder;
  wf_type item_type; /* 0 if they only count */
  wf_status (*add)(struct wfi_call *call, struct wfi_slab slab);
  bool are_shared; /* with other devices, which must cut them into the same slabs */

  /* Found by wfi_choose_rule. */
  uint64_t count;
  struct wfi_term rule;
  int first_digit;
  uint32_t digits, planes, cached_word_bytes;
  bool is_exact, marks_hits;

  /* Found by wfi_plan_slabs. */
  uint64_t slab_bins, slabs;
  struct wfi_cache_shape cache;
  uint32_t cache_bytes;
  struct wfi_term finishing_terms[WFI_TERMS];
  struct wfi_call finishing;
};

struct wfi_binning_step {
  struct wfi_primitive primitive;
  struct wfi_term terms[WFI_TERMS];
  struct wfi_call call;
};

/* For a primitive's check: the operator, and options.accumulate. It turns WF_EXACT_SUM into WF_SUM. */
wf_status wfi_check_bins(struct wfi_call *call);

/* A primitive's plan calls these two, in this order. A slab takes at most `budget` bytes, and at most the
 * usual number of bins unless the config gives another. */
void wfi_choose_rule(struct wfi_call *call);
wf_status wfi_plan_slabs(struct wfi_call *call, uint64_t budget, uint64_t usual_slab_bins);
/* What is left of the scratch that the manual promises to stay within, for a call that reads this many bytes.
 */
uint64_t wfi_bins_budget(const struct wfi_call *call, uint64_t input_bytes);
uint64_t wfi_slab_bins_within(const struct wfi_call *call, uint64_t budget, uint64_t usual_bins);

/* A `choose_kernel` for a step whose `details` are its WFI_TERMS terms. */
void wfi_take_given_terms(const struct wfi_call *step, struct wfi_key *key);
/* For a step that is in no table. It takes its tunable's shape for that type, or the one in options.config.
 */
void wfi_shape_binning_step(const struct wfi_call *call, struct wfi_binning_step *step,
                            const struct wfi_tunable *tunable, wf_type type);
void wfi_list_finishing_kernels(wfi_build_in *add);
/* For slabs of that many bins in all, which are used `turns` times. wfi_plan_slabs calls it. */
wf_status wfi_plan_finishing(struct wfi_call *call, uint64_t bins_at_once, uint64_t turns);
/* A step that writes the call's results. It sets the first two terms: a sink, and a rule. */
struct wfi_call wfi_finishing_step(const struct wfi_call *call, const struct wfi_primitive *primitive,
                                   struct wfi_term terms[WFI_TERMS]);
struct wfi_finishing_arguments wfi_finishing_arguments_of(const struct wfi_call *call, struct wfi_slab slab);

struct wfi_slab wfi_slab_at(const struct wfi_call *call, uint64_t index);
wf_status wfi_finish_slab(struct wfi_call *call, struct wfi_slab slab);
/* A primitive's `launch`. */
wf_status wfi_launch_slabs(struct wfi_call *call);
