/* A share's adjacent difference is the local one, with its first item mended. */
#include "share.h"
#include <primitives/adjacent_difference_arguments.h>

static wf_status plan(struct wfi_share *share) {
  share->at.last_item = wfi_reserve(&share->given, WFI_PLAIN, share->value_bytes);
  return wfi_plan_call(&share->given);
}

static void *last_item(const struct wfi_share *share) {
  return wfi_plain_at(&share->given, share->at.last_item);
}

static wf_status launch_phase(struct wfi_share *share, enum wfi_difference_phase phase) {
  struct wfi_adjacent_difference_arguments arguments = {.edges = last_item(share), .phase = phase};
  return wfi_launch_tiles(&share->given, 1, &arguments.span, sizeof arguments);
}

static wf_status summarize(struct wfi_share *share, uint64_t origin) {
  (void)origin;
  WFI_TRY(launch_phase(share, WFI_SAVE_LAST_ITEM));
  share->count = 1;
  return wfi_copy(share->given.queue->stream, share->totals, last_item(share), share->value_bytes);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  (void)whole;
  struct wfi_call *call = &share->given;
  if (call->n > 0)
    WFI_TRY(call->primitive->launch(call));
  if (call->n > 0 && before.count > 0) {
    WFI_TRY(wfi_copy_async(call->queue->stream, last_item(share), before.totals, share->value_bytes));
    WFI_TRY(launch_phase(share, WFI_MEND_FIRST_ITEM));
  }
  wfi_report_call(call);
  return WF_OK;
}

const struct wfi_share_kind wfi_difference_share = {plan, summarize, finish};
