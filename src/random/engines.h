/* A descriptor, and the steps that its calls share. */
#pragma once
#include "call/call.h"
#include "kinds.h"
#include "runtime/turns.h"
#include "spacing.h"
#include <random/arguments.h>
#include <vendor/random.h>

struct wf_engines {
  int device;
  wf_engine_kind kind;
  const struct wfi_vendor_engine *vendor; /* NULL for oneMKL's kinds */
  size_t count, state_bytes;
  void *states;
  unsigned *poisson_words;    /* after the states, a table that lasts from call to call */
  double tabulated_mean;      /* its mean, or NaN; it changes only in a turn */
  struct wfi_shared *shared;  /* owns the states */
  struct wfi_spacing spacing; /* its `drawn` changes only in a turn */
};

wf_status wfi_check_engines_device(const wf_queue *queue, const wf_engines *engines);

extern const struct wfi_tunable wfi_random_tunable;

/* For a call's check: runs the vendor's kernel at `entry`. It has no place in the registry, so it is
 * described in `native`. */
wf_status wfi_use_vendors_kernel(struct wfi_call *call, void (*entry)(void), struct wfi_kernel *native);

/* Runs `launch` after the engines' earlier calls, unless `outputs` more from each would make them overlap. */
wf_status wfi_advance_engines(struct wfi_call *call, wf_engines *engines, struct wfi_outputs outputs,
                              wf_status (*launch)(struct wfi_call *));
