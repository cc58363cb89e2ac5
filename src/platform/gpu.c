#include "gpu.h"

#include "base/error.h"
#include <stdatomic.h>
#include <stdlib.h>

wf_status wfi_gpu_failure(GPU(Error_t) code, const char *action) {
  (void)GPU(GetLastError)(); /* or the next call of anyone's would report it again */
  if (code == GPU(ErrorMemoryAllocation))
    return wfi_fail(WF_ERROR_MEMORY, "cannot %s: out of memory on the device", action);
  return wfi_fail(WF_ERROR_DEVICE, "cannot %s: %s (%s)", action, GPU(GetErrorString)(code),
                  GPU(GetErrorName)(code));
}

wf_status wfi_vendor_status(int code) { return wfi_gpu_check((GPU(Error_t))code, "run the vendor's kernel"); }

wf_status wfi_device_count(int *count) {
  const GPU(Error_t) code = GPU(GetDeviceCount)(count);
  if (code == GPU(Success) && *count > 0)
    return WF_OK;
  (void)GPU(GetLastError)();
  *count = 0;
  return wfi_fail(WF_ERROR_NO_DEVICE,
                  "no " GPU_VENDOR
                  " GPU was found (%s); check that the driver is loaded and that this user may use it, "
                  "or build Wavefold with -DWAVEFOLD_PLATFORM=cpu",
                  GPU(GetErrorName)(code));
}

wf_status wfi_device_enter(const struct wfi_device *device, int *previous) {
  WFI_TRY(wfi_gpu_check(GPU(GetDevice)(previous), "find the current device"));
  return *previous == device->index ? WF_OK
                                    : wfi_gpu_check(GPU(SetDevice)(device->index), "select the device");
}

void wfi_device_leave(const struct wfi_device *device, int previous) {
  if (previous != device->index)
    (void)GPU(SetDevice)(previous);
}

/* A blocking stream, as hipStreamCreate makes: it is ordered with a program's plain hipMemcpy. */
wf_status wfi_stream_create(void **stream) {
  GPU(Stream_t) made = NULL;
  WFI_TRY(wfi_gpu_check(GPU(StreamCreate)(&made), "create a stream"));
  *stream = made;
  return WF_OK;
}

void wfi_stream_destroy(void *stream) { (void)GPU(StreamDestroy)(stream); }

wf_status wfi_stream_is_capturing(void *stream, bool *capturing) {
  enum GPU(StreamCaptureStatus) state = GPU(StreamCaptureStatusNone);
  WFI_TRY(wfi_gpu_check(GPU(StreamIsCapturing)(stream, &state), "use the stream"));
  *capturing = state != GPU(StreamCaptureStatusNone);
  return WF_OK;
}

wf_status wfi_event_create(void **event) {
  GPU(Event_t) made = NULL;
  WFI_TRY(wfi_gpu_check(GPU(EventCreate)(&made), "create an event"));
  *event = made;
  return WF_OK;
}

void wfi_event_destroy(void *event) { (void)GPU(EventDestroy)(event); }

wf_status wfi_event_record(void *event, void *stream) {
  return wfi_gpu_check(GPU(EventRecord)(event, stream), "record an event");
}

wf_status wfi_event_seconds(void *start, void *stop, double *seconds) {
  float milliseconds = 0;
  WFI_TRY(wfi_gpu_check(GPU(EventSynchronize)(stop), "finish the queue's work"));
  WFI_TRY(wfi_gpu_check(GPU(EventElapsedTime)(&milliseconds, start, stop), "read the timer"));
  *seconds = milliseconds * 1e-3;
  return WF_OK;
}

wf_status wfi_allocate(size_t bytes, void **memory) {
  enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
  wfi_gpu_swap_capture_mode(&mode);
  const wf_status status = wfi_gpu_check(GPU(Malloc)(memory, bytes), "allocate");
  wfi_gpu_swap_capture_mode(&mode);
  if (status != WF_OK)
    wfi_prefix_error("%zu bytes", bytes);
  return status;
}

wf_status wfi_release(void *memory) {
  enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
  wfi_gpu_swap_capture_mode(&mode);
  const GPU(Error_t) code = GPU(Free)(memory);
  const wf_status status = wfi_gpu_check(code, "free the memory");
  wfi_gpu_swap_capture_mode(&mode);
  return code == GPU(ErrorInvalidValue) ? WF_ERROR_ARGUMENT : status;
}

static wf_status refuse_capture(void) {
  return wfi_fail(WF_ERROR_UNSUPPORTED, "capturing this call in a graph needs ROCm 5.3 or later");
}

/* A graph's destructor may not call the runtime, so it leaves its memory here for the next wait. */
struct graph_memory {
  struct graph_memory *next;
  void *memory;
};
static _Atomic(struct graph_memory *) orphans;

