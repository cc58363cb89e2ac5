#include "faults.h"

#include "base/error.h"
#include "platform/platform.h"
#include <wavefold/device/launch_abi.h>

void wfi_faults_release(void *faults) {
  if (faults && --((struct wfi_faults *)faults)->owners == 0)
    wfi_release_pinned(faults);
}

wf_status wfi_watch_faults(struct wfi_faults **faults, void *stream) {
  if (!*faults) {
    void *memory = NULL;
    WFI_TRY(wfi_allocate_pinned(sizeof **faults, &memory));
    *(*faults = memory) = (struct wfi_faults){.owners = 1};
  }
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (!capturing)
    return WF_OK;
  ++(*faults)->owners;
  return wfi_graph_keep(stream, wfi_faults_release, *faults);
}

/* A graph on another stream may be writing it, field by field, and then it is left for later. */
static bool knows_mistake(const struct wfi_faults *faults) {
  return faults && __atomic_load_n(&faults->mistake.call, __ATOMIC_RELAXED) &&
         __atomic_load_n(&faults->mistake.rule, __ATOMIC_RELAXED);
}

static wf_status take_mistake(struct wfi_faults *faults) {
  const struct wfi_mistake mistake = faults->mistake;
  faults->mistake = (struct wfi_mistake){0};
  const bool is_negative = mistake.is_signed && (long long)mistake.value < 0;
  return wfi_fail(WF_ERROR_ARGUMENT, "an earlier %s was given the bad value %s%llu: %s", mistake.call,
                  is_negative ? "-" : "", is_negative ? -mistake.value : mistake.value, mistake.rule);
}

wf_status wfi_take_fault(struct wfi_faults *faults, unsigned wave_size) {
  if (knows_mistake(faults))
    return take_mistake(faults);
  const unsigned stop = faults ? __atomic_exchange_n(&faults->stop, 0, __ATOMIC_RELAXED) : 0;
  if (stop == 0)
    return WF_OK;
  if ((stop & 0xff) == WFI_FAULT_GROUP_SIZE)
    return wfi_fail(WF_ERROR_DEVICE,
                    "a kernel stopped: a logical group's size is %u; it must be a power of two, and at most "
                    "the wave (%u)",
                    stop >> 8, wave_size);
  return wfi_fail(
      WF_ERROR_DEVICE,
      "a kernel stopped: barriers, shared memory and logical groups need an nd-range; give `local` sizes");
}

wf_status wfi_take_known_mistake(struct wfi_faults *faults, void *stream) {
  if (!knows_mistake(faults))
    return WF_OK;
  bool capturing = false;
  WFI_TRY(wfi_stream_is_capturing(stream, &capturing));
  if (capturing)
    return WF_OK;
  WFI_TRY(wfi_stream_wait(stream)); /* or the rest of that kernel would report it again */
  return take_mistake(faults);
}
