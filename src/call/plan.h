/* All that can refuse a call is done before its first launch: its kernels are found, and its scratch and that
 * of its steps is laid out in one piece. */
#pragma once
#include "primitive.h"

/* For a checked call with a config. */
wf_status wfi_plan_call(struct wfi_call *call);
/* For another primitive's call that is a step of this one. The parent fills in what the checks would find,
 * and runs the step's `launch`. Arrays that lie in the scratch may be left out until then. */
wf_status wfi_plan_step(const struct wfi_call *parent, struct wfi_call *step);

/* Adds to the plan, and returns where in the arena. */
size_t wfi_reserve(struct wfi_call *call, enum wfi_arena_kind arena, size_t bytes);
/* A `plan` for tiles that take tickets, and pass their totals on. */
wf_status wfi_plan_tree(struct wfi_call *call);
size_t wfi_tree_bytes(const struct wfi_call *call);
/* A `plan` for tiles whose totals go through grid/gather_totals.hpp, and how many a group there has. */
wf_status wfi_plan_gathering(struct wfi_call *call);
uint64_t wfi_gathered_at_once(const struct wfi_call *call);
size_t wfi_total_bytes(const struct wfi_call *call);
size_t wfi_slot_bytes(const struct wfi_call *call);

wf_status wfi_lease_scratch(struct wfi_call *call);
/* After that: what the call reserved, if it did so once in each arena; and any place in the plain arena. */
struct wfi_tagged_slots wfi_slots(const struct wfi_call *call);
void *wfi_plain(const struct wfi_call *call);
void *wfi_plain_at(const struct wfi_call *call, size_t at);
