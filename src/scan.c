#include "call.h"
#include "error.h"

static wf_status launch(struct wfi_call *call) {
  /* One slot a tile, and two for each group of them. A group has a wave's lanes, and 2 at least. */
  const uint32_t lanes = call->config.block_size < 32 ? call->config.block_size : 32;
  const uint64_t slots = call->tiles + call->tiles / (lanes > 1 ? lanes : 2) * 2;
  size_t bytes[WFI_ARENAS] = {0};
  if (call->tiles > 1 || call->config.pipeline_depth > 1) {
    bytes[WFI_COUNTERS] = sizeof(uint32_t);
    bytes[WFI_SLOTS] = slots * wfi_slot_bytes(call);
  }
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, bytes, &lease));

  struct wfi_scan_arguments arguments = {
      .board = lease.board,
      .total = call->options.total,
      .exclusive = call->variant,
      .pipeline_depth = call->config.pipeline_depth,
      .prefetch = call->config.prefetch == WF_ON,
      .init = wfi_init_of(call),
  };
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

wf_status wf_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SCAN, false, type, op, in, out, .n = n},
                 options, launch);
}

wf_status wf_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SCAN, true, type, op, in, out, .n = n},
                 options, launch);
}
