#include "base/error.h"
#include "call/call.h"

static wf_status launch(struct wfi_call *call) {
  /* Each level has a slot for each of its totals, and a counter for each group of them. */
  const uint64_t group = (uint64_t)call->config.block_size * WFI_TOTALS_PER_THREAD;
  size_t bytes[WFI_ARENAS] = {0};
  for (uint64_t count = call->tiles; count > 1;) {
    bytes[WFI_SLOTS] += count * wfi_slot_bytes(call);
    count = (count + group - 1) / group;
    bytes[WFI_COUNTERS] += count * sizeof(uint32_t);
  }
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, bytes, &lease));

  struct wfi_reduce_arguments arguments = {.slots = lease.slots, .init = wfi_init_of(call)};
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

wf_status wf_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                    const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_REDUCE, false, type, op, in, out, .n = n},
                 options, wfi_check_arguments, launch);
}
