#include "base/error.h"
#include "queue.h"
#include <stdlib.h>

struct wf_timer {
  wf_queue *queue;
  void *start, *stop;
  bool started;
};

static wf_status create(wf_queue *queue, wf_timer **made) {
  wf_timer *timer = malloc(sizeof *timer);
  if (!timer)
    return wfi_out_of_memory();
  *timer = (wf_timer){.queue = queue};
  wf_status status = wfi_event_create(&timer->start);
  if (status == WF_OK)
    status = wfi_event_create(&timer->stop);
  if (status == WF_OK)
    *made = timer;
  else
    wf_timer_destroy(timer);
  return status;
}

wf_status wf_timer_create(wf_queue *queue, wf_timer **timer) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(timer);
  WFI_RETURN_ON_DEVICE(queue, __func__, create(queue, timer));
}

wf_status wf_timer_start(wf_timer *timer) {
  WFI_REQUIRE(timer);
  timer->started = true;
  WFI_RETURN_ON_DEVICE(timer->queue, __func__, wfi_event_record(timer->start, timer->queue->stream));
}

static wf_status stop(wf_timer *timer, double *seconds) {
  if (!timer->started)
    return wfi_fail(WF_ERROR_ARGUMENT, "the timer was never started");
  WFI_TRY(wfi_event_record(timer->stop, timer->queue->stream));
  return wfi_event_seconds(timer->start, timer->stop, seconds);
}

wf_status wf_timer_stop(wf_timer *timer, double *seconds) {
  WFI_REQUIRE(timer);
  WFI_REQUIRE(seconds);
  WFI_RETURN_ON_DEVICE(timer->queue, __func__, stop(timer, seconds));
}

void wf_timer_destroy(wf_timer *timer) {
  if (!timer)
    return;
  if (timer->start)
    wfi_event_destroy(timer->start);
  if (timer->stop)
    wfi_event_destroy(timer->stop);
  free(timer);
}
