/* wf_generate: each engine's values are cut into runs, one a work-item. */
#include "base/structs.h"
#include "distribution.h"
#include "engines.h"
#include "poisson_table.h"
#include <math.h>

enum { PACK_BYTES = 16, BUSY_ITEMS_PER_UNIT = 256, FULL_TIMES_BUSY = 8, FEWEST_ENGINES_PER_BLOCK = 4 };
enum { SHORTEST_RUN = 16, SHORTEST_TABLED_RUN = 4 }; /* a table's values come one after the other */
enum { OUT, STATES };                                /* the operands */

/* The call's `variant` is the kind of engine. */
struct details {
  struct wfi_draw draw;
  wf_engines *engines;
  const wf_distribution *given;
  size_t n; /* for each engine */
  struct wfi_generate_arguments arguments;
  struct wfi_kernel *native;
  bool saves_starts, counts_arrivals;
  bool borrows_table; /* from the scratch */
  size_t starts_at, table_at;
};

static const struct wfi_form form = {"generate", "wfi_generate_arguments", .header = "random/generate.hpp"};

static uint64_t divided_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

/* The length of a run is an argument, so items_per_thread is no part of the key. */
static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  key->items_per_thread = 1;
  key->terms[0].name = wf_engine_name(call->variant);
  key->terms[1].name = wfi_draw_name(((const struct details *)call->details)->draw.kind);
  key->terms[2].types[0] = wfi_unsigned(call->type);
}

static void list_built_ins(wfi_build_in *add) {
  static const struct {
    wf_engine_kind engine;
    int draw;
    wf_type type;
  } everyday[] = {
      {WF_PHILOX4X32_10, WF_BITS, WF_U32},     {WF_PHILOX4X32_10, WF_UNIFORM, WF_F32},
      {WF_PHILOX4X32_10, WF_UNIFORM, WF_F64},  {WF_PHILOX4X32_10, WF_UNIFORM_53, WF_F64},
      {WF_PHILOX4X32_10, WF_GAUSSIAN, WF_F32}, {WF_PHILOX4X32_10, WF_GAUSSIAN, WF_F64},
      {WF_MRG32K3A, WF_UNIFORM, WF_F32},       {WF_MRG32K3A, WF_UNIFORM, WF_F64},
      {WF_MRG32K3A, WF_UNIFORM_53, WF_F64},
  };
  /* Maths functions fuse as they please, as does the division in MRG32k3a's reals. */
  for (size_t i = 0; i < sizeof everyday / sizeof *everyday; ++i)
    add((struct wfi_everyday_call){
        everyday[i].type, everyday[i].type, .variant = everyday[i].engine,
        .details = &(struct details){.draw.kind = everyday[i].draw}, .stores_vectors = true,
        .never_fuses = everyday[i].engine == WF_PHILOX4X32_10 && everyday[i].draw == WF_UNIFORM});
}

static wf_status check(struct wfi_call *call) {
  struct details *own = call->details;
  const wf_engines *engines = own->engines;
  wf_distribution distribution;
  WFI_TRY(wfi_struct_in("wf_distribution", &distribution, sizeof distribution, own->given));
  WFI_TRY(wfi_check_engines_device(call->queue, engines));
  WFI_TRY(wfi_check_distribution(&distribution, engines->kind, call->type));
  if (__builtin_mul_overflow(engines->count, own->n, &call->n) || call->n >> WFI_MAX_TILE_INDEX_BITS != 0)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "n is %zu for each of %zu engines, a size that overflows; the limit is 2^%d - 1 values in all",
        own->n, engines->count, WFI_MAX_TILE_INDEX_BITS);
  call->operands[OUT].count = call->n;
  own->draw = wfi_plan_draw(&distribution, call->type, own->n);
  own->arguments = (struct wfi_generate_arguments){
      .states = engines->states,
      .starts = engines->states,
      .engines = engines->count,
      .outputs = own->draw.outputs,
      .a = distribution.a,
      .b = distribution.b,
      .low = own->draw.low,
      .high = own->draw.high,
      .draw = own->draw.kind,
      .type = wfi_unsigned(call->type),
  };
  call->starts_early = true;
  return engines->vendor ? wfi_use_vendors_kernel(call, engines->vendor->generate, own->native) : WF_OK;
}

