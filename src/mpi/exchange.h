/* How ranks tell each other of their shares. Each way fills in `before` and, if it is wanted, `whole`. */
#pragma once
#include "ranks.h"

struct wfi_exchange {
  struct wfi_share_facts facts;
  wf_op op;
  bool wants_before;
  uint64_t origin;
  struct wfi_subtrees own, before, whole;

  /* What those two point to. */
  void *messages;
  size_t message_bytes;
  void *gathered, *counts;
};

/* For the next two, whose messages have at most this many subtrees. It involves no other rank. */
wf_status wfi_make_room_for_messages(const struct wfi_ranks *ranks, size_t subtrees,
                                     struct wfi_exchange *exchange);
wf_status wfi_pass_last_row(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
/* For the built-in operators, which the host can apply. */
wf_status wfi_merge_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
wf_status wfi_gather_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange);
void wfi_release_exchange(struct wfi_exchange *exchange);

/* *right = op(*left, *right), as a kernel rounds it. `type` has 4 or 8 bytes. */
void wfi_combine_on_host(wf_type type, wf_op op, const void *left, void *right);
