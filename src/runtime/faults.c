#include "faults.h"

#include "base/error.h"
#include "queue.h"
#include <wavefold/device/launch_abi.h>

void wfi_faults_release(void *faults) {
  if (faults && --((struct wfi_faults *)faults)->owners == 0)
    wfi_release_pinned(faults);
}

wf_status wfi_watch_faults(wf_queue *queue) {
  if (!queue->faults) {
    void *memory = NULL;
    WFI_TRY(wfi_allocate_pinned(sizeof *queue->faults, &memory));
    *(queue->faults = memory) = (struct wfi_faults){.owners = 1};
  }
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(queue->stream, &capturing));
  if (!capturing)
    return WF_OK;
  ++queue->faults->owners;
  return wfi_graph_keep(queue->stream, wfi_faults_release, queue->faults);
}

/* A graph on another stream may be writing it, field by field, and then it is left for later. */
static bool knows_mistake(const wf_queue *queue) {
  return queue->faults && __atomic_load_n(&queue->faults->mistake.call, __ATOMIC_RELAXED) &&
         __atomic_load_n(&queue->faults->mistake.rule, __ATOMIC_RELAXED);
}

static wf_status take_mistake(wf_queue *queue) {
  const struct wfi_mistake mistake = queue->faults->mistake;
  queue->faults->mistake = (struct wfi_mistake){0};
  const bool is_negative = mistake.is_signed && (long long)mistake.value < 0;
  return wfi_fail(WF_ERROR_ARGUMENT, "an earlier %s was given the bad value %s%llu: %s", mistake.call,
                  is_negative ? "-" : "", is_negative ? -mistake.value : mistake.value, mistake.rule);
}

wf_status wfi_take_fault(wf_queue *queue) {
  if (knows_mistake(queue))
    return take_mistake(queue);
  const unsigned stop = queue->faults ? __atomic_exchange_n(&queue->faults->stop, 0, __ATOMIC_RELAXED) : 0;
  if (stop == 0)
    return WF_OK;
  if ((stop & 0xff) == WFI_FAULT_GROUP_SIZE)
    return wfi_fail(WF_ERROR_DEVICE,
                    "a kernel stopped: a logical group's size is %u; it must be a power of two, and at most "
                    "the wave (%u)",
                    stop >> 8, (unsigned)queue->device.limits.wave_size);
  return wfi_fail(
      WF_ERROR_DEVICE,
      "a kernel stopped: barriers, shared memory and logical groups need an nd-range; give `local` sizes");
}

wf_status wfi_take_known_mistake(wf_queue *queue) {
  if (!knows_mistake(queue))
    return WF_OK;
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(queue->stream, &capturing));
  if (capturing)
    return WF_OK;
  WFI_TRY(wfi_stream_wait(queue->stream)); /* or the rest of that kernel would report it again */
  return take_mistake(queue);
}
