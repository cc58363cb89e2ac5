/* The calls that wait for all of a queue's work, or make another queue do so. */
#include "base/error.h"
#include "queue.h"
#include "turns.h"
#include <stdlib.h>

static wf_status finish(wf_queue *queue) {
  WFI_TRY(wfi_stream_wait(queue->stream));
  wfi_turns_forget(queue);
  return wfi_queue_fault(queue);
}

wf_status wf_queue_wait(wf_queue *queue) {
  WFI_REQUIRE(queue);
  WFI_RETURN_ON_DEVICE(queue, __func__, finish(queue));
}

/* The marker stays with the queue: older releases of HIP still use an event when its capture ends. */
static wf_status mark(wf_queue *queue) {
  if (!queue->marker)
    WFI_TRY(wfi_marker_create(&queue->marker));
  return wfi_event_record(queue->marker, queue->stream);
}

static wf_status mark_on_device(wf_queue *queue, const char *name) {
  WFI_RETURN_ON_DEVICE(queue, name, mark(queue));
}

wf_status wf_queue_after(wf_queue *queue, wf_queue *other) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(other);
  if (queue == other)
    return WF_OK;
  WFI_TRY(mark_on_device(other, __func__));
  WFI_RETURN_ON_DEVICE(queue, __func__, wfi_stream_wait_event(queue->stream, other->marker));
}

static wf_status trim(wf_queue *queue) {
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(queue->stream, &capturing));
  if (capturing)
    return wfi_fail(WF_ERROR_UNSUPPORTED, "it waits, so it cannot be captured in a graph");
  wfi_scratch_trim(&queue->scratch);
  return finish(queue);
}

wf_status wf_queue_trim(wf_queue *queue) {
  WFI_REQUIRE(queue);
  WFI_RETURN_ON_DEVICE(queue, __func__, trim(queue));
}

void wf_queue_destroy(wf_queue *queue) {
  if (!queue)
    return;
  int previous = 0;
  /* There is no second chance, and a runtime takes its things back whichever device is current. */
  const bool entered = wfi_device_enter(&queue->device, &previous) == WF_OK;
  wfi_scratch_release(&queue->scratch);
  (void)wfi_stream_wait(queue->stream);
  wfi_turns_forget(queue);
  wfi_faults_release(queue->faults);
  if (queue->marker)
    wfi_event_destroy(queue->marker);
  if (queue->owns_stream)
    wfi_stream_destroy(queue->stream);
  if (entered)
    wfi_device_leave(&queue->device, previous);
  wfi_stack_release(&queue->tables);
  free(queue);
}
