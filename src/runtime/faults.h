/* What only a kernel can find wrong. It writes that to host memory, and the queue reports it once. */
#pragma once
#include <core/arguments.h>
#include <stdatomic.h>
#include <wavefold/error.h>

struct wfi_faults {
  struct wfi_mistake mistake; /* a bad value among a call's inputs */
  unsigned stop;              /* why a user's kernel stopped: a WFI_FAULT_, and a value above its low byte */
  atomic_uint owners;         /* the queue, and graphs that were captured on it */
};

/* Makes a queue's `faults`, if they are NULL, and makes them last as long as the kernels next put on its
 * stream. */
wf_status wfi_watch_faults(struct wfi_faults **faults, void *stream);
void wfi_faults_release(void *faults);

/* After a wait. For these two, `faults` may be NULL. */
wf_status wfi_take_fault(struct wfi_faults *faults, unsigned wave_size);
/* Before a call: reports a mistake that is known already, and otherwise waits for nothing. */
wf_status wfi_take_known_mistake(struct wfi_faults *faults, void *stream);
