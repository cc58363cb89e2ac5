#include "error.h"
#include "queue.h"
#include <inttypes.h>

wf_status wf_malloc(wf_queue *queue, size_t bytes, void **memory) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(memory);
  *memory = NULL;
  if (bytes == 0)
    return WF_OK;
  if (bytes > queue->device.info.memory_bytes)
    return wfi_fail(WF_ERROR_MEMORY,
                    "%s: out of memory: %zu bytes were asked for, and the device has %" PRIu64, __func__,
                    bytes, queue->device.info.memory_bytes);
  WFI_RETURN_ON_DEVICE(queue, __func__, wfi_allocate(bytes, memory));
}

/* After a fault in earlier work the memory is still freed, and the fault is what is reported. */
static wf_status wait_and_release(wf_queue *queue, void *memory) {
  const wf_status waited = wfi_stream_wait(queue->stream);
  const wf_status released = wfi_release(memory);
  return released != WF_OK ? released : waited;
}

wf_status wf_free(wf_queue *queue, void *memory) {
  if (!memory)
    return WF_OK;
  WFI_REQUIRE(queue);
  WFI_RETURN_ON_DEVICE(queue, __func__, wait_and_release(queue, memory));
}

static wf_status copy(wf_queue *queue, void *to, const void *from, size_t bytes) {
  WFI_TRY(wfi_copy(queue->stream, to, from, bytes));
  return wfi_take_fault(queue);
}

wf_status wf_copy(wf_queue *queue, void *to, const void *from, size_t bytes) {
  WFI_REQUIRE(queue);
  if (bytes == 0)
    return WF_OK;
  WFI_REQUIRE(to);
  WFI_REQUIRE(from);
  const uintptr_t low = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)to : (uintptr_t)from;
  const uintptr_t high = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)from : (uintptr_t)to;
  if (bytes > UINTPTR_MAX - high)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: %zu bytes overflow the address space", __func__, bytes);
  if (low == high)
    return WF_OK;
  if (high - low < bytes)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `to` and `from` overlap; they must be apart", __func__);
  WFI_RETURN_ON_DEVICE(queue, __func__, copy(queue, to, from, bytes));
}
