/* Bins whose items come from an array or a map. */
#pragma once
#include "bins.h"

/* It runs by its caller's tunable. */
struct wfi_binning_step {
  struct wfi_primitive primitive;
  struct wfi_term terms[WFI_TERMS];
  struct wfi_call call;
};

/* A call's `details` start with this. */
struct wfi_binned_array {
  struct wfi_bins bins;

  /* What the call gives, before it is planned. */
  struct wfi_term source, finder;
  wf_type mapped_type; /* what options.map takes, if that is not the call's type */
  bool has_any_order;  /* so that every slab would have to read every item */

  wf_type read_type;                         /* of the items as the source gives them; 0 for ones */
  struct wfi_binning_step adding, splitting; /* the second has no kernel unless items are split */
  uint32_t blocks, buckets, bucket_bits;
  uint64_t split_room;
  struct {
    size_t item_ranges, bins_in_bucket, items;
  } at; /* in the plain scratch */
};

/* Its terms are a source, a finder and a rule. A primitive lists its built-in ones under its own tunable. */
extern const struct wfi_form wfi_adding_form;
extern const struct wfi_tunable wfi_scatter_tunable;
/* The `shared_bytes` of a primitive whose items may be split. */
uint64_t wfi_most_bytes_to_split(const wf_config *config, wf_type type, bool is_aligned);

/* Sets the source and the items' type from `in` and options.map. With neither, every item is 1. */
void wfi_take_items(struct wfi_call *call, bool has_items);
wf_status wfi_plan_binned_array(struct wfi_call *call);
