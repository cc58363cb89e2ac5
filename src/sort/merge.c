/* wf_merge, and wf_sort_by, which sorts tiles and then merges runs until one is left. */
#include "base/types.h"
#include "items.h"

enum { A_KEYS, B_KEYS, KEYS_OUT, A_VALUES, B_VALUES, VALUES_OUT }; /* wf_merge's operands */

/* These come from an H100. */
enum {
  TILES_A_UNIT = 16,      /* the most that search for their own splits */
  BYTES_AHEAD = 512 << 10 /* of each run, which a long merge asks the cache for */
};

static const struct wfi_form form = {"merge_runs", "wfi_merge_arguments", "sort/merge.hpp",
                                     "user/sort_by.hpp"};

/* The tile, and where each merged item is in it; or for a sort, a second tile. */
static uint64_t bytes_to_merge(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  const uint64_t tile = (uint64_t)config->block_size * config->items_per_thread;
  return wfi_in_bank_rows(tile * wf_type_size(type)) + tile * sizeof(uint32_t);
}

static uint64_t bytes_to_sort(const wf_config *config, wf_type type, bool is_aligned) {
  const uint64_t two_tiles = 2 * (uint64_t)config->block_size * config->items_per_thread * wf_type_size(type);
  const uint64_t merging = bytes_to_merge(config, type, is_aligned);
  return two_tiles > merging ? two_tiles : merging;
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  key->terms[0] = call->lambda ? (struct wfi_term){"by_lambda", {call->type}, call->lambda}
                               : (struct wfi_term){wfi_is_float(call->type) ? "by_float" : "by_integer",
                                                   .types = {wfi_as_bits(call->type)}};
  key->terms[1] = (struct wfi_term){0};
}

/* A tile's own search saves a launch, but reads much more, which counts once the tiles fill the device. */
static bool finds_splits_first(const struct wfi_call *call) {
  return call->tiles > (uint64_t)TILES_A_UNIT * call->queue->device.info.compute_units;
}

/* The splits, and then any spare array. */
static size_t split_bytes(const struct wfi_call *call) {
  return finds_splits_first(call) ? wfi_in_bank_rows(call->tiles * sizeof(uint64_t)) : 0;
}

static wf_status plan(struct wfi_call *call) {
  call->starts_early = true;
  if (call->tiles > 1)
    wfi_reserve(call, WFI_PLAIN, split_bytes(call) + (call->lambda ? call->n * wf_type_size(call->type) : 0));
  return WF_OK;
}

static wf_status merge_runs(struct wfi_call *call, struct wfi_merge_arguments *arguments) {
  if (finds_splits_first(call)) {
    arguments->ahead = (unsigned)(BYTES_AHEAD / wf_type_size(call->type));
    arguments->splits = wfi_plain(call);
    arguments->phase = WFI_SPLIT;
    WFI_TRY(wfi_launch_tiles(call, (call->tiles - 1) / call->config.block_size + 1, &arguments->span,
                             sizeof *arguments));
  }
  arguments->phase = WFI_MERGE;
  return wfi_launch_tiles(call, call->tiles, &arguments->span, sizeof *arguments);
}

static void *array(const struct wfi_call *call, int operand) {
  return call->operands[operand].count > 0 ? (void *)call->operands[operand].start : NULL;
}

static wf_status check_merge(struct wfi_call *call) {
  struct wfi_operand *operands = call->operands;
  WFI_TRY(wfi_check_keys("key_type", call->type, *(const wf_order *)call->details));
  WFI_TRY(wfi_check_count("a_n", operands[A_KEYS].count));
  WFI_TRY(wfi_check_count("b_n", operands[B_KEYS].count));
  const bool are_places = !array(call, A_VALUES) && !array(call, B_VALUES);
  if (are_places)
    operands[A_VALUES].count = operands[B_VALUES].count = 0;
  return array(call, VALUES_OUT)
             ? wfi_check_value_type(call, operands[VALUES_OUT].type, are_places ? call->n : 0,
                                    "`a_values` and `b_values` are")
             : WF_OK;
}

static wf_status launch_merge(struct wfi_call *call) {
  struct wfi_merge_arguments arguments = {
      .order = wfi_key_order_of(call->type, *(const wf_order *)call->details),
      .a = {array(call, A_KEYS), array(call, A_VALUES)},
      .b = {array(call, B_KEYS), array(call, B_VALUES)},
      .out = {array(call, KEYS_OUT), array(call, VALUES_OUT)},
      .a_n = call->operands[A_KEYS].count,
  };
  arguments.value_size = wfi_value_size_of(call->operands[VALUES_OUT].type,
                                           (uintptr_t)arguments.a.values | (uintptr_t)arguments.b.values |
                                               (uintptr_t)arguments.out.values);
  return merge_runs(call, &arguments);
}

