/* The steps of a call whose bins get items from every device. For each slab, a device adds its own items and
 * offers its words. Those of all devices are merged, by integer arithmetic, and each device finishes the sum.
 */
#pragma once
#include "steps.h"
#include <wavefold/kernels.h>

/* What a scatter has besides a wfi_share_request. */
struct wfi_scatter_request {
  size_t bins;
  wf_type index_type;
  const void *indices;
  const wf_range *range;
  const wf_function *body;
};

/* They merge as signed numbers, by WF_SUM, WF_MAX, WF_OR or WF_XOR. */
struct wfi_offered_words {
  int64_t *words;
  size_t count;
  wf_op op;
};

struct wfi_shared_bins;

struct wfi_bin_steps {
  /* As in wfi_share_steps. Devices that agree in their facts have the same number of slabs. */
  wf_status (*open)(const struct wfi_share_request *request, const struct wfi_scatter_request *scatter,
                    struct wfi_shared_bins **shared, struct wfi_share_facts *facts, uint64_t *slabs);
  /* Writes none of the caller's memory, and sets the facts' `maxima`. Only the first device's bins have a
   * start. */
  wf_status (*add)(struct wfi_shared_bins *shared, uint64_t slab, bool is_first,
                   struct wfi_share_facts *facts);
  /* These two take the `maxima` over all devices. The second waits for the results. */
  struct wfi_offered_words (*offer)(struct wfi_shared_bins *shared, const struct wfi_share_facts *facts);
  wf_status (*finish)(struct wfi_shared_bins *shared);
  void (*close)(struct wfi_shared_bins *shared); /* NULL does nothing */
};
