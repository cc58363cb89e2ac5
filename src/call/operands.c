#include "operands.h"

#include "base/error.h"
#include "base/types.h"
#include "runtime/queue.h"
#include <string.h>

static uintptr_t end_of(const struct wfi_operand *operand) {
  return (uintptr_t)operand->start + operand->count * wf_type_size(operand->type);
}

wf_status wfi_check_count(const char *name, size_t count) {
  if (count >> WFI_MAX_TILE_INDEX_BITS != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s is %zu, a size that overflows; the limit is 2^%d - 1 items", name,
                    count, WFI_MAX_TILE_INDEX_BITS);
  return WF_OK;
}

wf_status wfi_check_alignment(const struct wfi_operand *operand, size_t alignment) {
  if (operand->count > 0 && ((uintptr_t)operand->start & (alignment - 1)) != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` (%p) is misaligned; %s must be aligned to %zu bytes",
                    operand->name, operand->start, wf_type_name(operand->type), alignment);
  return WF_OK;
}

static wf_status check_alone(const wf_queue *queue, const struct wfi_operand *operand) {
  if (!operand->start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL; it must be device memory for %zu item%s", operand->name,
                    operand->count, operand->count == 1 ? "" : "s");
  if (!wfi_is_created(operand->type))
    WFI_TRY(wfi_check_alignment(operand, wf_type_size(operand->type)));
  if (end_of(operand) < (uintptr_t)operand->start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` with n = %zu overflows the address space", operand->name,
                    operand->count);
  if (!wfi_can_reach(&queue->device, queue->stream, operand->start))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`%s` (%p) is host memory, or another device's, which device %d cannot reach; use "
                    "wf_malloc and wf_copy",
                    operand->name, operand->start, queue->device.index);
  return WF_OK;
}

static wf_status check_apart(const struct wfi_operand *first, const struct wfi_operand *second) {
  if (!((first->use | second->use) & WFI_WRITE) || first->count == 0 ||
      (uintptr_t)first->start >= end_of(second) || (uintptr_t)second->start >= end_of(first))
    return WF_OK;
  const bool may_be_same = second->same_as && strcmp(second->same_as, first->name) == 0;
  if (may_be_same && first->start == second->start && wf_type_size(first->type) == wf_type_size(second->type))
    return WF_OK;
  if (second->advice)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` overlaps `%s`; it must be apart, %s", second->name, first->name,
                    second->advice);
  return wfi_fail(WF_ERROR_ARGUMENT, "`%s` and `%s` overlap; they must be apart%s", first->name, second->name,
                  may_be_same ? ", or the same array with items of one size" : "");
}

wf_status wfi_check_operand(const wf_queue *queue, const struct wfi_operand *earlier, size_t count,
                            const struct wfi_operand *last) {
  if (last->count == 0)
    return WF_OK;
  if (!(last->use & WFI_LIBRARYS))
    WFI_TRY(check_alone(queue, last));
  for (size_t i = 0; i < count; ++i)
    WFI_TRY(check_apart(&earlier[i], last));
  return WF_OK;
}