wf_status wfi_stream_wait(void *stream) {
  WFI_TRY(wfi_gpu_check(GPU(StreamSynchronize)(stream), "finish the queue's work"));
  for (struct graph_memory *orphan = atomic_exchange(&orphans, NULL), *next = NULL; orphan; orphan = next) {
    next = orphan->next;
    (void)wfi_release(orphan->memory);
    free(orphan);
  }
  return WF_OK;
}

#if GPU_HAS_GRAPHS
static void orphan(void *owned) {
  struct graph_memory *node = owned;
  node->next = atomic_load(&orphans);
  while (!atomic_compare_exchange_weak(&orphans, &node->next, node)) {
  }
}

static wf_status give_to_graph(void *stream, struct graph_memory *owned) {
  enum GPU(StreamCaptureStatus) state = GPU(StreamCaptureStatusNone);
  GPU(Graph_t) graph = NULL;
  GPU(UserObject_t) object = NULL;
  GPU(Error_t) code = GPU_CAPTURED_GRAPH(stream, &state, &graph);
  if (code == GPU(Success))
    code = GPU(UserObjectCreate)(&object, owned, orphan, 1, GPU(UserObjectNoDestructorSync));
  if (code != GPU(Success))
    orphan(owned);
  else if ((code = GPU(GraphRetainUserObject)(graph, object, 1, GPU(GraphUserObjectMove))) != GPU(Success))
    (void)GPU(UserObjectRelease)(object, 1);
  return wfi_gpu_check(code, "tie the memory to the graph");
}

wf_status wfi_allocate_for_graph(void *stream, size_t bytes, void **memory) {
  WFI_TRY(wfi_allocate(bytes, memory));
  struct graph_memory *owned = malloc(sizeof *owned);
  if (!owned) {
    (void)wfi_release(*memory);
    return wfi_out_of_memory();
  }
  owned->memory = *memory;
  return give_to_graph(stream, owned);
}
#else
wf_status wfi_allocate_for_graph(void *stream, size_t bytes, void **memory) {
  (void)stream, (void)bytes, (void)memory;
  return refuse_capture();
}
#endif

wf_status wfi_allocate_fault_word(unsigned **word) {
  void *memory = NULL;
  enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
  wfi_gpu_swap_capture_mode(&mode);
  const wf_status status = wfi_gpu_check(GPU_HOST_ALLOC(&memory, sizeof **word), "allocate pinned memory");
  wfi_gpu_swap_capture_mode(&mode);
  if (status == WF_OK)
    *(*word = memory) = 0;
  return status;
}

void wfi_release_fault_word(unsigned *word) {
  enum GPU(StreamCaptureMode) mode = GPU(StreamCaptureModeRelaxed);
  wfi_gpu_swap_capture_mode(&mode);
  (void)GPU_HOST_FREE(word);
  wfi_gpu_swap_capture_mode(&mode);
}

wf_status wfi_launch(const struct wfi_device *device, void *stream, const struct wfi_launch *launch) {
  (void)device;
  bool capturing = false;
  if (!GPU_HAS_GRAPHS)
    WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return refuse_capture();
  if (!launch->function->is_native)
    return wfi_gpu_check(wfi_gpu_launch(stream, launch), "launch the kernel");
  int (*entry)(const void *, unsigned, unsigned, unsigned, void *) = launch->function->handle;
  return wfi_gpu_check((GPU(Error_t))entry(launch->arguments, launch->blocks, launch->block_size,
                                           launch->shared_bytes, stream),
                       "launch the kernel");
}

wf_status wfi_clear(void *stream, void *memory, size_t bytes) {
  return wfi_gpu_check(GPU(MemsetAsync)(memory, 0, bytes, stream), "clear the scratch memory");
}

wf_status wfi_copy(void *stream, void *to, const void *from, size_t bytes) {
  const bool touches_host = wfi_gpu_locate(to) != WFI_DEVICE_ONLY || wfi_gpu_locate(from) != WFI_DEVICE_ONLY;
  bool capturing = false;
  if (touches_host)
    WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return wfi_fail(WF_ERROR_UNSUPPORTED,
                    "a copy to or from the host waits, so it cannot be captured in a graph");
  const GPU(Error_t) code = GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream);
  const wf_status status = wfi_gpu_check(code, "copy");
  if (code == GPU(ErrorInvalidValue))
    return WF_ERROR_ARGUMENT;
  return status == WF_OK && touches_host ? wfi_gpu_check(GPU(StreamSynchronize)(stream), "finish the copy")
                                         : status;
}

wf_status wfi_upload(void *stream, void *to, const void *from, size_t bytes) {
  return wfi_gpu_check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyHostToDevice), stream), "copy");
}

bool wfi_can_reach(const struct wfi_device *device, const void *memory) {
  return device->reaches_all_memory || wfi_gpu_locate(memory) != WFI_OUT_OF_REACH;
}
