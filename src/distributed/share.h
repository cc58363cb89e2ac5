/* A call on a share, between its steps. */
#pragma once
#include "call/call.h"
#include "steps.h"

struct wfi_share {
  struct wfi_call given;
  size_t value_bytes;
  size_t count; /* of its own subtrees */
  uint8_t levels[WFI_MAX_SUBTREES];
  unsigned char totals[WFI_MAX_SUBTREES * WFI_MAX_ITEM_BYTES];

  /* For a scan or a reduction, whose own subtrees are segments. */
  struct wfi_call reduction, scan;
  uint64_t offsets[WFI_MAX_SUBTREES + 1];
  struct wfi_tagged_slots slots;
  unsigned char *uploaded; /* which must last until the queue has been waited for */
};

/* The three steps, for one kind of call. */
struct wfi_share_kind {
  wf_status (*open)(struct wfi_share *share);
  wf_status (*summarize)(struct wfi_share *share, uint64_t origin);
  wf_status (*finish)(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole);
};

extern const struct wfi_share_kind wfi_combining_share, wfi_difference_share;

void wfi_digest_agreed(const struct wfi_call *call, uint64_t agreed[WFI_AGREED_COUNT]);
