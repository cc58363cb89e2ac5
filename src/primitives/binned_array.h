/* Bins whose items come from an array or a map. */
#pragma once
#include "split.h"

/* Buckets of 2^bits bins, which blocks hold in 2^slot_bits words of shared memory. */
struct wfi_held_buckets {
  uint64_t count, part_items, most_for_a_block, most_crowded, most_parts;
  uint32_t bits, slot_bits;
  struct {
    size_t count_and_parts, crowded, parts;
  } at; /* in the plain scratch */
};

/* A call's `details` start with this. */
struct wfi_binned_array {
  struct wfi_bins bins;

  /* What the call gives, before it is planned. */
  struct wfi_term source, finder;
  wf_type mapped_type; /* what options.map takes, if that is not the call's type */
  bool has_any_order;  /* so that every slab would have to read every item */

  wf_type read_type;              /* of the items as the source gives them; 0 for ones */
  struct wfi_binning_step adding; /* it runs by the caller's tunable */
  struct wfi_split splits[2];     /* without a kernel where they are not needed */
  struct wfi_held_buckets held;
  bool holds_buckets; /* or else it adds to slabs */
  uint32_t blocks;
};

/* Its terms are a source, a finder and a rule. A primitive lists its built-in ones under its own tunable. */
extern const struct wfi_form wfi_adding_form;
extern const struct wfi_tunable wfi_scatter_tunable;

/* Sets the source and the items' type from `in` and options.map. With neither, every item is 1. */
void wfi_take_items(struct wfi_call *call, bool has_items);
wf_status wfi_plan_binned_array(struct wfi_call *call);
wf_status wfi_launch_binned_array(struct wfi_call *call);

/* For buckets.c. A step reads the caller's items, with any map, until it is told to read moved ones. */
struct wfi_term wfi_source_of(wf_type item_type);
void wfi_make_binning_step(const struct wfi_call *call, const struct wfi_form *form,
                           struct wfi_binning_step *step);
void wfi_read_moved_items(const struct wfi_binned_array *own, struct wfi_binning_step *step);

/* From buckets.c. The first shapes the buckets, and says whether they can serve within that much scratch. */
bool wfi_buckets_fit(struct wfi_call *call, uint64_t budget);
wf_status wfi_plan_buckets(struct wfi_call *call);
wf_status wfi_launch_buckets(struct wfi_call *call);
void wfi_list_bucket_kernels(wfi_build_in *add);
