/* A step that sorts a binned array's items into buckets of bins, as hip/bins/split.hpp describes. */
#pragma once
#include "bins.h"

struct wfi_split {
  /* What the caller gives, before it is planned. */
  struct wfi_binning_step step;
  struct wfi_buckets buckets;         /* without its arrays */
  struct wfi_crowded_buckets crowded; /* the caller fills in all of it, if any, before the launch */
  uint32_t group_bits;
  bool aligns_buckets;

  struct {
    size_t item_ranges, total, bins, items;
  } at; /* in the plain scratch */
};

extern const struct wfi_form wfi_splitting_form;
void wfi_list_splitting_kernels(wfi_build_in *add);

/* The scratch that the items take, each with its bin. */
uint64_t wfi_split_bytes(uint64_t room, wf_type item_type);
wf_status wfi_plan_split(const struct wfi_call *call, struct wfi_split *split, wf_type item_type);
/* It fills in the arrays of `buckets`. The moved items are at step.call.out. */
wf_status wfi_launch_split(struct wfi_split *split, struct wfi_finder finder);