static wf_status check_sort(struct wfi_call *call) {
  return call->function ? WF_OK : wfi_fail(WF_ERROR_ARGUMENT, "`less` is NULL");
}

/* The runs go to and fro between `out` and a spare array, starting so that they end in `out`. */
static wf_status launch_sort(struct wfi_call *call) {
  void *arrays[] = {call->out, call->tiles > 1 ? (char *)wfi_plain(call) + split_bytes(call) : NULL};
  unsigned rounds = 0;
  while (call->tile_items << rounds < call->n)
    ++rounds;
  struct wfi_merge_arguments arguments = {
      .a.keys = (void *)call->in, .out.keys = arrays[rounds % 2], .run_tiles = 1, .phase = WFI_SORT_TILES};
  WFI_TRY(wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments));
  for (; rounds-- > 0; arguments.run_tiles *= 2) {
    arguments.a.keys = arguments.out.keys;
    arguments.out.keys = arrays[rounds % 2];
    WFI_TRY(merge_runs(call, &arguments));
  }
  return WF_OK;
}

static void list_built_ins(wfi_build_in *add) { add((struct wfi_everyday_call){WF_U32, .variant = 0}); }

/* With an odd number of items each, work-items' shares start in different banks. */
static const struct wfi_tunable merge_tunable = {
    .id = WF_PRIMITIVE_MERGE,
    .name = "merge",
    .knobs = WF_KNOB_ANY_SHAPE,
    .block_size = 256,
    .thread_bytes = 60,
    .shared_bytes = bytes_to_merge,
};

static const struct wfi_tunable sort_tunable = {
    .id = WF_PRIMITIVE_SORT_BY,
    .name = "sort_by",
    .knobs = WF_KNOB_ANY_SHAPE,
    .block_size = 256,
    .thread_bytes = 76,
    .shared_bytes = bytes_to_sort,
};

const struct wfi_primitive wfi_merge = {
    .tunable = &merge_tunable,
    .options = WFI_TAKES_INDEX_BASE,
    .form = &form,
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .check = check_merge,
    .plan = plan,
    .launch = launch_merge,
};

const struct wfi_primitive wfi_sort_by = {
    .tunable = &sort_tunable,
    .options = WFI_TAKES_DEVICE_N,
    .form = &form,
    .choose_kernel = choose_kernel,
    .check = check_sort,
    .plan = plan,
    .launch = launch_sort,
};

wf_status wf_merge(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order, const void *a_keys,
                   const void *a_values, size_t a_n, const void *b_keys, const void *b_values, size_t b_n,
                   void *keys_out, void *values_out, const wf_options *options) {
  const size_t n = a_n + b_n;
  struct wfi_operand operands[] = {
      [A_KEYS] = {"a_keys", a_keys, key_type, a_n, .use = WFI_READ},
      [B_KEYS] = {"b_keys", b_keys, key_type, b_n, .use = WFI_READ},
      [KEYS_OUT] = {"keys_out", keys_out, key_type, n, .use = WFI_WRITE | (values_out ? WFI_OPTIONAL : 0)},
      [A_VALUES] = {"a_values", a_values, value_type, values_out ? a_n : 0, .use = WFI_READ},
      [B_VALUES] = {"b_values", b_values, value_type, values_out ? b_n : 0, .use = WFI_READ},
      [VALUES_OUT] = {"values_out", values_out, value_type, n, .use = WFI_WRITE | WFI_OPTIONAL},
  };
  return wfi_run(&(struct wfi_call){&wfi_merge, __func__, queue, key_type, .n = n, WFI_OPERANDS(operands),
                                    .details = &order},
                 options);
}

wf_status wf_sort_by(wf_queue *queue, wf_type type, const wf_function *less, const void *in, void *out,
                     size_t n, const wf_options *options) {
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, type, n, WFI_SINK, .same_as = "in"},
  };
  return wfi_run(&(struct wfi_call){&wfi_sort_by, __func__, queue, type, .n = n, WFI_OPERANDS(operands),
                                    .function = less, .function_name = "less"},
                 options);
}
