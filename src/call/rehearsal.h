/* For `wavefold bundle`, a call that has succeeded is planned again and again, on a queue that pretends to be
 * of each wanted architecture, at every size. Nothing is launched: the kernels that it asks for are recorded.
 */
#pragma once
#include "primitive.h"

/* Plans the call on that queue as if it had `n` items, with wfi_pretend. It may be refused. */
typedef wf_status wfi_replan(const void *context, wf_queue *pretended, uint64_t n);

/* `call` tells whether one like it has been rehearsed. Only a failure to record is an error. */
wf_status wfi_rehearse(const struct wfi_call *call, wfi_replan *replan, const void *context);
/* Takes a copy of a planned call back to before its config was picked, and picks one there. */
wf_status wfi_pretend(struct wfi_call *copy, wf_queue *pretended, uint64_t n, struct wfi_plan *plan);

/* The spine's, for a call that `run` checks, plans and launches. */
wf_status wfi_run_and_rehearse(struct wfi_call *call, const wf_options *options,
                               wf_status (*run)(struct wfi_call *, const wf_options *));
