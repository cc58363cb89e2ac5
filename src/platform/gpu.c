#include "gpu.h"

#include "base/error.h"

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

wf_status wfi_stream_wait(void *stream) {
  WFI_TRY(wfi_gpu_check(GPU(StreamSynchronize)(stream), "finish the queue's work"));
  wfi_gpu_release_stranded();
  return WF_OK;
}

wf_status wfi_stream_wait_event(void *stream, void *event) {
  return wfi_gpu_check(GPU(StreamWaitEvent)(stream, event, 0), "wait for an event");
}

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

wf_status wfi_marker_create(void **event) {
  GPU(Event_t) made = NULL;
  WFI_TRY(wfi_gpu_check(GPU(EventCreateWithFlags)(&made, GPU(EventDisableTiming)), "create an event"));
  *event = made;
  return WF_OK;
}

void wfi_event_destroy(void *event) { (void)GPU(EventDestroy)(event); }

wf_status wfi_event_record(void *event, void *stream) {
  return wfi_gpu_check(GPU(EventRecord)(event, stream), "record an event");
}

wf_status wfi_event_wait(void *event) {
  return wfi_gpu_check(GPU_BESIDE_CAPTURES(GPU(EventSynchronize)(event)), "finish the queue's work");
}

wf_status wfi_event_seconds(void *start, void *stop, double *seconds) {
  float milliseconds = 0;
  WFI_TRY(wfi_event_wait(stop));
  WFI_TRY(wfi_gpu_check(GPU(EventElapsedTime)(&milliseconds, start, stop), "read the timer"));
  *seconds = milliseconds * 1e-3;
  return WF_OK;
}

wf_status wfi_launch(const struct wfi_device *device, void *stream, const struct wfi_launch *launch) {
  (void)device;
  bool capturing = false;
  if (!GPU_HAS_GRAPHS)
    WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return wfi_gpu_refuse_capture();
  if (!launch->function->is_native)
    return wfi_gpu_check(wfi_gpu_launch(stream, launch), "launch the kernel");
  int (*entry)(const void *, unsigned, unsigned, unsigned, void *) = launch->function->handle;
  return wfi_gpu_check((GPU(Error_t))entry(launch->arguments, launch->blocks, launch->block_size,
                                           launch->shared_bytes, stream),
                       "launch the kernel");
}
