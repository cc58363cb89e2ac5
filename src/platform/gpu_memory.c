/* Allocating, clearing and copying, and where a pointer lies. */
#include "base/error.h"
#include "gpu.h"
#include <errno.h>
#include <unistd.h>

static wf_status allocated(GPU(Error_t) code, size_t bytes) {
  const wf_status status = wfi_gpu_check(code, "allocate");
  if (status != WF_OK)
    wfi_prefix_error("%zu bytes", bytes);
  return status;
}

wf_status wfi_allocate(size_t bytes, void **memory) {
  return allocated(GPU_BESIDE_CAPTURES(GPU(Malloc)(memory, bytes)), bytes);
}

wf_status wfi_release(void *memory) {
  GPU(Error_t) code = GPU_BESIDE_CAPTURES(GPU(Free)(memory));
  if (code == GPU(ErrorInvalidValue)) { /* as CUDA answers for pinned memory */
    (void)GPU(GetLastError)();
    code = GPU_BESIDE_CAPTURES(GPU_HOST_FREE(memory));
  }
  const wf_status status = wfi_gpu_check(code, "free the memory");
  return code == GPU(ErrorInvalidValue) ? WF_ERROR_ARGUMENT : status;
}

/* While any blocking stream captures, HIP refuses its pools to the other streams, in every capture mode. */
static bool refuses_pools(GPU(Error_t) code) { return code == GPU(ErrorStreamCaptureUnsupported); }

wf_status wfi_stream_allocate(const struct wfi_device *device, void *stream, size_t bytes, void **memory) {
  if (!device->has_memory_pools)
    return wfi_allocate(bytes, memory);
  const GPU(Error_t) code = GPU_BESIDE_CAPTURES(GPU(MallocAsync)(memory, bytes, stream));
  return refuses_pools(code) ? wfi_allocate(bytes, memory) : allocated(code, bytes);
}

GPU(Error_t) wfi_gpu_free_in_stream(void *stream, void *memory) {
  const GPU(Error_t) code = GPU_BESIDE_CAPTURES(GPU(FreeAsync)(memory, stream));
  return refuses_pools(code) ? GPU_BESIDE_CAPTURES(GPU(Free)(memory)) : code;
}

void wfi_stream_release(const struct wfi_device *device, void *stream, void *memory) {
  const GPU(Error_t) code = device->has_memory_pools ? wfi_gpu_free_in_stream(stream, memory)
                                                     : GPU_BESIDE_CAPTURES(GPU(Free)(memory));
  if (code != GPU(Success))
    (void)GPU(GetLastError)();
}

wf_status wfi_allocate_pinned(size_t bytes, void **memory) {
  return wfi_gpu_check(GPU_BESIDE_CAPTURES(GPU_HOST_ALLOC(memory, bytes)), "allocate pinned memory");
}

void wfi_release_pinned(void *memory) { (void)GPU_BESIDE_CAPTURES(GPU_HOST_FREE(memory)); }

/* Memory that a graph allocates has only an address until the graph runs, so the runtime does not know it.
 * Unlike the host's own memory, it cannot be read, which the kernel tells us of any "path". */
bool wfi_gpu_is_graphs_memory(void *stream, const void *memory) {
  bool capturing = false;
  return wfi_stream_is_capturing(stream, &capturing) == WF_OK && capturing && access(memory, F_OK) != 0 &&
         errno == EFAULT;
}

static bool is_device_only(void *stream, const void *memory) {
  const enum wfi_place place = wfi_gpu_locate(memory);
  return place == WFI_DEVICE_ONLY || (place == WFI_OUT_OF_REACH && wfi_gpu_is_graphs_memory(stream, memory));
}

wf_status wfi_clear(void *stream, void *memory, size_t bytes) {
  return wfi_gpu_check(GPU(MemsetAsync)(memory, 0, bytes, stream), "clear the scratch memory");
}

wf_status wfi_copy_async(void *stream, void *to, const void *from, size_t bytes) {
  const GPU(Error_t) code = GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream);
  const wf_status status = wfi_gpu_check(code, "copy");
  return code == GPU(ErrorInvalidValue) ? WF_ERROR_ARGUMENT : status;
}

wf_status wfi_copy(void *stream, void *to, const void *from, size_t bytes) {
  const bool touches_host = !is_device_only(stream, to) || !is_device_only(stream, from);
  bool capturing = false;
  if (touches_host)
    WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "a copy to or from the host waits, so it cannot be captured in a graph");
  WFI_TRY(wfi_copy_async(stream, to, from, bytes));
  return touches_host ? wfi_gpu_check(GPU(StreamSynchronize)(stream), "finish the copy") : WF_OK;
}
