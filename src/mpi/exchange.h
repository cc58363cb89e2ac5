/* How ranks tell each other of their shares. Each way fills in `before` and, if it is wanted, `whole`. */
#pragma once
#include "ranks.h"

/* A range of items, as its largest aligned subtrees. MPI's operations get no context, so it carries its own.
 */
struct wfi_range {
  uint64_t end;
  int32_t type, op;
  uint64_t count;
  uint8_t levels[WFI_MAX_SUBTREES];
  uint64_t totals[WFI_MAX_SUBTREES]; /* side by side, however narrow */
};

struct wfi_last_item {
  uint64_t count;
  unsigned char bytes[WFI_MAX_ITEM_BYTES];
};

struct wfi_exchange {
  struct wfi_share_facts facts;
  wf_op op;
  bool wants_before;
  uint64_t origin;
  struct wfi_subtrees own, before, whole;

  /* What those two point to. */
  struct wfi_range range_before, whole_range;
  struct wfi_last_item last_item;
  void *gathered, *counts;
};

wf_status wfi_pass_last_item(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
/* For the built-in operators, which the host can apply. */
wf_status wfi_merge_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
wf_status wfi_gather_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
void wfi_release_gathered(struct wfi_exchange *exchange);

/* *right = op(*left, *right), as a kernel rounds it. `type` has 4 or 8 bytes. */
void wfi_combine_on_host(wf_type type, wf_op op, const void *left, void *right);
