#include "base/error.h"
#include "call/call.h"

wf_status wfi_launch_differences(struct wfi_call *call) {
  struct wfi_adjacent_difference_arguments arguments = {.right = call->variant};
  if (call->in == call->out && call->tiles > 1) {
    /* A tile's neighbouring item may be overwritten before the tile runs, so all of those are saved first. */
    struct wfi_lease lease;
    WFI_TRY(
        wfi_lease(call, (size_t[WFI_ARENAS]){[WFI_PLAIN] = call->tiles * wf_type_size(call->type)}, &lease));
    arguments.edges = lease.plain;
    arguments.phase = WFI_SAVE_EDGES;
    WFI_TRY(wfi_launch_tiles(call, (call->tiles - 1) / call->config.block_size + 1, &arguments.span,
                             sizeof arguments));
    arguments.phase = WFI_DIFFERENCES;
  }
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

wf_status wf_adjacent_difference(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                                 const wf_options *options) {
  return wfi_run(
      &(struct wfi_call){__func__, queue, WF_PRIMITIVE_ADJACENT_DIFFERENCE, false, type, op, in, out, .n = n},
      options, wfi_check_arguments, wfi_launch_differences);
}

wf_status wf_adjacent_difference_right(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                       size_t n, const wf_options *options) {
  return wfi_run(
      &(struct wfi_call){__func__, queue, WF_PRIMITIVE_ADJACENT_DIFFERENCE, true, type, op, in, out, .n = n},
      options, wfi_check_arguments, wfi_launch_differences);
}
