/* A share's adjacent difference is the local one, given the last row of the share before. */
#include "share.h"
#include <primitives/adjacent_difference_arguments.h>
#include <stdlib.h>

static wf_status plan(struct wfi_share *share) { return wfi_plan_call(&share->given); }

static void reserve(struct wfi_share *share) {
  share->at.last_row = wfi_reserve_for_share(share, share->value_bytes);
}

static void *last_row(const struct wfi_share *share) {
  return wfi_plain_at(&share->given, share->at.last_row);
}

static wf_status summarize(struct wfi_share *share) {
  struct wfi_call *call = &share->given;
  struct wfi_adjacent_difference_arguments arguments = {
      .edges = last_row(share), .width = wfi_width(call), .phase = WFI_SAVE_LAST_ROW};
  if (!(share->totals = malloc(share->value_bytes)))
    return wfi_out_of_memory();
  WFI_TRY(wfi_launch_tiles(call, (arguments.width - 1) / call->config.block_size + 1, &arguments.span,
                           sizeof arguments));
  share->count = 1;
  return wfi_copy(call->queue->stream, share->totals, last_row(share), share->value_bytes);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  (void)whole;
  struct wfi_call *call = &share->given;
  if (call->n > 0 && before.count > 0) {
    WFI_TRY(wfi_copy_async(call->queue->stream, last_row(share), before.totals, share->value_bytes));
    call->details = last_row(share);
  }
  if (call->n > 0)
    WFI_TRY(call->primitive->launch(call));
  wfi_report_call(call);
  return WF_OK;
}

const struct wfi_share_kind wfi_difference_share = {plan, reserve, summarize, finish};
