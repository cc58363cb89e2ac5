/* The launch that gives engines their first states, or moves them on. */
#include "set_up.h"

struct details {
  wf_engines *engines;
  struct wfi_outputs skipped;
  struct wfi_set_up_arguments arguments;
  struct wfi_kernel native;
};

static const struct wfi_form form = {"set_up_engines", "wfi_set_up_arguments", .header = "random/set_up.hpp"};

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  (void)call;
  key->items_per_thread = 1;
}

static void list_built_ins(wfi_build_in *add) { add((struct wfi_everyday_call){0}); }

static wf_status check(struct wfi_call *call) {
  struct details *own = call->details;
  return own->engines->vendor ? wfi_use_vendors_kernel(call, own->engines->vendor->set_up, &own->native)
                              : WF_OK;
}

static wf_status launch_in_turn(struct wfi_call *call) {
  struct wfi_set_up_arguments *arguments = &((struct details *)call->details)->arguments;
  /* Setting an engine up is work enough for a GPU's work-item, but not for a block of one. */
  arguments->engines_per_thread = call->config.block_size == 1 ? call->config.items_per_thread : 1;
  call->tile_items = (uint64_t)call->config.block_size * arguments->engines_per_thread;
  call->tiles = (call->n + call->tile_items - 1) / call->tile_items;
  return wfi_launch_tiles(call, call->tiles, &arguments->span, sizeof *arguments);
}

static wf_status launch(struct wfi_call *call) {
  const struct details *own = call->details;
  return wfi_advance_engines(call, own->engines, own->skipped, launch_in_turn);
}

const struct wfi_primitive wfi_set_up_engines = {
    .tunable = &wfi_random_tunable,
    .form = &form,
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .check = check,
    .launch = launch,
};

wf_status wfi_set_up(const char *name, wf_queue *queue, wf_engines *engines, struct wfi_outputs skipped,
                     const struct wfi_set_up_arguments *arguments) {
  struct details details = {engines, skipped, .arguments = *arguments};
  return wfi_run(&(struct wfi_call){&wfi_set_up_engines, name, queue, .n = engines->count,
                                    .details = &details, .out = engines->states, .has_work = true},
                 NULL);
}
