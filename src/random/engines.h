/* A descriptor, and the steps that its calls share. */
#pragma once
#include "call/call.h"
#include <vendor/random.h>

struct wf_engines {
  struct wfi_device device; /* a copy, since a descriptor may outlast the queue that made it */
  wf_engine_kind kind;
  const struct wfi_vendor_engine *vendor; /* NULL for oneMKL's kinds */
  size_t count, state_bytes;
  void *states;
};

wf_status wfi_check_engines_device(const wf_queue *queue, const wf_engines *engines);

/* Picks the config for `call->n` items, and finds the kernel of `call->random`. The vendor's kernel has no
 * place in the registry, so it is described in `native`. */
wf_status wfi_find_random_kernel(struct wfi_call *call, const wf_engines *engines, struct wfi_kernel *native);
