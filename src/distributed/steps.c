#include "base/error.h"
#include "share.h"
#include "user/types.h"
#include <stdlib.h>

static const struct wfi_share_kind *kind_of(const struct wfi_call *call) {
  return call->primitive == WF_PRIMITIVE_ADJACENT_DIFFERENCE ? &wfi_difference_share : &wfi_combining_share;
}

static wf_type accumulator_of(wf_type type) {
  if (wf_type_size(type) >= 4)
    return type;
  return wfi_is_float(type) ? WF_F32 : type == wfi_unsigned(type) ? WF_U32 : WF_I32;
}

static wf_status open_on_device(struct wfi_share *share, const wf_options *options,
                                struct wfi_share_facts *facts) {
  struct wfi_call *call = &share->given;
  bool capturing = false;
  WFI_TRY(wfi_check_arguments(call, options));
  WFI_TRY(wfi_pick_config(call, false));
  WFI_TRY(wfi_stream_is_capturing(call->queue->stream, &capturing));
  if (capturing)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "the call waits for other ranks, so it cannot be captured in a graph");

  const bool combines = kind_of(call) == &wfi_combining_share;
  const wf_type held =
      combines && !wfi_is_created(call->out_type) ? accumulator_of(call->out_type) : call->out_type;
  share->value_bytes = wf_type_size(held);
  *facts = (struct wfi_share_facts){
      .value_type = call->op <= WF_SUBTRACT ? held : 0,
      .value_bytes = share->value_bytes,
      .wants_whole = call->primitive == WF_PRIMITIVE_REDUCE || call->options.total,
      .prepares = call->options.prepare_only,
  };
  wfi_digest_agreed(call, facts->agreed);
  return kind_of(call)->open(share);
}

static wf_status open_share(const struct wfi_share_request *request, struct wfi_share **opened,
                            struct wfi_share_facts *facts) {
  if (!request->queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL; make one with wf_queue_create", request->name);
  struct wfi_share *share = *opened = calloc(1, sizeof *share);
  if (!share)
    return wfi_blame(request->name, wfi_out_of_memory());
  share->given =
      (struct wfi_call){request->name, request->queue, request->primitive, request->exclusive, request->type,
                        request->op,   request->in,    request->out,       .n = request->n};
  WFI_RETURN_ON_DEVICE(request->queue, request->name, open_on_device(share, request->options, facts));
}

static wf_status summarize_on_device(struct wfi_share *share, uint64_t origin, struct wfi_subtrees *own) {
  if (share->given.n > 0)
    WFI_TRY(kind_of(&share->given)->summarize(share, origin));
  *own = (struct wfi_subtrees){share->count, share->levels, share->totals};
  return wfi_take_fault(share->given.queue);
}

static wf_status summarize(struct wfi_share *share, uint64_t origin, struct wfi_subtrees *own) {
  WFI_RETURN_ON_DEVICE(share->given.queue, share->given.name, summarize_on_device(share, origin, own));
}

static wf_status finish_on_device(struct wfi_share *share, struct wfi_subtrees before,
                                  struct wfi_subtrees whole) {
  wf_queue *queue = share->given.queue;
  const wf_status launched = kind_of(&share->given)->finish(share, before, whole);
  const wf_status waited = wfi_stream_wait(queue->stream);
  return waited != WF_OK ? waited : launched != WF_OK ? launched : wfi_take_fault(queue);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  WFI_RETURN_ON_DEVICE(share->given.queue, share->given.name, finish_on_device(share, before, whole));
}

static void close_share(struct wfi_share *share) {
  if (share) {
    wfi_scratch_return(&share->given.queue->scratch);
    free(share->uploaded);
  }
  free(share);
}

const struct wfi_share_steps *wf_private_share_steps(void) {
  static const struct wfi_share_steps steps = {WFI_SHARE_REVISION, wfi_set_error, open_share,
                                               summarize,          finish,        close_share};
  return &steps;
}
