#include "items.h"

#include "base/types.h"

wf_status wfi_check_keys(const char *parameter, wf_type type, wf_order order) {
  WFI_TRY(wfi_check_type(parameter, type));
  if (wfi_is_created(type))
    return wfi_fail(WF_ERROR_ARGUMENT, "%s is %s, which has no order; use a built-in type, or wf_sort_by",
                    parameter, wf_type_name(type));
  if (order != WF_ASCENDING && order != WF_DESCENDING)
    return wfi_fail(WF_ERROR_ARGUMENT, "order is %d; it must be WF_ASCENDING or WF_DESCENDING", (int)order);
  return WF_OK;
}

struct wfi_key_order wfi_key_order_of(wf_type type, wf_order order) {
  static const uint64_t infinities[] = {
      [WF_F32] = 0x7f800000, [WF_F64] = 0x7ff0000000000000, [WF_F16] = 0x7c00, [WF_BF16] = 0x7f80};
  const uint64_t all = UINT64_MAX >> (64 - 8 * wf_type_size(type));
  const uint64_t sign = all ^ all >> 1;
  const uint64_t flip = (type == wfi_unsigned(type) ? 0 : sign) ^ (order == WF_DESCENDING ? all : 0);
  if (wfi_is_integer(type))
    return (struct wfi_key_order){flip, 0, all ^ flip};
  return (struct wfi_key_order){flip, infinities[type],
                                order == WF_DESCENDING ? sign | infinities[type] : all};
}

wf_status wfi_check_value_type(const struct wfi_call *call, wf_type type, uint64_t places,
                               const char *inputs) {
  WFI_TRY(wfi_check_type("value_type", type));
  const size_t last = places - 1 + call->options.index_base;
  if (places > 0 && (!wfi_is_index(type) || last > wfi_largest(type)))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "%s NULL, so the values are places up to %zu, and value_type is %s; it must be an i32, u32, "
        "i64 or u64 that holds them",
        inputs, last, wf_type_name(type));
  return WF_OK;
}

struct wfi_value_size wfi_value_size_of(wf_type type, uintptr_t addresses) {
  const uintptr_t bits = addresses | wf_type_size(type) | sizeof(uint64_t);
  const unsigned unit = (unsigned)(bits & -bits);
  return (struct wfi_value_size){unit, (unsigned)wf_type_size(type) / unit};
}
