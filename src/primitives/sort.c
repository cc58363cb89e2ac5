/* Sort has no kernel of ours, and so no config. It always runs the vendor's. */
#include "call/call.h"
#include <vendor/sort.h>

enum { VALUES_IN = 2 }; /* among the operands */

static wf_status check(struct wfi_call *call) {
  const struct wfi_sort *sort = call->details;
  WFI_TRY(wfi_check_type("the key type", sort->key_type));
  if (sort->key_type < WF_I32 || sort->key_type > WF_F64)
    return wfi_fail(WF_ERROR_ARGUMENT, "the key type is %s; it must be i32, u32, i64, u64, f32 or f64",
                    wf_type_name(sort->key_type));
  if (sort->order != WF_ASCENDING && sort->order != WF_DESCENDING)
    return wfi_fail(WF_ERROR_ARGUMENT, "order is %d; it must be WF_ASCENDING or WF_DESCENDING",
                    (int)sort->order);
  for (size_t i = VALUES_IN; i < call->operand_count; ++i) {
    const wf_type type = call->operands[i].type;
    WFI_TRY(wfi_check_type("value_type", type));
    if (sort->value_bytes != 4 && sort->value_bytes != 8)
      return wfi_fail(WF_ERROR_ARGUMENT,
                      "value_type is %s, of size %zu; values have 4 or 8 bytes, so sort their indices",
                      wf_type_name(type), sort->value_bytes);
    WFI_TRY(
        wfi_check_alignment(&call->operands[i], sort->value_bytes)); /* a created type moves as an integer */
  }
  return WF_OK;
}

static wf_status plan(struct wfi_call *call) {
  struct wfi_sort *sort = call->details;
  const struct wfi_device *device = &call->queue->device;
  if (sort->n == 0)
    return WF_OK;
  if (device->needs_own_code && !wfi_is_built_for(device->target))
    return wfi_fail(WF_ERROR_UNSUPPORTED, "this build cannot sort on %s; add that to its GPU_TARGETS",
                    device->info.arch);
  sort->stream = call->queue->stream;
  WFI_TRY(wfi_vendor_status(wfi_vendor_sort(sort, NULL, &sort->scratch_bytes)));
  wfi_reserve(call, WFI_PLAIN, sort->scratch_bytes);
  call->report.kernel_origin = WF_KERNEL_VENDOR;
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_sort *sort = call->details;
  if (!wfi_vendor_name()) /* then this thread sorts, and HIP-CPU's stream may still be writing the keys */
    WFI_TRY(wfi_stream_wait(sort->stream));
  return wfi_vendor_status(wfi_vendor_sort(sort, wfi_plain(call), &sort->scratch_bytes));
}

const struct wfi_primitive wfi_sort = {.check = check, .plan = plan, .launch = launch};

wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options) {
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_READ},
      {"out", out, type, n, WFI_WRITE, .same_as = "in"},
  };
  struct wfi_sort sort = {type, order, n, .keys_in = in, .keys_out = out};
  return wfi_run(
      &(struct wfi_call){&wfi_sort, __func__, queue, type, .n = n, WFI_OPERANDS(operands), .details = &sort},
      options);
}

wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options) {
  struct wfi_operand operands[] = {
      {"keys_in", keys_in, key_type, n, .use = WFI_READ},
      {"keys_out", keys_out, key_type, n, WFI_WRITE, .same_as = "keys_in"},
      [VALUES_IN] = {"values_in", values_in, value_type, n, .use = WFI_READ},
      {"values_out", values_out, value_type, n, WFI_WRITE, .same_as = "values_in"},
  };
  struct wfi_sort sort = {key_type, order,     n,          keys_in,
                          keys_out, values_in, values_out, .value_bytes = wf_type_size(value_type)};
  return wfi_run(&(struct wfi_call){&wfi_sort, __func__, queue, key_type, .n = n, WFI_OPERANDS(operands),
                                    .details = &sort},
                 options);
}
