/* wf_generate: each engine's values are cut into runs, one a work-item. */
#include "base/error.h"
#include "base/structs.h"
#include "distribution.h"
#include "engines.h"
#include "user/types.h"
#include <random/arguments.h>

enum { PACK_BYTES = 16, BUSY_ITEMS_PER_UNIT = 256, FEWEST_ENGINES_PER_BLOCK = 4 };

static uint64_t divided_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static wf_status check(struct wfi_call *call, const wf_engines *engines, const wf_distribution *distribution,
                       size_t n, const wf_options *options) {
  WFI_TRY(wfi_check_plain_options(call, options, call->random.type));
  WFI_TRY(wfi_check_engines_device(call->queue, engines));
  WFI_TRY(wfi_check_distribution(distribution, engines->kind, call->random.type));
  if (__builtin_mul_overflow(engines->count, n, &call->n) || call->n >> WFI_MAX_TILE_INDEX_BITS != 0)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "n is %zu for each of %zu engines, a size that overflows; the limit is 2^%d - 1 values in all", n,
        engines->count, WFI_MAX_TILE_INDEX_BITS);
  WFI_TRY(wfi_check_array(call->queue, (struct wfi_array){"out", call->out, call->n, call->random.type}));
  const uintptr_t out = (uintptr_t)call->out;
  const uintptr_t states = (uintptr_t)engines->states;
  if (call->n > 0 && out < states + engines->count * engines->state_bytes &&
      states < out + call->n * wf_type_size(call->random.type))
    return wfi_fail(WF_ERROR_ARGUMENT, "`out` overlaps the engines' states; they must be apart");
  return WF_OK;
}

/* A costly jump is repaid by a longer run, as far as that leaves the device enough work-items. */
static uint32_t run_values(const struct wfi_call *call) {
  const uint64_t items = call->config.items_per_thread;
  const uint64_t busy = (uint64_t)call->queue->device.info.compute_units * BUSY_ITEMS_PER_UNIT;
  uint64_t stretch = wfi_engine_facts(call->random.engine)->jump_cost;
  while (stretch > 1 && call->n / (items * stretch) < busy)
    stretch /= 2;
  const uint64_t per_pack = PACK_BYTES / wf_type_size(call->random.type);
  const uint64_t unit = per_pack > 4 ? per_pack : 4;
  return (uint32_t)(divided_up(items * stretch, unit) * unit);
}

/* An engine's last run stores its new state, which the other runs must not start from. Where a block holds
 * whole engines a barrier sees to that. Otherwise all start from a copy. */
static wf_status plan(struct wfi_call *call, const wf_engines *engines,
                      struct wfi_generate_arguments *arguments, size_t n) {
  const uint32_t block_size = call->config.block_size;
  const uint64_t runs = divided_up(n, arguments->run_values);
  const bool holds_engines = runs * engines->count <= block_size || block_size % runs == 0 ||
                             runs * FEWEST_ENGINES_PER_BLOCK <= block_size;
  arguments->runs_per_engine = runs;
  arguments->runs_per_tile = holds_engines ? block_size - block_size % runs : block_size;
  call->n = n;
  call->tile_items =
      (uint64_t)arguments->runs_per_tile * (n < arguments->run_values ? n : arguments->run_values);
  call->tiles = divided_up(runs * engines->count, arguments->runs_per_tile);
  if (!holds_engines) {
    struct wfi_lease lease;
    WFI_TRY(
        wfi_lease(call, (size_t[WFI_ARENAS]){[WFI_PLAIN] = engines->count * engines->state_bytes}, &lease));
    arguments->starts = lease.plain;
  }
  return WF_OK;
}

static wf_status launch(struct wfi_call *call, const wf_engines *engines, void *planned) {
  struct wfi_generate_arguments *arguments = planned;
  if (arguments->starts != engines->states) {
    arguments->saving_starts = true;
    WFI_TRY(wfi_launch_tiles(call, divided_up(engines->count, call->config.block_size), &arguments->span,
                             sizeof *arguments));
    arguments->saving_starts = false;
  }
  return wfi_launch_tiles(call, call->tiles, &arguments->span, sizeof *arguments);
}

static wf_status generate(struct wfi_call *call, wf_engines *engines, const wf_distribution *given, size_t n,
                          const wf_options *options) {
  wf_distribution distribution;
  WFI_TRY(wfi_struct_in("wf_distribution", &distribution, sizeof distribution, given));
  WFI_TRY(check(call, engines, &distribution, n, options));
  const struct wfi_draw draw = wfi_plan_draw(&distribution, call->random.type, n);
  call->random.draw = draw.kind;

  struct wfi_kernel native;
  if (call->n > 0 || call->options.prepare_only)
    WFI_TRY(wfi_find_random_kernel(call, engines, &native));
  else
    WFI_TRY(wfi_pick_config(call, false));
  if (call->n > 0) {
    const size_t row_bytes = n * wf_type_size(call->random.type);
    struct wfi_generate_arguments arguments = {
        .states = engines->states,
        .starts = engines->states,
        .engines = engines->count,
        .run_values = run_values(call),
        .packed =
            (uintptr_t)call->out % PACK_BYTES == 0 && (engines->count == 1 || row_bytes % PACK_BYTES == 0),
        .a = distribution.a,
        .b = distribution.b,
        .low = draw.low,
        .high = draw.high,
        .draw = draw.kind,
        .type = wfi_unsigned(call->random.type),
    };
    WFI_TRY(plan(call, engines, &arguments, n));
    WFI_TRY(wfi_advance_engines(call, engines, (struct wfi_outputs){{draw.outputs}}, launch, &arguments));
  }
  wfi_report_call(call);
  return WF_OK;
}

wf_status wf_generate(wf_queue *queue, wf_engines *engines, const wf_distribution *distribution, wf_type type,
                      void *out, size_t n, const wf_options *options) {
  WFI_REQUIRE(queue);
  WFI_REQUIRE(engines);
  WFI_REQUIRE(distribution);
  struct wfi_call call = {__func__,
                          queue,
                          WF_PRIMITIVE_RANDOM,
                          .type = WF_F32,
                          .out_type = WF_F32,
                          .out = out,
                          .random = {.engine = engines->kind, .type = type}};
  WFI_RETURN_ON_DEVICE(queue, __func__, generate(&call, engines, distribution, n, options));
}
