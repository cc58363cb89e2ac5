/* Users' kernels over a range: a lambda as text, a named kernel, or one compiled into the caller. */
#include "base/error.h"
#include "base/structs.h"
#include "call/call.h"
#include "config/config.h"
#include "range.h"
#include "runtime/turns.h"
#include "user/registry.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_BOX_UNITS = 1 << 30, SMALL_BLOCK = 256 };

/* Exactly one of the first three is set. */
struct work {
  const wf_function *functor;
  const wf_kernel *named;
  struct wfi_kernel *native;
  const wf_arg *args;
  size_t arg_count;
};

static wf_status check_options(struct wfi_call *call, const wf_options *given) {
  WFI_TRY(wfi_check_options(call, given));
  if (call->options.map || call->options.out_type)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.%s does not apply to this call; leave it zero",
                    call->options.map ? "map" : "out_type");
  return WF_OK;
}

/* An nd-range has its own shape, and no table to ask. */
static wf_status pick_shape(struct wfi_call *call, struct wfi_box *box) {
  if (!box->grouped) {
    WFI_TRY(wfi_pick_config(call, false));
    box->block_size = call->config.block_size;
    box->items_per_thread = call->config.items_per_thread;
    return WF_OK;
  }
  wf_config *config = &call->config;
  *config = (wf_config){.struct_size = sizeof *config};
  if (call->options.config)
    WFI_TRY(wfi_struct_in("wf_config", config, sizeof *config, call->options.config));
  if ((config->block_size && config->block_size != box->block_size) || config->items_per_thread > 1)
    return wfi_fail(WF_ERROR_CONFIG,
                    "an nd-range sets its own block_size (%u) and items_per_thread (1); of a config, only "
                    "size_limit applies",
                    box->block_size);
  config->block_size = box->block_size;
  config->items_per_thread = 1;
  return wfi_config_check(config, call->primitive, call->type, &call->queue->device.limits);
}

static wf_status find_kernel(struct wfi_call *call, const struct wfi_range *range, struct work work) {
  const struct wfi_device *device = &call->queue->device;
  if (work.functor) {
    /* One kernel serves every shape up to its bound. The lower bound leaves a work-item more registers. */
    const bool small = range->box.block_size <= SMALL_BLOCK || strcmp(device->info.arch, "cpu") == 0;
    struct wfi_key key = {.primitive = WF_PRIMITIVE_PARALLEL_FOR,
                          .block_size = small ? SMALL_BLOCK : (int32_t)device->limits.max_block_size,
                          .dimensions = (int32_t)range->dimensions,
                          .grouped = (int32_t)range->box.grouped};
    WFI_TRY(wfi_define_lambda("functor", work.functor, &key.lambda));
    key.horizon = wfi_newest_type_in(wfi_definition(WFI_LAMBDA, key.lambda));
    WFI_TRY(wfi_find_kernel(device, &key, true, &call->kernel));
  } else if (work.named && work.named->device != device->index) {
    return wfi_fail(WF_ERROR_ARGUMENT, "the kernel was made for device %d, and the queue is on device %d",
                    work.named->device, device->index);
  } else {
    call->kernel = work.named ? work.named->loaded : work.native;
  }
  wfi_report_kernel(call);
  if (work.named)
    call->report.kernel_origin = work.named->origin;

  const uint64_t shared = (uint64_t)range->shared_bytes + call->kernel->function.static_shared_bytes;
  if (shared > device->limits.shared_bytes)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "with shared_bytes %" PRIu32 " a group needs %" PRIu64
                    " bytes of shared memory; the limit is %" PRIu32,
                    range->shared_bytes, shared, device->limits.shared_bytes);
  call->report.shared_bytes = (uint32_t)shared;
  return wfi_check_values(&call->kernel->parameters, work.args, work.arg_count);
}

