/* A call on a share, between its steps. It goes through the spine's checks and plan when it is opened, and
 * keeps its scratch until it is closed. */
#pragma once
#include "call/call.h"
#include "steps.h"

struct wfi_share {
  enum wfi_share_call call;
  struct wfi_call given;
  struct wfi_operand operands[2];
  struct wfi_plan plan;
  size_t value_bytes;
  size_t most_subtrees; /* that `finish` may be given, with its own */
  size_t count;         /* of its own subtrees */
  uint8_t levels[WFI_MAX_SUBTREES];
  unsigned char totals[WFI_MAX_SUBTREES * WFI_MAX_ITEM_BYTES];
  struct {
    size_t last_item, mapped, outer, own_totals, uploads;
  } at; /* in the plain scratch */

  /* For a scan or a reduction, whose own subtrees are segments. */
  struct wfi_primitive map_items;
  struct wfi_call mapping, reduction, scan;
  wf_segments segments;
  uint64_t offsets[WFI_MAX_SUBTREES + 1];
  unsigned char *uploaded; /* which must last until the queue has been waited for */
};

/* The three steps, for one kind of call. */
struct wfi_share_kind {
  wf_status (*plan)(struct wfi_share *share);
  wf_status (*summarize)(struct wfi_share *share, uint64_t origin);
  wf_status (*finish)(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole);
};

extern const struct wfi_share_kind wfi_combining_share, wfi_difference_share;
extern const struct wfi_primitive wfi_scan, wfi_reduce, wfi_adjacent_difference;

wf_status wfi_digest_agreed(const struct wfi_share *share, uint64_t agreed[WFI_AGREED_COUNT]);
