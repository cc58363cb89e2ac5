#include "call.h"

#include "base/error.h"
#include "base/structs.h"
#include "config/config.h"
#include "primitives/list.h"
#include "random/key.h"
#include "user/registry.h"
#include "user/types.h"
#include <string.h>
#include <vendor/vendor.h>

wf_status wfi_pick_config(struct wfi_call *call, bool built_in_only) {
  const wf_type type = wfi_tuning_type(call->type, call->out_type);
  const struct wfi_table_stack *tables = &call->queue->tables;
  const struct wfi_limits *limits = &call->queue->device.limits;
  wf_config *config = &call->config;
  if (!call->options.config) {
    *config = wfi_stack_find(tables, built_in_only, call->primitive, type, call->n, &call->report.table);
    return WF_OK;
  }

  WFI_TRY(wfi_struct_in("wf_config", config, sizeof *config, call->options.config));
  if (wfi_config_stands_alone(config)) {
    wfi_config_complete(config, call->primitive);
  } else {
    const bool has_depth = config->pipeline_depth != 0;
    const wf_config entry =
        wfi_stack_find(tables, built_in_only, call->primitive, type, call->n, &call->report.table);
    wfi_config_inherit(config, &entry);
    /* The table's pipeline was sized for the table's tile, and must not rule out a larger one. */
    if (!has_depth && config->pipeline_depth > 1 &&
        wfi_config_check(config, call->primitive, type, limits) != WF_OK)
      config->pipeline_depth = 1;
  }
  return wfi_config_check(config, call->primitive, type, limits);
}

static struct wfi_key key_of(const struct wfi_call *call) {
  const uint32_t wave_size = call->queue->device.limits.wave_size;
  if (call->primitive == WF_PRIMITIVE_RANDOM)
    return wfi_random_key(call->random, &call->config, wave_size);
  if (call->primitive == WF_PRIMITIVE_SELECT)
    return wfi_select_key(call->type, call->selection.rule, call->lambda, &call->config, wave_size);
  return wfi_make_key(call->primitive, call->type, call->out_type, call->op, call->lambda, &call->config,
                      wave_size);
}

static wf_status find_kernel(struct wfi_call *call) {
  const bool from_users_table = call->report.table && !call->report.table->built_in;
  const struct wfi_key key = key_of(call);
  return wfi_find_kernel(&call->queue->device, &key, !from_users_table || wfi_has_user_code(&key),
                         &call->kernel);
}

/* A user's table never makes a call need a compiler. */
wf_status wfi_find_kernel_or_built_in(struct wfi_call *call) {
  const wf_status status = find_kernel(call);
  const bool needs_compiler = call->lambda || call->op >= WFI_FIRST_DEFINITION || wfi_is_created(call->type);
  if (status != WF_ERROR_COMPILE || needs_compiler || !call->report.table || call->report.table->built_in)
    return status;
  wfi_log(call->queue, "%s asks for a kernel that cannot be compiled, so the built-in table answers: %.300s",
          call->report.table->name, wf_last_error());
  WFI_TRY(wfi_pick_config(call, true));
  return find_kernel(call);
}

wf_status wfi_take_kernel(struct wfi_call *call) {
  WFI_TRY(wfi_find_kernel_or_built_in(call));
  WFI_TRY(wfi_check_against_kernel(call));
  call->tile_items = (uint64_t)call->config.block_size * call->config.items_per_thread;
  call->tiles = call->n > 0 ? (call->n - 1) / call->tile_items + 1 : 1;
  wfi_report_kernel(call);
  return WF_OK;
}

static struct wfi_vendor_call vendor_call(const struct wfi_call *call) {
  return (struct wfi_vendor_call){call->primitive,
                                  call->variant,
                                  call->type,
                                  call->op,
                                  call->in,
                                  call->out,
                                  call->n,
                                  call->options.init ? call->init.bytes : NULL,
                                  call->queue->stream,
                                  call->selection.flags,
                                  call->selection.count,
                                  &call->segments,
                                  call->reporter};
}

static bool vendor_serves(const struct wfi_call *call) {
  if (!call->config.use_vendor)
    return false;
  const struct wfi_vendor_call request = vendor_call(call);
  const struct wfi_device *device = &call->queue->device;
  const bool serves = call->n > 0 && call->type == call->out_type && !call->options.total && !call->lambda &&
                      !call->options.capacity && wfi_vendor_serves(&request) &&
                      (!device->needs_own_code || wfi_is_built_for(device->target));
  if (!serves)
    wfi_log(call->queue, "%s: no vendor's kernel serves this call, so Wavefold's own runs", call->name);
  return serves;
}

static wf_status run_vendor(struct wfi_call *call) {
  const struct wfi_vendor_call request = vendor_call(call);
  /* The vendor's own users ask for the scratch's size once, and a fair benchmark does the same. */
  struct wfi_vendor_size *last = &call->queue->vendor_size;
  const int32_t kind[] = {call->primitive, call->variant,         call->type,
                          call->op,        call->in == call->out, call->selection.rule};
  if (last->n != call->n || memcmp(last->kind, kind, sizeof kind) != 0) {
    last->n = 0;
    WFI_TRY(wfi_vendor_status(wfi_vendor_run(&request, NULL, &last->bytes)));
    last->n = call->n;
    memcpy(last->kind, kind, sizeof kind);
  }
  size_t bytes = last->bytes;
  struct wfi_lease lease; /* of one byte more, since a NULL would only ask again */
  WFI_TRY(wfi_lease(call, (size_t[WFI_ARENAS]){[WFI_PLAIN] = bytes + 1}, &lease));
  call->report.kernel_origin = WF_KERNEL_VENDOR;
  return call->options.prepare_only ? WF_OK
                                    : wfi_vendor_status(wfi_vendor_run(&request, lease.plain, &bytes));
}

static wf_status run_own(struct wfi_call *call, wfi_launch_step *launch) {
  const bool writes = call->n > 0 || call->options.total || call->reporter.to ||
                      !wfi_primitive(call->primitive)->stores_tiles;
  if (!writes && !call->options.prepare_only)
    return WF_OK;
  WFI_TRY(wfi_take_kernel(call));
  return launch(call);
}

static wf_status run(struct wfi_call *call, const wf_options *options, wfi_check_step *check,
                     wfi_launch_step *launch) {
  WFI_TRY(wfi_take_known_mistake(call->queue));
  WFI_TRY(check(call, options));
  WFI_TRY(wfi_pick_config(call, false));
  const wf_status status = vendor_serves(call) ? run_vendor(call) : run_own(call, launch);
  wfi_scratch_return(&call->queue->scratch);
  WFI_TRY(status);
  wfi_report_call(call);
  return WF_OK;
}

wf_status wfi_run(struct wfi_call *call, const wf_options *options, wfi_check_step *check,
                  wfi_launch_step *launch) {
  if (!call->queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL; make one with wf_queue_create", call->name);
  WFI_RETURN_ON_DEVICE(call->queue, call->name, run(call, options, check, launch));
}