static wf_status launch(struct wfi_call *call, struct wfi_range *range, struct work work) {
  wf_queue *queue = call->queue;
  struct wfi_box *box = &range->box;
  WFI_TRY(wfi_watch_faults(queue));
  if (call->options.prepare_only || range->items == 0)
    return WF_OK;

  struct wfi_argument_buffer arguments;
  struct wfi_launch launch = {
      .function = &call->kernel->function,
      .block_size = box->block_size,
      .shared_bytes = range->shared_bytes,
      .arguments = &arguments,
      .argument_bytes = wfi_pack_values(&arguments, sizeof *box, work.args, work.arg_count),
  };
  call->tile_items = (uint64_t)box->block_size * box->items_per_thread;
  const uint64_t tile_units = box->grouped ? 1 : call->tile_items;
  const uint64_t tiles = wfi_tiles_per_launch(call);
  box->fault = &queue->faults->stop;
  wfi_first_box(range,
                (tiles < MAX_BOX_UNITS / tile_units ? tiles : MAX_BOX_UNITS / tile_units) * tile_units);
  struct wfi_turn turn;
  WFI_TRY(wfi_turn_begin(queue, arguments.bytes + sizeof *box, launch.argument_bytes - sizeof *box, &turn));
  wf_status status = WF_OK;
  do {
    memcpy(&arguments, box, sizeof *box);
    launch.blocks = (uint32_t)((box->units + tile_units - 1) / tile_units);
    status = wfi_launch(&queue->device, queue->stream, &launch);
    ++call->report.launches;
  } while (status == WF_OK && wfi_next_box(range));
  return wfi_turn_end(&turn, status);
}

static wf_status run(struct wfi_call *call, const wf_range *given, struct work work,
                     const wf_options *options) {
  struct wfi_range range;
  WFI_TRY(check_options(call, options));
  WFI_TRY(wfi_check_range(given, &call->queue->device.limits, &range));
  call->n = range.items;
  WFI_TRY(pick_shape(call, &range.box));
  WFI_TRY(find_kernel(call, &range, work));
  WFI_TRY(launch(call, &range, work));
  wfi_report_call(call);
  return WF_OK;
}

static wf_status run_on_device(const char *name, wf_queue *queue, const wf_range *range, struct work work,
                               const wf_options *options) {
  struct wfi_call call = {name, queue, WF_PRIMITIVE_PARALLEL_FOR, .type = WF_F32, .out_type = WF_F32};
  WFI_RETURN_ON_DEVICE(queue, name, run(&call, range, work, options));
}

wf_status wf_parallel_for(wf_queue *queue, const wf_range *range, const wf_function *functor,
                          const wf_options *options) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(range);
  WFI_REQUIRE(functor);
  return run_on_device(
      __func__, queue, range,
      (struct work){.functor = functor, .args = functor->args, .arg_count = functor->arg_count}, options);
}

wf_status wf_parallel_for_kernel(wf_queue *queue, const wf_range *range, wf_kernel *kernel,
                                 const wf_arg *args, size_t arg_count, const wf_options *options) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(range);
  WFI_REQUIRE(kernel);
  return run_on_device(__func__, queue, range,
                       (struct work){.named = kernel, .args = args, .arg_count = arg_count}, options);
}

wf_status wf_parallel_for_native_(wf_queue *queue, const wf_range *range, const char *platform,
                                  void (*entry)(void), const wf_arg *functor, const wf_options *options) {
  const char *name = "wf::parallel_for";
  if (!queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL", name);
  if (strcmp(platform, queue->device.info.platform) != 0)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "%s: the caller was compiled for the %s platform, and the library for %s; use hipcc for "
                    "amd, and nvcc for nvidia",
                    name, platform, queue->device.info.platform);
  if (functor->bytes > WFI_MAX_VALUE_BYTES)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: the functor has %zu bytes, and the limit is %d", name,
                    functor->bytes, WFI_MAX_VALUE_BYTES);
  struct wfi_kernel native = {.function = {.handle = (void *)entry, .is_native = true},
                              .origin = WF_KERNEL_PRECOMPILED,
                              .parameters = {.count = 1, .bytes = {(unsigned short)functor->bytes}}};
  return run_on_device(name, queue, range, (struct work){.native = &native, .args = functor, .arg_count = 1},
                       options);
}
