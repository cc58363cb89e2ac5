/* The way of a call, for every primitive: check the arguments, pick the config, find the kernel, launch. */
#pragma once
#include "arrays.h"
#include "init.h"
#include "kernel/registry.h"
#include "random/kinds.h"
#include "runtime/queue.h"
#include <wavefold/segments.h>

struct wfi_selection {
  enum wfi_rule rule;
  const uint8_t *flags;
  void *rest;
  uint64_t *count;
};

struct wfi_call {
  /* As the caller gave them. */
  const char *name;
  wf_queue *queue;
  wf_primitive primitive;
  bool variant; /* the exclusive scan; the difference with the right neighbour; partition */
  wf_type type;
  wf_op op;
  const void *in;
  void *out;
  size_t n;
  struct wfi_random_kernel random;
  struct wfi_selection selection;
  const wf_segments *given_segments;
  const wf_function *function; /* a selection's `keep`, or options.map */

  /* Found on the way. */
  wf_options options;
  wf_type out_type;
  struct wfi_init init;
  wf_segments segments;
  int32_t lambda; /* the function's definition, or 0 */
  wf_config config;
  struct wfi_reporter reporter;
  struct wfi_kernel *kernel;
  uint64_t tile_items, tiles; /* one tile even for n = 0 */
  wf_call_report report;
};

/* The first step and the last are the primitive's own. */
typedef wf_status wfi_check_step(struct wfi_call *call, const wf_options *options);
typedef wf_status wfi_launch_step(struct wfi_call *call);
wf_status wfi_run(struct wfi_call *call, const wf_options *options, wfi_check_step *check,
                  wfi_launch_step *launch);
wfi_launch_step wfi_launch_differences;

/* ---- For `launch`. With prepare_only, these reserve and run nothing. */

wf_status wfi_lease(struct wfi_call *call, const size_t bytes[WFI_ARENAS], struct wfi_lease *lease);
/* For tiles that take tickets, and pass their totals on. */
wf_status wfi_lease_slots(struct wfi_call *call, struct wfi_tagged_slots *slots);
size_t wfi_tree_bytes(const struct wfi_call *call);
size_t wfi_slot_bytes(const struct wfi_call *call);
struct wfi_init wfi_init_of(const struct wfi_call *call);
/* Works through `count` tiles, in as many launches as the limits need. `span` starts the kernel's
 * arguments, and is filled in here. */
wf_status wfi_launch_tiles(struct wfi_call *call, uint64_t count, struct wfi_launch_span *span,
                           size_t argument_bytes);

/* ---- Steps of wfi_run. */

wf_status wfi_check_arguments(struct wfi_call *call, const wf_options *options);
wf_status wfi_check_options(struct wfi_call *call, const wf_options *given);
/* For a call with no map and no second type. */
wf_status wfi_check_plain_options(struct wfi_call *call, const wf_options *given, wf_type type);
struct wfi_array wfi_input_of(const struct wfi_call *call);
struct wfi_array wfi_output_of(const struct wfi_call *call);
/* For a kernel with users' code, what only the compiler could tell. */
wf_status wfi_check_against_kernel(const struct wfi_call *call);
wf_status wfi_pick_config(struct wfi_call *call, bool built_in_only);
wf_status wfi_find_kernel_or_built_in(struct wfi_call *call);
/* That, and then checks the call against the kernel and counts its tiles. */
wf_status wfi_take_kernel(struct wfi_call *call);
uint64_t wfi_tiles_per_launch(const struct wfi_call *call);
void wfi_report_kernel(struct wfi_call *call);
void wfi_report_call(struct wfi_call *call);
