#include "plan.h"

#include "base/error.h"
#include "check.h"
#include "choose.h"
#include "user/types.h"
#include <grid/gather_totals.h>

enum { SCRATCH_ALIGNMENT = 256, VECTOR_BYTES = 16 };

static void cut_into_tiles(struct wfi_call *call) {
  const struct wfi_tunable *tunable = call->primitive->tunable;
  call->tile_items = (uint64_t)call->config.block_size * call->config.items_per_thread;
  call->tiles = call->n > 0 ? (call->n - 1) / call->tile_items + 1 : 1;
  const bool is_aligned = !call->store && (uintptr_t)call->out % VECTOR_BYTES == 0;
  if (tunable->shared_bytes)
    call->shared_bytes = (uint32_t)tunable->shared_bytes(&call->config, wfi_tuning_type(call), is_aligned);
}

wf_status wfi_plan_call(struct wfi_call *call) {
  struct wfi_user_code code = {0};
  if (call->primitive->form && !call->kernel)
    WFI_TRY(wfi_pick_kernel(call, &code));
  if (call->kernel && call->kernel->has_user_code)
    WFI_TRY(wfi_check_against_kernel(call, &code));
  if (call->kernel)
    cut_into_tiles(call);
  return call->primitive->plan ? call->primitive->plan(call) : WF_OK;
}

wf_status wfi_plan_step(const struct wfi_call *parent, struct wfi_call *step) {
  step->name = parent->name;
  step->queue = parent->queue;
  step->plan = parent->plan;
  step->options.allow_fma = parent->options.allow_fma;
  WFI_TRY(wfi_pick_config(step));
  return wfi_plan_call(step);
}

size_t wfi_reserve(struct wfi_call *call, enum wfi_arena_kind arena, size_t bytes) {
  size_t *planned = &call->plan->bytes[arena];
  call->scratch_at[arena] = (*planned + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
  *planned = call->scratch_at[arena] + bytes;
  return call->scratch_at[arena];
}

size_t wfi_total_bytes(const struct wfi_call *call) {
  return call->total_bytes > 0 ? call->total_bytes : wfi_accumulator_size(call->out_type);
}

size_t wfi_slot_bytes(const struct wfi_call *call) {
  const size_t words = (wfi_total_bytes(call) + 3) / 4;
  return sizeof(uint64_t) * (words > WFI_MIN_SLOT_WORDS ? words : WFI_MIN_SLOT_WORDS);
}

uint64_t wfi_gathered_at_once(const struct wfi_call *call) {
  const uint32_t block_size = call->config.block_size;
  return (uint64_t)block_size * wfi_totals_per_thread(block_size, wfi_total_bytes(call));
}

/* One slot a tile, and two for each group of them. A group has a wave's lanes, and 2 at least. */
size_t wfi_tree_bytes(const struct wfi_call *call) {
  const uint64_t even_part = call->config.block_size & -call->config.block_size;
  const uint64_t group = even_part > 32 ? 32 : even_part > 1 ? even_part : 2;
  return (call->tiles + call->tiles / group * 2) * wfi_slot_bytes(call);
}

wf_status wfi_plan_tree(struct wfi_call *call) {
  if (call->tiles > 1 || call->config.pipeline_depth > 1) {
    wfi_reserve(call, WFI_COUNTERS, sizeof(uint32_t));
    wfi_reserve(call, WFI_SLOTS, wfi_tree_bytes(call));
  }
  return WF_OK;
}

/* Each level has a slot for each of its totals, and a counter for each group of them. */
wf_status wfi_plan_gathering(struct wfi_call *call) {
  const uint64_t group = wfi_gathered_at_once(call);
  uint64_t slots = 0;
  uint64_t counters = 0;
  for (uint64_t count = call->tiles; count > 1; counters += count) {
    slots += count;
    count = (count + group - 1) / group;
  }
  wfi_reserve(call, WFI_SLOTS, slots * wfi_slot_bytes(call));
  wfi_reserve(call, WFI_COUNTERS, counters * sizeof(uint32_t));
  return WF_OK;
}

wf_status wfi_lease_scratch(struct wfi_call *call) {
  return wfi_scratch_lease(&call->queue->scratch, call->plan->bytes, call->options.prepare_only,
                           &call->plan->lease);
}

/* An arena that nothing reserved is NULL. */
static void *past(void *arena, size_t bytes) { return arena ? (char *)arena + bytes : NULL; }

struct wfi_tagged_slots wfi_slots(const struct wfi_call *call) {
  const struct wfi_tagged_slots *all = &call->plan->lease.slots;
  return (struct wfi_tagged_slots){past(all->words, call->scratch_at[WFI_SLOTS]),
                                   past(all->counters, call->scratch_at[WFI_COUNTERS]), all->tag};
}

void *wfi_plain(const struct wfi_call *call) { return wfi_plain_at(call, call->scratch_at[WFI_PLAIN]); }

void *wfi_plain_at(const struct wfi_call *call, size_t at) { return past(call->plan->lease.plain, at); }
