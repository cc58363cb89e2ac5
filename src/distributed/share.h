/* A call on a share, between its steps. It goes through the spine's checks and plan when it is opened, and
 * keeps its scratch until it is closed. */
#pragma once
#include "call/call.h"
#include "call/watch.h"
#include "steps.h"

struct wfi_share {
  enum wfi_share_call call;
  struct wfi_call given;
  struct wfi_operand operands[2];
  struct wfi_plan plan;
  struct wfi_stopwatch stopwatch;
  bool is_planned;
  size_t value_bytes;     /* of a row of totals */
  size_t lists;           /* of subtrees, each for some range of rows, that `finish` may have to upload */
  unsigned levels_in_all; /* the whole array has fewer than 2^this rows */
  uint64_t origin;
  size_t count; /* of its own subtrees */
  uint8_t levels[WFI_MAX_SUBTREES];
  unsigned char *totals;
  struct {
    size_t last_row, mapped, outer, own_totals, by_level, uploads;
  } at; /* in the plain scratch */

  /* For a scan or a reduction, whose own subtrees are segments. */
  struct wfi_primitive map_items;
  struct wfi_call mapping, reduction, scan;
  uint64_t offsets[WFI_MAX_SUBTREES + 1];
  unsigned char *uploaded; /* which must last until the queue has been waited for */
};

/* The steps, for one kind of call. */
struct wfi_share_kind {
  wf_status (*plan)(struct wfi_share *share);
  void (*reserve)(struct wfi_share *share);
  wf_status (*summarize)(struct wfi_share *share);
  wf_status (*finish)(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole);
};

extern const struct wfi_share_kind wfi_combining_share, wfi_difference_share;
extern const struct wfi_bin_steps wfi_bin_steps;
extern const struct wfi_primitive wfi_scan, wfi_reduce, wfi_adjacent_difference;

/* Plain scratch that is no part of any one of its calls. */
static inline size_t wfi_reserve_for_share(struct wfi_share *share, size_t bytes) {
  return wfi_reserve(&(struct wfi_call){.plan = &share->plan}, WFI_PLAIN, bytes);
}

/* What every kind of shared call does first, and last. */
wf_status wfi_check_shared_call(struct wfi_call *call, const wf_options *options);
void wfi_return_shared_scratch(wf_queue *queue);

wf_status wfi_digest_agreed(const struct wfi_call *call, enum wfi_share_call kind,
                            uint64_t agreed[WFI_AGREED_COUNT]);
