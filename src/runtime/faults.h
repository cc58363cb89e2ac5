/* What only a kernel can find wrong. It writes that to host memory, and the queue reports it once. */
#pragma once
#include <core/arguments.h>
#include <stdatomic.h>
#include <wavefold/queue.h>

struct wfi_faults {
  struct wfi_mistake mistake; /* a bad value among a call's inputs */
  unsigned stop;              /* why a user's kernel stopped: a WFI_FAULT_, and a value above its low byte */
  atomic_uint owners;         /* the queue, and graphs that were captured on it */
};

/* Makes queue->faults last as long as the kernels that the current call launches. */
wf_status wfi_watch_faults(wf_queue *queue);
void wfi_faults_release(void *faults);

/* After a wait. */
wf_status wfi_take_fault(wf_queue *queue);
/* Before a call: reports a mistake that is known already, and otherwise waits for nothing. */
wf_status wfi_take_known_mistake(wf_queue *queue);
