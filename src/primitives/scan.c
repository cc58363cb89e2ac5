#include "base/error.h"
#include "call/call.h"

static wf_status launch(struct wfi_call *call) {
  struct wfi_scan_arguments arguments = {
      .total = call->options.total,
      .exclusive = call->variant,
      .pipeline_depth = call->config.pipeline_depth,
      .init = wfi_init_of(call),
  };
  WFI_TRY(wfi_lease_slots(call, &arguments.slots));
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static wf_status wfi_scan(struct wfi_call *call, const wf_options *options) {
  return wfi_run(call, options, wfi_check_arguments, launch);
}

wf_status wf_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return wfi_scan(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SCAN, false, type, op, in, out, .n = n},
                  options);
}

wf_status wf_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return wfi_scan(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SCAN, true, type, op, in, out, .n = n},
                  options);
}
