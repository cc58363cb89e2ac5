#include "call.h"

#include "platform/profiler.h"
#include "ready.h"
#include "rehearsal.h"
#include "watch.h"

static wf_status ready_and_launch(struct wfi_call *call) {
  WFI_TRY(wfi_make_ready(call));
  return call->options.prepare_only ? WF_OK : wfi_launch_ready(call);
}

static wf_status run(struct wfi_call *call, const wf_options *options) {
  WFI_TRY(wfi_take_known_mistake(call->queue->faults, call->queue->stream));
  WFI_TRY(wfi_check_call(call, options));
  WFI_PROFILED(wfi_shown_name(call));
  WFI_TRY(wfi_pick_config(call));
  if (call->has_work || call->options.prepare_only)
    WFI_TRY(call->queue->watcher[0] ? wfi_run_watched(call) : ready_and_launch(call));
  wfi_report_call(call);
  return WF_OK;
}

static wf_status run_with_plan(struct wfi_call *call, const wf_options *options) {
  struct wfi_plan plan = {0};
  call->plan = &plan;
  const wf_status status = run(call, options);
  call->plan = NULL;
  wfi_scratch_return(&call->queue->scratch);
  return wfi_blame_call(call, status);
}

wf_status wfi_run(struct wfi_call *call, const wf_options *options) {
  if (!call->queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL; make one with wf_queue_create", call->name);
  WFI_RETURN_ON_DEVICE(call->queue, call->name,
                       call->queue->is_recorded ? wfi_run_and_rehearse(call, options, run_with_plan)
                                                : run_with_plan(call, options));
}
