#include "arrays.h"

#include "base/error.h"
#include "runtime/queue.h"
#include "user/types.h"
#include <core/arguments.h>

static uintptr_t end_of(struct wfi_array array) {
  return (uintptr_t)array.start + array.count * wf_type_size(array.type);
}

wf_status wfi_check_count(const char *name, size_t count) {
  if (count >> WFI_MAX_TILE_INDEX_BITS != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s is %zu, a size that overflows; the limit is 2^%d - 1 items", name,
                    count, WFI_MAX_TILE_INDEX_BITS);
  return WF_OK;
}

wf_status wfi_check_alignment(struct wfi_array array, size_t alignment) {
  if (array.count > 0 && (uintptr_t)array.start % alignment != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` (%p) is misaligned; %s must be aligned to %zu bytes", array.name,
                    array.start, wf_type_name(array.type), alignment);
  return WF_OK;
}

wf_status wfi_check_array(const wf_queue *queue, struct wfi_array array) {
  if (array.count == 0)
    return WF_OK;
  if (!array.start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL; it must be device memory for %zu item%s", array.name,
                    array.count, array.count == 1 ? "" : "s");
  if (!wfi_is_created(array.type))
    WFI_TRY(wfi_check_alignment(array, wf_type_size(array.type)));
  if (end_of(array) < (uintptr_t)array.start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` with n = %zu overflows the address space", array.name,
                    array.count);
  if (!wfi_can_reach(&queue->device, queue->stream, array.start))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`%s` (%p) is host memory, or another device's, which device %d cannot reach; use "
                    "wf_malloc and wf_copy",
                    array.name, array.start, queue->device.index);
  return WF_OK;
}

bool wfi_overlap(struct wfi_array a, struct wfi_array b) {
  return a.count > 0 && b.count > 0 && (uintptr_t)a.start < end_of(b) && (uintptr_t)b.start < end_of(a);
}

wf_status wfi_check_apart(struct wfi_array a, struct wfi_array b) {
  if (wfi_overlap(a, b))
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` and `%s` overlap; they must be apart", a.name, b.name);
  return WF_OK;
}

wf_status wfi_check_apart_or_same(struct wfi_array in, struct wfi_array out) {
  if (wfi_overlap(in, out) && (in.start != out.start || wf_type_size(in.type) != wf_type_size(out.type)))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`%s` and `%s` overlap; they must be apart, or the same array with items of one size",
                    in.name, out.name);
  return WF_OK;
}
