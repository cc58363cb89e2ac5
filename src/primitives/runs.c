#include "runs.h"

static uint64_t tile_items(const wf_config *config) {
  return (uint64_t)config->block_size * wfi_mark_words(config->items_per_thread) * WFI_MARKS_A_WORD;
}

static uint64_t dynamic_bytes(const wf_config *config, wf_type type, bool stashes_keys) {
  const unsigned key_bytes = (unsigned)wf_type_size(type);
  const uint64_t stashed =
      (uint64_t)config->block_size * wfi_stashed_keys(config->items_per_thread, key_bytes);
  return wfi_in_bank_rows(tile_items(config) / 8) + (stashes_keys ? stashed * key_bytes : 0);
}

/* With room for totals that are wider than the keys. */
static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return dynamic_bytes(config, type, true) + WFI_STATIC_SHARED_ITEMS * sizeof(uint64_t);
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  key->terms[0] = (struct wfi_term){.types = {wfi_unsigned(call->type)}};
  key->terms[1] = (struct wfi_term){0};
}

static void list_built_ins(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, .out_type = type});
}

static wf_status check(struct wfi_call *call) {
  struct wfi_operand *offsets = &call->operands[WFI_RUNS_OFFSETS];
  WFI_TRY(wfi_check_type("key_type", call->type));
  WFI_TRY(wfi_check_index_type("index_type", offsets->type));
  const size_t largest = call->n + (offsets->start ? call->options.index_base : 0);
  if ((offsets->start || call->operands[WFI_RUNS_LENGTHS].start) && largest > wfi_largest(offsets->type))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "n%s is %zu, which the index_type %s does not hold; use one of 64 bits",
                    largest > call->n ? " + 1" : "", largest, wf_type_name(offsets->type));
  if (call->options.capacity > 0 && call->options.capacity < call->n)
    offsets->count = call->options.capacity + 1;
  return WF_OK;
}

/* The tiles also cover the mark at n. */
static wf_status plan(struct wfi_call *call) {
  call->out = (void *)call->operands[WFI_RUNS_KEYS_OUT].start;
  call->tile_items = tile_items(&call->config);
  call->tiles = call->n / call->tile_items + 1;
  call->shared_bytes = (uint32_t)dynamic_bytes(&call->config, call->type, call->out != NULL);
  call->total_bytes = 2 * sizeof(uint64_t);
  return wfi_plan_tree(call);
}

wf_status wfi_launch_runs(struct wfi_call *call, struct wfi_runs_arguments *arguments) {
  arguments->slots = wfi_slots(call);
  arguments->count = (void *)call->operands[WFI_RUNS_COUNT].start;
  arguments->capacity = call->capacity;
  return wfi_launch_tiles(call, call->tiles, &arguments->span, sizeof *arguments);
}

static wf_status launch(struct wfi_call *call) {
  const struct wfi_operand *offsets = &call->operands[WFI_RUNS_OFFSETS];
  return wfi_launch_runs(
      call, &(struct wfi_runs_arguments){.offsets = (void *)offsets->start,
                                         .lengths = (void *)call->operands[WFI_RUNS_LENGTHS].start,
                                         .is_wide = wf_type_size(offsets->type) == sizeof(uint64_t)});
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_RUNS,
    .name = "runs",
    .knobs = WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 256,
    .shared_bytes = shared_bytes,
    .has_tree = true,
};

wfi_twin wfi_runs_twin;

const struct wfi_primitive wfi_runs = {
    .tunable = &tunable,
    .options = WFI_TAKES_CAPACITY | WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE,
    .form =
        &(const struct wfi_form){"runs", "wfi_runs_arguments", "primitives/runs.hpp", "user/comparisons.hpp"},
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .twin = wfi_runs_twin,
    .check = check,
    .plan = plan,
    .launch = launch,
};

wf_status wfi_plan_runs(const struct wfi_call *parent, struct wfi_call *step) {
  const struct wfi_operand *keys = &parent->operands[WFI_RUNS_KEYS];
  *step = (struct wfi_call){&wfi_runs,
                            .type = keys->type,
                            .n = parent->n,
                            .operands = parent->operands,
                            .operand_count = parent->operand_count,
                            .options.device_n = parent->options.device_n,
                            .out_type = keys->type,
                            .in = keys->start,
                            .capacity = parent->capacity};
  return wfi_plan_step(parent, step);
}

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `count` */
wf_status wf_runs(wf_queue *queue, wf_type key_type, wf_type index_type, const void *keys, void *keys_out,
                  void *offsets, void *lengths, size_t n, uint64_t *count, const wf_options *options) {
  enum { OUTPUT = WFI_WRITE | WFI_OPTIONAL };
  struct wfi_operand operands[] = {
      [WFI_RUNS_KEYS] = {"keys", keys, key_type, n, .use = WFI_SOURCE},
      [WFI_RUNS_KEYS_OUT] = {"keys_out", keys_out, key_type, n, .use = OUTPUT | WFI_UP_TO_CAPACITY},
      [WFI_RUNS_COUNT] = {"count", count, WF_U64, 1, .use = WFI_WRITE},
      [WFI_RUNS_OFFSETS] = {"offsets", offsets, index_type, n + 1, .use = OUTPUT},
      [WFI_RUNS_LENGTHS] = {"lengths", lengths, index_type, n, .use = OUTPUT | WFI_UP_TO_CAPACITY},
  };
  return wfi_run(&(struct wfi_call){&wfi_runs, __func__, queue, key_type, .n = n, WFI_OPERANDS(operands)},
                 options);
}
/* NOLINTEND(readability-non-const-parameter) */
