/* The cpu platform, made to fail wherever a GPU's runtime can. Here kernels run, so results are checked. */
#include "base/error.h"
#include "platform/platform.h"
#include "wrap.h"
#include <stdlib.h>

#define BROKEN wfi_fail(WF_ERROR_DEVICE, "the runtime was made to fail")

static int devices_entered;

const bool kernels_run = true, has_graphs = false;
const char *runtime_disturbance(void) { return devices_entered != 0 ? "the current device" : NULL; }
void begin_capture(void *stream) { (void)stream; }
void end_capture_and_destroy_graph(void) {}

/* clang-format off */
FALLIBLE(wfi_device_count, wf_status, BROKEN, (int *count), (count))
FALLIBLE(wfi_device_open, wf_status, BROKEN, (int index, struct wfi_device *device), (index, device))
FALLIBLE(wfi_stream_wait, wf_status, BROKEN, (void *stream), (stream))
FALLIBLE(wfi_stream_is_capturing, wf_status, BROKEN, (void *stream, bool *capturing), (stream, capturing))
FALLIBLE(wfi_event_record, wf_status, BROKEN, (void *event, void *stream), (event, stream))
FALLIBLE(wfi_event_seconds, wf_status, BROKEN, (void *start, void *stop, double *seconds), (start, stop, seconds))
FALLIBLE(wfi_clear, wf_status, BROKEN, (void *stream, void *memory, size_t bytes), (stream, memory, bytes))
FALLIBLE(wfi_copy, wf_status, BROKEN, (void *stream, void *to, const void *from, size_t bytes),
         (stream, to, from, bytes))
FALLIBLE(wfi_function_load, wf_status, BROKEN,
         (const struct wfi_device *device, const void *image, size_t bytes, const char *name,
          struct wfi_function *function),
         (device, image, bytes, name, function))
FALLIBLE(wfi_resident_blocks, wf_status, BROKEN,
         (const struct wfi_device *device, const struct wfi_launch *launch, uint32_t *blocks),
         (device, launch, blocks))
FALLIBLE(wfi_launch, wf_status, BROKEN,
         (const struct wfi_device *device, void *stream, const struct wfi_launch *launch),
         (device, stream, launch))
/* clang-format on */

STAND_IN(wfi_device_enter, wf_status, (const struct wfi_device *device, int *previous)) {
  if (fails("wfi_device_enter"))
    return BROKEN;
  ++devices_entered;
  return __real_wfi_device_enter(device, previous);
}

STAND_IN(wfi_device_leave, void, (const struct wfi_device *device, int previous)) {
  --devices_entered;
  __real_wfi_device_leave(device, previous);
}

STAND_IN(wfi_stream_create, wf_status, (void **stream)) {
  if (fails("wfi_stream_create"))
    return BROKEN;
  *stream = hold(1);
  return WF_OK;
}

STAND_IN(wfi_stream_destroy, void, (void *stream)) { free(stream); }

/* Memory that the runtime refuses to take back is its own leak. */
STAND_IN(wfi_release, wf_status, (void *memory)) {
  const wf_status status = __real_wfi_release(memory);
  return fails("wfi_release") ? BROKEN : status;
}