static bool uses_table(const struct details *own) {
  return own->draw.kind == WF_POISSON && !own->engines->vendor;
}

/* Whether each engine's values do. */
static bool starts_at_multiples(const struct wfi_call *call, size_t bytes) {
  const struct details *own = call->details;
  return (uintptr_t)call->out % bytes == 0 &&
         (own->engines->count == 1 || own->n * wf_type_size(call->type) % bytes == 0);
}

/* A longer run repays a costly jump, a block's copy of a table or a long draw's set-up, and fills its row
 * with narrow values. A shorter one gives the device enough work-items. */
static uint32_t run_values(const struct wfi_call *call) {
  const struct details *own = call->details;
  const uint64_t items = call->config.items_per_thread;
  const uint64_t busy = (uint64_t)call->queue->device.info.compute_units * BUSY_ITEMS_PER_UNIT;
  const uint64_t for_jump = wfi_engine_facts(call->variant)->jump_cost;
  const bool takes_logarithms = own->draw.kind == WF_EXPONENTIAL || own->draw.kind == WF_GAUSSIAN;
  /* Logarithms are slow to come, so their longer runs must still leave each unit many work-items. */
  const bool fills_device = call->n >= FULL_TIMES_BUSY * busy * 4 * items;
  const uint64_t for_values =
      uses_table(own) || wf_type_size(call->type) < 4 || (takes_logarithms && fills_device) ? 4 : 1;
  const uint64_t least = uses_table(own) ? SHORTEST_TABLED_RUN : SHORTEST_RUN;
  const uint64_t shortest = call->config.block_size > 1 && items > least ? least : items;
  uint64_t values = items * (for_jump > for_values ? for_jump : for_values);
  while (values / 2 >= shortest && call->n < busy * values)
    values /= 2;
  /* Where a jump is cheap, runs of one row are the best way to keep each sector's parts together. */
  const uint64_t row_values = WFI_ROW_BYTES / wf_type_size(call->type);
  if (!starts_at_multiples(call, WFI_SECTOR_BYTES) && for_jump == 1 && call->config.block_size > 1)
    values = values < row_values ? values : row_values;
  const uint64_t per_pack = PACK_BYTES / wf_type_size(call->type);
  const uint64_t unit = per_pack > 4 ? per_pack : 4;
  return (uint32_t)(divided_up(values, unit) * unit);
}

/* A graph may be replayed between any two calls, so it leaves the engines' own table alone. */
static wf_status plan_table(struct wfi_call *call) {
  struct details *own = call->details;
  own->arguments.table = wfi_plan_poisson_table(own->arguments.a);
  call->shared_bytes = (WFI_POISSON_GUIDES + own->arguments.table.count) * sizeof(unsigned);
  WFI_TRY(wfi_stream_is_capturing(call->queue->stream, &own->borrows_table));
  if (own->borrows_table)
    own->table_at = wfi_reserve(call, WFI_PLAIN, call->shared_bytes);
  return WF_OK;
}

/* An engine's last run stores its new state, which the other runs must not start from. Where a block holds
 * whole engines a barrier sees to that. The blocks of a lone engine count who has read it. Otherwise
 * all start from a copy. */
