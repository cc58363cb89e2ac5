/* Users' kernels over a range: a lambda as text, a named kernel, or one compiled into the caller. */
#include "base/structs.h"
#include "call/call.h"
#include "range.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_BOX_UNITS = 1 << 30, SMALL_BLOCK = 256 };

struct details {
  const wf_range *given;
  const wf_kernel *named; /* or NULL */
  struct wfi_range range;
  uint64_t tile_units;
  bool has_box;
};

static const struct wfi_form form = {"parallel_for", "wfi_box", "tile/block.hpp", "user/parallel_for.hpp"};

/* One kernel serves every shape up to its bound. The lower bound leaves a work-item more registers. */
static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  static const char *const ranges[][3] = {
      {"range_form<1, range_kind::plain>", "range_form<2, range_kind::plain>",
       "range_form<3, range_kind::plain>"},
      {"range_form<1, range_kind::nd>", "range_form<2, range_kind::nd>", "range_form<3, range_kind::nd>"},
  };
  const struct wfi_range *range = &((const struct details *)call->details)->range;
  const struct wfi_limits *limits = &call->queue->device.limits;
  key->block_size =
      key->block_size <= SMALL_BLOCK || limits->serial_items ? SMALL_BLOCK : (int32_t)limits->max_block_size;
  key->items_per_thread = key->lanes = 1;
  key->terms[0].name = ranges[range->box.grouped][range->dimensions - 1];
  key->terms[1] = (struct wfi_term){"functor", .code = call->lambda};
}

/* An nd-range has its own shape, and no table to ask. */
static wf_status take_shape_of_groups(struct wfi_call *call, uint32_t block_size) {
  wf_config *config = &call->config;
  config->struct_size = sizeof *config;
  if (call->options.config)
    WFI_TRY(wfi_struct_in("wf_config", config, sizeof *config, call->options.config));
  if ((config->block_size && config->block_size != block_size) || config->items_per_thread > 1)
    return wfi_fail(WF_ERROR_CONFIG,
                    "an nd-range sets its own block_size (%u) and items_per_thread (1); of a config, only "
                    "size_limit applies",
                    block_size);
  config->block_size = block_size;
  config->items_per_thread = 1;
  return wfi_config_check(config, call->primitive->tunable, wfi_tuning_type(call),
                          &call->queue->device.limits);
}

static wf_status check_device_n(const struct wfi_call *call) {
  const struct details *own = call->details;
  if (own->range.dimensions > 1 || own->range.box.grouped)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.device_n needs a range of one dimension, with no `local` size");
  if (own->named && call->kernel->parameters.types.mark != WFI_TYPES_MARK)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "the kernel's image is too old for options.device_n; compile it again");
  return WF_OK;
}

static wf_status check(struct wfi_call *call) {
  struct details *own = call->details;
  const struct wfi_device *device = &call->queue->device;
  WFI_TRY(wfi_check_range(own->given, &device->limits, &own->range));
  if (own->named && own->named->device != device->index)
    return wfi_fail(WF_ERROR_ARGUMENT, "the kernel was made for device %d, and the queue is on device %d",
                    own->named->device, device->index);
  if (call->options.device_n)
    WFI_TRY(check_device_n(call));
  if (call->options.allow_fma && call->kernel)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.allow_fma comes too late for a kernel that is compiled already; "
                    "give its compiler the flag -ffp-contract=fast");
  call->n = own->range.items;
  /* A kernel that was compiled elsewhere may not wait for the one before. */
  call->starts_early = !call->kernel && call->n <= WFI_MOST_EARLY_ITEMS;
  call->shared_bytes = own->range.shared_bytes;
  call->has_work = true; /* so that the lambda and its values are checked even for an empty range */
  return own->range.box.grouped ? take_shape_of_groups(call, own->range.box.block_size) : WF_OK;
}

static wf_status plan(struct wfi_call *call) {
  const struct details *own = call->details;
  const uint64_t shared = (uint64_t)call->shared_bytes + call->kernel->function.static_shared_bytes;
  if (shared > call->queue->device.limits.shared_bytes)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "with shared_bytes %" PRIu32 " a group needs %" PRIu64
                    " bytes of shared memory; the limit is %" PRIu32,
                    call->shared_bytes, shared, call->queue->device.limits.shared_bytes);
  if (own->named)
    call->report.kernel_origin = own->named->origin;
  return wfi_watch_faults(&call->queue->faults, call->queue->stream);
}

static uint32_t next_box(void *details, void *arguments) {
  struct details *own = details;
  if (own->has_box && !wfi_next_box(&own->range))
    return 0;
  own->has_box = true;
  memcpy(arguments, &own->range.box, sizeof own->range.box);
  return (uint32_t)((own->range.box.units + own->tile_units - 1) / own->tile_units);
}

static wf_status launch(struct wfi_call *call) {
  struct details *own = call->details;
  struct wfi_box *box = &own->range.box;
  if (call->n == 0)
    return WF_OK;
  box->block_size = call->config.block_size;
  box->items_per_thread = call->config.items_per_thread;
  box->device_n = wfi_device_n(call);
  box->fault = &call->queue->faults->stop;
  own->tile_units = box->grouped ? 1 : call->tile_items;
  const uint64_t tiles = wfi_tiles_per_launch(call);
  const uint64_t most_tiles = MAX_BOX_UNITS / own->tile_units;
  wfi_first_box(&own->range, (tiles < most_tiles ? tiles : most_tiles) * own->tile_units);
  return wfi_launch_each(call, box, sizeof *box, next_box, own);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_PARALLEL_FOR,
    .name = "parallel_for",
    .knobs = WF_KNOB_ANY_SHAPE,
    .only_type = WF_F32,
    .block_size = 256,
    .thread_bytes = 8,
};

const struct wfi_primitive wfi_parallel_for = {
    .tunable = &tunable,
    .options = WFI_TAKES_DEVICE_N,
    .form = &form,
    .choose_kernel = choose_kernel,
    .check = check,
    .plan = plan,
    .launch = launch,
};

/* With a `kernel`, the function only brings the values. */
static wf_status run(const char *name, wf_queue *queue, struct details *details, struct wfi_kernel *kernel,
                     const wf_function *function, const wf_options *options) {
  return wfi_run(&(struct wfi_call){&wfi_parallel_for, name, queue, .details = details, .function = function,
                                    .function_name = kernel ? "kernel" : "functor", .kernel = kernel},
                 options);
}

wf_status wf_parallel_for(wf_queue *queue, const wf_range *range, const wf_function *functor,
                          const wf_options *options) {
  WFI_REQUIRE(range);
  WFI_REQUIRE(functor);
  return run(__func__, queue, &(struct details){.given = range}, NULL, functor, options);
}

wf_status wf_parallel_for_kernel(wf_queue *queue, const wf_range *range, wf_kernel *kernel,
                                 const wf_arg *args, size_t arg_count, const wf_options *options) {
  WFI_REQUIRE(range);
  WFI_REQUIRE(kernel);
  return run(__func__, queue, &(struct details){range, .named = kernel}, kernel->loaded,
             &(wf_function){NULL, args, arg_count}, options);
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
                              .has_user_code = true,
                              .parameters = {.count = 1, .bytes = {(unsigned short)functor->bytes}}};
  return run(name, queue, &(struct details){.given = range}, &native, &(wf_function){NULL, functor, 1},
             options);
}
