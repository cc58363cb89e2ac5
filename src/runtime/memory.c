#include "base/error.h"
#include "queue.h"
#include <inttypes.h>
#include <unistd.h>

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

wf_status wf_malloc_host(wf_queue *queue, size_t bytes, void **memory) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(memory);
  *memory = NULL;
  if (bytes == 0)
    return WF_OK;
  const uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
  if (bytes > host_bytes)
    return wfi_fail(WF_ERROR_MEMORY, "%s: out of memory: %zu bytes were asked for, and the host has %" PRIu64,
                    __func__, bytes, host_bytes);
  WFI_RETURN_ON_DEVICE(queue, __func__, wfi_allocate_pinned(bytes, memory));
}

/* Whatever else fails, the memory is freed: a caller cannot try again. */
wf_status wf_free(wf_queue *queue, void *memory) {
  if (!memory)
    return WF_OK;
  WFI_REQUIRE(queue);
  int previous = 0;
  const wf_status entered = wfi_device_enter(&queue->device, &previous);
  const wf_status waited = wfi_stream_wait(queue->stream);
  const wf_status released = wfi_release(memory);
  if (entered == WF_OK)
    wfi_device_leave(&queue->device, previous);
  return wfi_blame(__func__, released != WF_OK ? released : waited != WF_OK ? waited : entered);
}

static wf_status copy(wf_queue *queue, void *to, const void *from, size_t bytes, bool waits) {
  if (!to || !from)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL", to ? "from" : "to");
  const uintptr_t low = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)to : (uintptr_t)from;
  const uintptr_t high = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)from : (uintptr_t)to;
  if (bytes > UINTPTR_MAX - high)
    return wfi_fail(WF_ERROR_ARGUMENT, "%zu bytes overflow the address space", bytes);
  if (low == high)
    return WF_OK;
  if (high - low < bytes)
    return wfi_fail(WF_ERROR_ARGUMENT, "`to` and `from` overlap; they must be apart");
  if (!waits)
    return wfi_copy_async(queue->stream, to, from, bytes);
  WFI_TRY(wfi_copy(queue->stream, to, from, bytes));
  return wfi_queue_fault(queue);
}

wf_status wf_copy(wf_queue *queue, void *to, const void *from, size_t bytes) {
  WFI_REQUIRE(queue);
  if (bytes == 0)
    return WF_OK;
  WFI_RETURN_ON_DEVICE(queue, __func__, copy(queue, to, from, bytes, true));
}

wf_status wf_copy_async(wf_queue *queue, void *to, const void *from, size_t bytes) {
  WFI_REQUIRE(queue);
  if (bytes == 0)
    return WF_OK;
  WFI_RETURN_ON_DEVICE(queue, __func__, copy(queue, to, from, bytes, false));
}
