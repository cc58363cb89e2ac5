#include "share.h"

#include "call/rehearsal.h"
#include "platform/profiler.h"
#include <stdlib.h>

static const struct wfi_share_kind *kind_of(const struct wfi_share *share) {
  return share->call == WFI_DIFFERENCE ? &wfi_difference_share : &wfi_combining_share;
}

static wf_type accumulator_of(wf_type type) {
  if (wf_type_size(type) >= 4)
    return type;
  return wfi_is_float(type) ? WF_F32 : type == wfi_unsigned(type) ? WF_U32 : WF_I32;
}

/* The call waits anyway, and its ranks must know their rows to find their places. */
static wf_status read_device_n(struct wfi_call *call) {
  uint64_t limit = call->n;
  if (call->options.device_n)
    WFI_TRY(wfi_copy(call->queue->stream, &limit, call->options.device_n, sizeof limit));
  call->n = limit < call->n ? limit : call->n;
  call->options.device_n = NULL;
  return WF_OK;
}

wf_status wfi_check_shared_call(struct wfi_call *call, const wf_options *options) {
  bool capturing = false;
  WFI_TRY(wfi_check_call(call, options));
  WFI_TRY(wfi_stream_is_capturing(call->queue->stream, &capturing));
  if (capturing)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "the call waits for other ranks, so it cannot be captured in a graph");
  return WF_OK;
}

static wf_status replan(const void *planned, wf_queue *pretended, uint64_t n) {
  struct wfi_share share = *(const struct wfi_share *)planned;
  WFI_TRY(wfi_pretend(&share.given, pretended, n, &share.plan));
  return kind_of(&share)->plan(&share);
}

static wf_status open_on_device(struct wfi_share *share, const wf_options *options, int shares,
                                struct wfi_share_facts *facts) {
  struct wfi_call *call = &share->given;
  WFI_TRY(wfi_check_shared_call(call, options));
  WFI_TRY(read_device_n(call));
  WFI_TRY(wfi_pick_config(call));

  const bool combines = kind_of(share) == &wfi_combining_share;
  const wf_type held = !combines                        ? (call->lambda ? call->out_type : call->type)
                       : wfi_is_created(call->out_type) ? call->out_type
                                                        : accumulator_of(call->out_type);
  share->value_bytes = wfi_width(call) * wf_type_size(held);
  *facts = (struct wfi_share_facts){
      .value_type = call->op <= WF_SUBTRACT ? held : 0,
      .width = wfi_width(call),
      .value_bytes = share->value_bytes,
      .rows = call->n,
      .wants_whole = share->call == WFI_REDUCTION || call->options.total,
      .prepares = call->options.prepare_only,
  };
  /* The host merges subtrees where it can, and otherwise hands over all of every share's. */
  share->lists = facts->value_type ? 3 : 2 * (size_t)shares;
  WFI_TRY(wfi_digest_agreed(call, share->call, facts->agreed));
  WFI_TRY(kind_of(share)->plan(share));
  share->is_planned = true;
  return wfi_rehearse(call, replan, share);
}

static wf_status open_share(const struct wfi_share_request *request, int shares, struct wfi_share **opened,
                            struct wfi_share_facts *facts) {
  if (!request->queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL; make one with wf_queue_create", request->name);
  struct wfi_share *share = *opened = calloc(1, sizeof *share);
  if (!share)
    return wfi_blame(request->name, wfi_out_of_memory());
  static const struct wfi_primitive *const local[] = {&wfi_scan, &wfi_scan, &wfi_reduce,
                                                      &wfi_adjacent_difference};
  share->call = request->call;
  share->stopwatch = wfi_start_stopwatch();
  share->operands[0] = (struct wfi_operand){"in", request->in, request->type, request->n, .use = WFI_SOURCE};
  share->operands[1] = (struct wfi_operand){"out",        request->out,
                                            WFI_OUT_TYPE, request->call == WFI_REDUCTION ? 1 : request->n,
                                            WFI_SINK,     .same_as = "in"};
  share->given = (struct wfi_call){local[request->call],
                                   request->name,
                                   request->queue,
                                   request->type,
                                   request->op,
                                   request->n,
                                   WFI_OPERANDS(share->operands),
                                   .variant = request->call == WFI_EXCLUSIVE_SCAN,
                                   .plan = &share->plan};
  WFI_RETURN_ON_DEVICE(request->queue, request->name,
                       wfi_blame_call(&share->given, open_on_device(share, request->options, shares, facts)));
}

static wf_status reserve(struct wfi_share *share, unsigned levels) {
  share->levels_in_all = levels;
  kind_of(share)->reserve(share);
  WFI_RETURN_ON_DEVICE(share->given.queue, share->given.name, wfi_lease_scratch(&share->given));
}

static wf_status summarize_on_device(struct wfi_share *share, uint64_t origin, struct wfi_subtrees *own) {
  WFI_PROFILED(wfi_shown_name(&share->given));
  share->origin = origin;
  if (share->given.n > 0)
    WFI_TRY(kind_of(share)->summarize(share));
  *own = (struct wfi_subtrees){share->count, share->levels, share->totals};
  return wfi_queue_fault(share->given.queue);
}

static wf_status summarize(struct wfi_share *share, uint64_t origin, struct wfi_subtrees *own) {
  WFI_RETURN_ON_DEVICE(share->given.queue, share->given.name, summarize_on_device(share, origin, own));
}

static wf_status finish_on_device(struct wfi_share *share, struct wfi_subtrees before,
                                  struct wfi_subtrees whole) {
  WFI_PROFILED(wfi_shown_name(&share->given));
  wf_queue *queue = share->given.queue;
  const wf_status launched = kind_of(share)->finish(share, before, whole);
  const wf_status waited = wfi_stream_wait(queue->stream);
  return waited != WF_OK ? waited : launched != WF_OK ? launched : wfi_queue_fault(queue);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  WFI_RETURN_ON_DEVICE(share->given.queue, share->given.name, finish_on_device(share, before, whole));
}

void wfi_return_shared_scratch(wf_queue *queue) {
  int previous = 0;
  const bool entered = wfi_device_enter(&queue->device, &previous) == WF_OK;
  wfi_scratch_return(&queue->scratch);
  if (entered)
    wfi_device_leave(&queue->device, previous);
}

static void close_share(struct wfi_share *share) {
  if (!share)
    return;
  if (share->is_planned)
    wfi_tell_of_waited_call(&share->given, share->stopwatch);
  wfi_return_shared_scratch(share->given.queue);
  free(share->uploaded);
  free(share->totals);
  free(share);
}

const struct wfi_share_steps *wf_private_share_steps(void) {
  static const struct wfi_share_steps steps = {
      WFI_SHARE_REVISION, wfi_set_error, open_share, reserve, summarize, finish, close_share, &wfi_bin_steps};
  return &steps;
}
