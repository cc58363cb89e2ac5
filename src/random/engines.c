#include "engines.h"

#include <stdlib.h>

wf_status wfi_check_engines_device(const wf_queue *queue, const wf_engines *engines) {
  if (engines->device != queue->device.index)
    return wfi_fail(WF_ERROR_ARGUMENT, "the engines are on device %d, and the queue is on device %d",
                    engines->device, queue->device.index);
  return WF_OK;
}

const struct wfi_tunable wfi_random_tunable = {
    .id = WF_PRIMITIVE_RANDOM,
    .name = "random",
    .knobs = WF_KNOB_ANY_SHAPE,
    .only_type = WF_F32,
    .block_size = 128,
    .thread_bytes = 128,
};

wf_status wfi_use_vendors_kernel(struct wfi_call *call, void (*entry)(void), struct wfi_kernel *native) {
  const struct wfi_device *device = &call->queue->device;
  /* ROCm 7.2 crashes at the launch of a kernel that it has no code for. */
  if (device->needs_own_code && !wfi_is_built_for(device->target))
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "hipRAND's kinds have no kernels for %s in this build; add it to GPU_TARGETS, or use "
                    "one of oneMKL's kinds, such as WF_PHILOX4X32_10",
                    device->info.arch);
  *native = (struct wfi_kernel){.function = {.handle = (void *)entry, .is_native = true},
                                .origin = WF_KERNEL_BUILT_IN};
  call->kernel = native;
  WFI_TRY(wfi_pick_config(call));
  call->config.block_size = WFI_VENDOR_RANDOM_BLOCK;
  return WF_OK;
}

wf_status wfi_advance_engines(struct wfi_call *call, wf_engines *engines, struct wfi_outputs outputs,
                              wf_status (*launch)(struct wfi_call *)) {
  struct wfi_turn turn;
  WFI_TRY(wfi_turn_begin(call->queue, (const void *)&engines->states, sizeof engines->states, &turn));
  struct wfi_outputs drawn;
  wf_status status = wfi_drawn_after(&engines->spacing, outputs, &drawn);
  if (status == WF_OK)
    status = launch(call);
  if (status == WF_OK)
    engines->spacing.drawn = drawn;
  return wfi_turn_end(&turn, status);
}

void wf_engines_destroy(wf_engines *engines) {
  if (engines)
    wfi_shared_release(engines->shared);
  free(engines);
}

wf_engine_accessor wf_engines_access(const wf_engines *engines) {
  return engines ? (wf_engine_accessor){engines->states, engines->count, engines->kind}
                 : (wf_engine_accessor){0};
}

wf_status wf_engines_check_(const wf_engines *engines, int kind, size_t state_bytes) {
  if (!engines)
    return wfi_fail(WF_ERROR_ARGUMENT, "wf::access: `engines` is NULL");
  if (kind != (int)engines->kind)
    return wfi_fail(WF_ERROR_ARGUMENT, "wf::access: the engines' kind is %s, and the accessor's is %s",
                    wf_engine_name(engines->kind), wf_engine_name((wf_engine_kind)kind));
  if (state_bytes != engines->state_bytes)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "wf::access: a state has %zu bytes in the caller and %zu in the library; build both with "
                    "the same headers",
                    state_bytes, engines->state_bytes);
  return WF_OK;
}
