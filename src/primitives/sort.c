/* Sort has no kernel of ours, so it takes only the first and last steps of a call. */
#include "base/error.h"
#include "call/arrays.h"
#include "call/call.h"
#include "user/types.h"
#include <vendor/sort.h>
#include <vendor/vendor.h>

static wf_status check_types(const struct wfi_sort *sort, const wf_type *value_type) {
  WFI_TRY(wfi_check_type("the key type", sort->key_type));
  if (sort->key_type < WF_I32 || sort->key_type > WF_F64)
    return wfi_fail(WF_ERROR_ARGUMENT, "the key type is %s; it must be i32, u32, i64, u64, f32 or f64",
                    wf_type_name(sort->key_type));
  if (!value_type)
    return WF_OK;
  WFI_TRY(wfi_check_type("value_type", *value_type));
  if (sort->value_bytes != 4 && sort->value_bytes != 8)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "value_type is %s, of size %zu; values have 4 or 8 bytes, so sort their indices",
                    wf_type_name(*value_type), sort->value_bytes);
  return WF_OK;
}

static wf_status check_arrays(const wf_queue *queue, const struct wfi_sort *sort, const wf_type *value_type) {
  const struct wfi_array keys_in = {value_type ? "keys_in" : "in", sort->keys_in, sort->n, sort->key_type};
  const struct wfi_array keys_out = {value_type ? "keys_out" : "out", sort->keys_out, sort->n,
                                     sort->key_type};
  WFI_TRY(wfi_check_count("n", sort->n));
  WFI_TRY(wfi_check_array(queue, keys_in));
  WFI_TRY(wfi_check_array(queue, keys_out));
  WFI_TRY(wfi_check_apart_or_same(keys_in, keys_out));
  if (!value_type)
    return WF_OK;
  const struct wfi_array values[] = {{"values_in", sort->values_in, sort->n, *value_type},
                                     {"values_out", sort->values_out, sort->n, *value_type}};
  for (int i = 0; i < 2; ++i) {
    WFI_TRY(wfi_check_array(queue, values[i]));
    WFI_TRY(wfi_check_alignment(values[i], sort->value_bytes)); /* a created type moves as an integer */
    WFI_TRY(wfi_check_apart(keys_out, values[i]));
  }
  WFI_TRY(wfi_check_apart(keys_in, values[1]));
  return wfi_check_apart_or_same(values[0], values[1]);
}

static wf_status check(struct wfi_call *call, const struct wfi_sort *sort, const wf_type *value_type,
                       const wf_options *options) {
  WFI_TRY(wfi_check_plain_options(call, options, sort->key_type));
  if (call->options.config)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.config does not apply to this call; leave it NULL");
  WFI_TRY(check_types(sort, value_type));
  if (sort->order != WF_ASCENDING && sort->order != WF_DESCENDING)
    return wfi_fail(WF_ERROR_ARGUMENT, "order is %d; it must be WF_ASCENDING or WF_DESCENDING",
                    (int)sort->order);
  return check_arrays(call->queue, sort, value_type);
}

static wf_status launch(struct wfi_call *call, const struct wfi_sort *sort) {
  const struct wfi_device *device = &call->queue->device;
  if (device->needs_own_code && !wfi_is_built_for(device->target))
    return wfi_fail(WF_ERROR_UNSUPPORTED, "this build cannot sort on %s; add that to its GPU_TARGETS",
                    device->info.arch);
  size_t bytes = 0;
  WFI_TRY(wfi_vendor_status(wfi_vendor_sort(sort, NULL, &bytes)));
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, (size_t[WFI_ARENAS]){[WFI_PLAIN] = bytes}, &lease));
  call->report.kernel_origin = WF_KERNEL_VENDOR;
  if (call->options.prepare_only)
    return WF_OK;
  if (!wfi_vendor_name()) /* then this thread sorts, and HIP-CPU's stream may still be writing the keys */
    WFI_TRY(wfi_stream_wait(sort->stream));
  return wfi_vendor_status(wfi_vendor_sort(sort, lease.plain, &bytes));
}

static wf_status run(struct wfi_call *call, struct wfi_sort sort, const wf_type *value_type,
                     const wf_options *options) {
  sort.stream = call->queue->stream;
  WFI_TRY(check(call, &sort, value_type, options));
  const wf_status status = sort.n > 0 ? launch(call, &sort) : WF_OK;
  wfi_scratch_return(&call->queue->scratch);
  WFI_TRY(status);
  wfi_report_call(call);
  return WF_OK;
}

/* It takes the options that selection takes. */
static struct wfi_call call_named(const char *name, wf_queue *queue, size_t n) {
  return (struct wfi_call){name, queue, WF_PRIMITIVE_SELECT, .n = n, .config.struct_size = sizeof(wf_config)};
}

wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options) {
  WFI_REQUIRE(queue);
  struct wfi_call call = call_named(__func__, queue, n);
  const struct wfi_sort sort = {type, order, n, .keys_in = in, .keys_out = out};
  WFI_RETURN_ON_DEVICE(queue, __func__, run(&call, sort, NULL, options));
}

wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options) {
  WFI_REQUIRE(queue);
  struct wfi_call call = call_named(__func__, queue, n);
  const struct wfi_sort sort = {key_type, order,     n,          keys_in,
                                keys_out, values_in, values_out, .value_bytes = wf_type_size(value_type)};
  WFI_RETURN_ON_DEVICE(queue, __func__, run(&call, sort, &value_type, options));
}
