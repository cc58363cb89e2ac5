/* A share's adjacent difference is the local one, with its first item mended. */
#include "base/error.h"
#include "share.h"

static wf_status lease_one_item(struct wfi_call *call, enum wfi_difference_phase phase,
                                struct wfi_adjacent_difference_arguments *arguments) {
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, (size_t[WFI_ARENAS]){[WFI_PLAIN] = WFI_MAX_ITEM_BYTES}, &lease));
  *arguments = (struct wfi_adjacent_difference_arguments){.edges = lease.plain, .phase = phase};
  return WF_OK;
}

static wf_status open_share(struct wfi_share *share) {
  WFI_TRY(wfi_take_kernel(&share->given));
  struct wfi_call rehearsal = share->given;
  struct wfi_adjacent_difference_arguments unused;
  rehearsal.options.prepare_only = 1;
  WFI_TRY(wfi_launch_differences(&rehearsal));
  return lease_one_item(&share->given, WFI_SAVE_LAST_ITEM, &unused);
}

static wf_status summarize(struct wfi_share *share, uint64_t origin) {
  (void)origin;
  struct wfi_call *call = &share->given;
  struct wfi_adjacent_difference_arguments arguments;
  WFI_TRY(lease_one_item(call, WFI_SAVE_LAST_ITEM, &arguments));
  WFI_TRY(wfi_launch_tiles(call, 1, &arguments.span, sizeof arguments));
  share->count = 1;
  return wfi_copy(call->queue->stream, share->totals, arguments.edges, share->value_bytes);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  (void)whole;
  struct wfi_call *call = &share->given;
  if (call->n > 0)
    WFI_TRY(wfi_launch_differences(call));
  if (call->n > 0 && before.count > 0) {
    struct wfi_adjacent_difference_arguments arguments;
    WFI_TRY(lease_one_item(call, WFI_MEND_FIRST_ITEM, &arguments));
    WFI_TRY(wfi_upload(call->queue->stream, arguments.edges, before.totals, share->value_bytes));
    WFI_TRY(wfi_launch_tiles(call, 1, &arguments.span, sizeof arguments));
  }
  wfi_report_call(call);
  return WF_OK;
}

const struct wfi_share_kind wfi_difference_share = {open_share, summarize, finish};
