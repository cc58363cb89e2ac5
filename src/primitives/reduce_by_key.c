/* Two steps: a selection finds where the runs start, and a segmented reduction combines them. */
#include "base/types.h"
#include "segments.h"
#include <primitives/reduce_by_key_arguments.h>
#include <primitives/select_arguments.h>

struct by_key {
  wf_segments runs; /* first, for the segmented call's parts */
  struct wfi_call find_edges;
};

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_REDUCE_BY_KEY,
    .name = "reduce_by_key",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 64,
    .shared_bytes = wfi_bytes_to_reduce_segments,
    .stores_no_tiles = true,
    .has_tree = true,
    .stages_runs = true,
};

/* The step's items are indices, and its variant is the keys' type. */
static void choose_rule(const struct wfi_call *step, struct wfi_key *key) {
  key->terms[2] = (struct wfi_term){"keep_run_edges", .types = {wfi_unsigned((wf_type)step->variant)}};
}

/* The number of edges, and then as many as have room. */
static wf_status plan_edges(struct wfi_call *step) {
  step->shared_bytes = (uint32_t)wfi_tile_bytes(&step->config, step->type);
  wfi_reserve(step, WFI_PLAIN, sizeof(uint64_t) + step->capacity * wf_type_size(step->type));
  return wfi_plan_tree(step);
}

static wf_status launch_edges(struct wfi_call *step) {
  struct wfi_select_arguments arguments = {
      .slots = wfi_slots(step),
      .flags = step->operands[WFI_BY_KEY_KEYS].start,
      .count = wfi_plain(step),
      .capacity = step->capacity,
  };
  step->out = arguments.count + 1;
  return wfi_launch_tiles(step, step->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_primitive edges = {
    .tunable = &tunable,
    .form = &(const struct wfi_form){"select", "wfi_select_arguments", "primitives/run_edges.hpp",
                                     "user/select.hpp"},
    .choose_kernel = choose_rule,
    .plan = plan_edges,
    .launch = launch_edges,
};

static void list_built_ins(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_SUM});
  for (wf_type keys = WF_I32; keys <= WF_U64; ++keys)
    add((struct wfi_everyday_call){WF_U32, WF_U32, .variant = keys, .step = &edges});
}

static wf_status check(struct wfi_call *call) {
  return wfi_check_type("key_type", call->operands[WFI_BY_KEY_KEYS].type);
}

static wf_status plan(struct wfi_call *call) {
  struct by_key *parts = call->details;
  const wf_type index = call->n < UINT32_MAX ? WF_U32 : WF_U64;
  parts->runs = (wf_segments){.count = call->capacity, .offset_type = index};
  parts->find_edges = (struct wfi_call){&edges,
                                        .type = index,
                                        .n = call->n + 1,
                                        .operands = call->operands,
                                        .operand_count = call->operand_count,
                                        .variant = call->operands[WFI_BY_KEY_KEYS].type,
                                        .out_type = index,
                                        .capacity = call->capacity + 1};
  WFI_TRY(wfi_plan_step(call, &parts->find_edges));
  wfi_reserve_segment_trees(call, true);
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct by_key *parts = call->details;
  WFI_TRY(edges.launch(&parts->find_edges));
  parts->runs.offsets = parts->find_edges.out;
  struct wfi_by_key_arguments arguments = {
      .runs = wfi_segmented_arguments_of(call),
      .edges = wfi_plain(&parts->find_edges),
      .count = (void *)call->operands[WFI_BY_KEY_COUNT].start,
      .keys = call->operands[WFI_BY_KEY_KEYS].start,
      .keys_out = (void *)call->operands[WFI_BY_KEY_KEYS_OUT].start,
      .key_bytes = (unsigned)wf_type_size(call->operands[WFI_BY_KEY_KEYS].type),
  };
  return wfi_launch_segments(call, wfi_blocks_to_cut(call), &arguments.runs, sizeof arguments);
}

wfi_twin wfi_reduce_by_key_twin;

const struct wfi_primitive wfi_reduce_by_key = {
    .tunable = &tunable,
    .options = WFI_TAKES_INIT | WFI_TAKES_MAP | WFI_TAKES_OUT_TYPE | WFI_TAKES_CAPACITY,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"reduce_by_key", "wfi_by_key_arguments", "primitives/reduce_by_key.hpp",
                                     "user/user_code.hpp"},
    .list_built_ins = list_built_ins,
    .twin = wfi_reduce_by_key_twin,
    .check = check,
    .plan = plan,
    .launch = launch,
};

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `count` */
wf_status wf_reduce_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op, const void *keys,
                           const void *in, void *keys_out, void *out, size_t n, uint64_t *count,
                           const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_BY_KEY_KEYS] = {"keys", keys, key_type, n, .use = WFI_READ},
      [WFI_BY_KEY_IN] = {"in", in, type, n, .use = WFI_SOURCE},
      [WFI_BY_KEY_KEYS_OUT] = {"keys_out", keys_out, key_type, n,
                               .use = WFI_WRITE | WFI_OPTIONAL | WFI_UP_TO_CAPACITY},
      [WFI_BY_KEY_OUT] = {"out", out, WFI_OUT_TYPE, n, .use = WFI_SINK | WFI_UP_TO_CAPACITY},
      [WFI_BY_KEY_COUNT] = {"count", count, WF_U64, 1, .use = WFI_WRITE},
  };
  struct by_key parts;
  return wfi_run(&(struct wfi_call){&wfi_reduce_by_key, __func__, queue, type, op, n, WFI_OPERANDS(operands),
                                    .details = &parts},
                 options);
}
/* NOLINTEND(readability-non-const-parameter) */
