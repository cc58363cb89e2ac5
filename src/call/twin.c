#include "twin.h"

#include "base/error.h"
#include "plan.h"
#include <string.h>

static struct wfi_twin_call twin_call(const struct wfi_call *call) {
  struct wfi_twin_call request = {call->type,
                                  call->op,
                                  call->n,
                                  call->variant,
                                  call->details,
                                  call->options.init ? call->init.bytes : NULL,
                                  call->queue->stream,
                                  .reporter = call->reporter};
  for (size_t i = 0; i < call->operand_count; ++i) {
    request.arrays[i] = (void *)call->operands[i].start;
    request.counts[i] = call->operands[i].count;
    request.types[i] = call->operands[i].type;
  }
  return request;
}

bool wfi_twin_serves(const struct wfi_call *call) {
  if (!call->config.use_vendor || !call->primitive->twin)
    return false;
  const struct wfi_device *device = &call->queue->device;
  bool serves = call->operand_count <= WFI_TWIN_ARRAYS && call->n > 0 && call->type == call->out_type &&
                !call->options.total && !call->lambda && !call->store && !call->options.device_n &&
                !call->options.index_base && wfi_width(call) == 1 && call->capacity == call->n &&
                (!device->needs_own_code || wfi_is_built_for(device->target));
  if (serves) {
    const struct wfi_twin_call request = twin_call(call);
    serves = call->primitive->twin(&request, NULL, NULL) != WFI_NOT_SERVED;
  }
  if (!serves)
    wfi_log(call->queue, "%s: no vendor's kernel serves this call, so Wavefold's own runs", call->name);
  return serves;
}

static bool is_in_place(const struct wfi_call *call) {
  for (const struct wfi_operand *later = call->operands; later < call->operands + call->operand_count;
       ++later)
    for (const struct wfi_operand *earlier = call->operands; later->same_as && earlier < later; ++earlier)
      if (later->count > 0 && later->start == earlier->start)
        return true;
  return false;
}

wf_status wfi_plan_twin(struct wfi_call *call) {
  /* The vendor's own users ask for the scratch's size once, and a fair benchmark does the same. */
  struct wfi_twin_size *last = &call->queue->twin_size;
  const uint64_t kind[] = {(uintptr_t)call->primitive, call->variant, call->type, call->op,
                           is_in_place(call),          call->n};
  if (memcmp(last->kind, kind, sizeof kind) != 0) {
    const struct wfi_twin_call request = twin_call(call);
    size_t bytes = 0;
    WFI_TRY(wfi_vendor_status(wfi_vendor_run(call->primitive->twin, &request, NULL, &bytes)));
    memcpy(last->kind, kind, sizeof kind);
    last->bytes = bytes;
  }
  wfi_reserve(call, WFI_PLAIN, last->bytes + 1); /* never NULL, which would only ask again */
  call->report.kernel_origin = WF_KERNEL_VENDOR;
  return WF_OK;
}

wf_status wfi_launch_twin(struct wfi_call *call) {
  const struct wfi_twin_call request = twin_call(call);
  size_t bytes = call->queue->twin_size.bytes;
  return wfi_vendor_status(wfi_vendor_run(call->primitive->twin, &request, wfi_plain(call), &bytes));
}