static wf_status plan(struct wfi_call *call) {
  struct details *own = call->details;
  struct wfi_generate_arguments *arguments = &own->arguments;
  if (own->n == 0)
    return WF_OK;
  const uint32_t block_size = call->config.block_size;
  arguments->run_values = run_values(call);
  const uint64_t runs = divided_up(own->n, arguments->run_values);
  const bool holds_engines = runs * arguments->engines <= block_size || block_size % runs == 0 ||
                             runs * FEWEST_ENGINES_PER_BLOCK <= block_size;
  arguments->runs_per_engine = runs;
  arguments->runs_per_tile = holds_engines ? (uint32_t)(block_size / runs * runs) : block_size;
  arguments->packed = starts_at_multiples(call, PACK_BYTES);
  call->n = own->n;
  call->tile_items =
      (uint64_t)arguments->runs_per_tile * (own->n < arguments->run_values ? own->n : arguments->run_values);
  call->tiles = divided_up(runs * arguments->engines, arguments->runs_per_tile);
  own->counts_arrivals = !holds_engines && arguments->engines == 1 && call->tiles < UINT32_MAX;
  own->saves_starts = !holds_engines && !own->counts_arrivals;
  if (own->counts_arrivals)
    wfi_reserve(call, WFI_COUNTERS, sizeof(uint32_t));
  if (own->saves_starts)
    own->starts_at = wfi_reserve(call, WFI_PLAIN, call->operands[STATES].count);
  return uses_table(own) ? plan_table(call) : WF_OK;
}

static wf_status launch_phase(struct wfi_call *call, enum wfi_generate_phase phase, uint64_t blocks) {
  struct wfi_generate_arguments *arguments = &((struct details *)call->details)->arguments;
  arguments->phase = phase;
  return wfi_launch_tiles(call, blocks, &arguments->span, sizeof *arguments);
}

static wf_status tabulate(struct wfi_call *call) {
  struct details *own = call->details;
  wf_engines *engines = own->engines;
  own->arguments.table.words =
      own->borrows_table ? wfi_plain_at(call, own->table_at) : engines->poisson_words;
  if (own->borrows_table)
    return launch_phase(call, WFI_TABULATE, 1);
  if (engines->tabulated_mean == own->arguments.a)
    return WF_OK;
  const wf_status status = launch_phase(call, WFI_TABULATE, 1);
  engines->tabulated_mean = status == WF_OK ? own->arguments.a : NAN;
  return status;
}

static wf_status launch_in_turn(struct wfi_call *call) {
  struct details *own = call->details;
  if (uses_table(own))
    WFI_TRY(tabulate(call));
  if (own->counts_arrivals)
    own->arguments.readers = wfi_slots(call).counters;
  if (own->saves_starts) {
    own->arguments.starts = wfi_plain_at(call, own->starts_at);
    WFI_TRY(launch_phase(call, WFI_SAVE_STARTS, divided_up(own->arguments.engines, call->config.block_size)));
  }
  return launch_phase(call, WFI_DRAW_VALUES, call->tiles);
}

static wf_status launch(struct wfi_call *call) {
  const struct details *own = call->details;
  return wfi_advance_engines(call, own->engines, (struct wfi_outputs){{own->draw.outputs}}, launch_in_turn);
}

const struct wfi_primitive wfi_generate = {
    .tunable = &wfi_random_tunable,
    .form = &form,
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = launch,
};

wf_status wf_generate(wf_queue *queue, wf_engines *engines, const wf_distribution *distribution, wf_type type,
                      void *out, size_t n, const wf_options *options) {
  WFI_REQUIRE(engines);
  WFI_REQUIRE(distribution);
  struct wfi_operand operands[] = {
      [OUT] = {"out", out, type, .use = WFI_SINK},
      [STATES] = {"engines", engines->states, WF_U8, engines->count * engines->state_bytes, WFI_LIBRARYS,
                  .advice = "as it holds their states"},
  };
  struct wfi_kernel native;
  struct details details = {.engines = engines, distribution, n, .native = &native};
  return wfi_run(&(struct wfi_call){&wfi_generate, __func__, queue, type, WFI_OPERANDS(operands),
                                    .variant = engines->kind, .details = &details},
                 options);
}
