/* Two steps: one finds the runs of keys, and one combines them as segments. It takes them as a bit for each
 * item, or as offsets where the items are rows. */
#include "columns.h"
#include "exact_sum.h"
#include "runs.h"
#include "segments.h"

struct by_key {
  wf_segments likely_runs; /* first, for the columns' plan */
  struct wfi_call find_runs;
  size_t marks_at;
};

static wf_status check(struct wfi_call *call) {
  enum { LIKELY_LENGTH = 32 };
  const uint64_t likely = call->n / LIKELY_LENGTH + (call->n < LIKELY_LENGTH);
  const uint64_t capacity = call->options.capacity;
  ((struct by_key *)call->details)->likely_runs.count = capacity > 0 && capacity < likely ? capacity : likely;
  return wfi_check_type("key_type", call->operands[WFI_RUNS_KEYS].type);
}

static bool reduces(const struct wfi_call *call) { return call->operands[WFI_RUNS_COUNT].count > 0; }

/* ---- Items. */

static uint64_t list_bytes(const wf_config *config) {
  return wfi_start_list_bytes((uint64_t)config->block_size * config->items_per_thread);
}

static uint64_t bytes_to_reduce(const wf_config *config, wf_type type, bool is_aligned) {
  return wfi_bytes_to_reduce_segments(config, type, is_aligned) + list_bytes(config);
}

static uint64_t bytes_to_scan(const wf_config *config, wf_type type, bool is_aligned) {
  return wfi_bytes_to_scan_segments(config, type, is_aligned) + list_bytes(config);
}

/* The plain scratch has the marks, and then the cuts and the number of items. */
static wf_status plan(struct wfi_call *call) {
  struct by_key *parts = call->details;
  WFI_TRY(wfi_plan_runs(call, &parts->find_runs));
  parts->marks_at = wfi_reserve(call, WFI_PLAIN, (call->n / WFI_MARKS_A_WORD + 1) * sizeof(unsigned));
  wfi_reserve(call, WFI_PLAIN, (call->tiles + 1) * sizeof(struct wfi_cut) + sizeof(uint64_t));
  if (!reduces(call))
    return wfi_plan_tree(call);
  wfi_reserve_segment_trees(call, false);
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct by_key *parts = call->details;
  struct wfi_cut *cuts = wfi_plain(call);
  struct wfi_runs_arguments runs = {.cut_bits = (unsigned)__builtin_ctzll(call->tile_items),
                                    .cuts = cuts,
                                    .marks = wfi_plain_at(call, parts->marks_at),
                                    .items =
                                        call->options.device_n ? (void *)(cuts + call->tiles + 1) : NULL};
  WFI_TRY(wfi_launch_runs(&parts->find_runs, &runs));
  call->options.device_n = (const void *)runs.items; /* the caller's may be the count, which has changed */
  struct wfi_by_key_arguments arguments = {
      .slots = wfi_slots(call),
      .cuts = cuts,
      .marks = runs.marks,
      .capacity = call->capacity,
      .list_at = call->shared_bytes - (unsigned)list_bytes(&call->config),
      .exclusive = call->variant,
      .init = call->init,
  };
  return wfi_launch_tiles(call, call->n > 0 ? call->tiles : 0, &arguments.span, sizeof arguments);
}

/* ---- Rows. */

static wf_type offset_type(const struct wfi_call *call) { return call->n <= UINT32_MAX ? WF_U32 : WF_U64; }

/* The plain scratch has the number of runs, and then their offsets. */
static wf_status plan_rows(struct wfi_call *call) {
  WFI_TRY(wfi_plan_runs(call, &((struct by_key *)call->details)->find_runs));
  wfi_reserve(call, WFI_PLAIN, sizeof(uint64_t) + (call->capacity + 1) * wf_type_size(offset_type(call)));
  wfi_plan_columns(call, true);
  return WF_OK;
}

static wf_status launch_rows(struct wfi_call *call) {
  unsigned long long *count = wfi_plain(call);
  struct wfi_runs_arguments runs = {.offsets = count + 1, .is_wide = offset_type(call) == WF_U64};
  if (!reduces(call))
    call->operands[WFI_RUNS_COUNT].start = count;
  WFI_TRY(wfi_launch_runs(&((struct by_key *)call->details)->find_runs, &runs));
  call->options.device_n = NULL; /* the offsets end where it said */
  struct wfi_column_arguments arguments = wfi_column_arguments_of(call);
  arguments.segments = (struct wfi_segment_list){runs.offsets, call->capacity, .is_wide = runs.is_wide};
  arguments.device_count = runs.count;
  return wfi_launch_columns(call, &arguments);
}

static const struct wfi_primitive reduce_rows = {WFI_COLUMN_REDUCE_PARTS, .plan = plan_rows,
                                                 .launch = launch_rows};
static const struct wfi_primitive scan_rows = {WFI_COLUMN_SCAN_PARTS, .plan = plan_rows,
                                               .launch = launch_rows};

static const struct wfi_tunable reduce_tunable = {
    .id = WF_PRIMITIVE_REDUCE_BY_KEY,
    .name = "reduce_by_key",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = bytes_to_reduce,
    .stores_no_tiles = true,
    .has_tree = true,
    .stages_runs = true,
};

static const struct wfi_tunable scan_tunable = {
    .id = WF_PRIMITIVE_SCAN_BY_KEY,
    .name = "scan_by_key",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_STORE_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = bytes_to_scan,
    .has_tree = true,
    .stages_runs = true,
};

wfi_twin wfi_reduce_by_key_twin, wfi_scan_by_key_twin;

const struct wfi_primitive wfi_reduce_by_key = {
    .tunable = &reduce_tunable,
    .options = WFI_COMBINING_OPTIONS | WFI_TAKES_CAPACITY,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"reduce_by_key", "wfi_by_key_arguments", "primitives/by_key.hpp",
                                     "user/user_code.hpp"},
    .list_built_ins = wfi_list_everyday_sums,
    .twin = wfi_reduce_by_key_twin,
    .by_columns = &reduce_rows,
    .check = check,
    .plan = plan,
    .launch = launch,
};

const struct wfi_primitive wfi_scan_by_key = {
    .tunable = &scan_tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"scan_by_key", "wfi_by_key_arguments", "primitives/by_key.hpp",
                                     "user/user_code.hpp"},
    .list_built_ins = wfi_list_everyday_sums,
    .twin = wfi_scan_by_key_twin,
    .by_columns = &scan_rows,
    .check = check,
    .plan = plan,
    .launch = launch,
};

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `count` */
wf_status wf_reduce_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op, const void *keys,
                           const void *in, void *keys_out, void *out, size_t n, uint64_t *count,
                           const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_RUNS_KEYS] = {"keys", keys, key_type, n, .use = WFI_READ},
      [WFI_RUNS_KEYS_OUT] = {"keys_out", keys_out, key_type, n,
                             .use = WFI_WRITE | WFI_OPTIONAL | WFI_UP_TO_CAPACITY},
      [WFI_RUNS_COUNT] = {"count", count, WF_U64, 1, .use = WFI_WRITE},
      [WFI_BY_KEY_IN] = {"in", in, type, n, .use = WFI_SOURCE},
      [WFI_BY_KEY_OUT] = {"out", out, WFI_OUT_TYPE, n, .use = WFI_SINK | WFI_UP_TO_CAPACITY},
  };
  struct by_key parts;
  parts.likely_runs = (wf_segments){0};
  return wfi_run_reduction_by_key(&(struct wfi_call){&wfi_reduce_by_key, __func__, queue, type, op, n,
                                                     WFI_OPERANDS(operands), .details = &parts},
                                  options);
}
/* NOLINTEND(readability-non-const-parameter) */

static wf_status scan(const char *name, bool exclusive, wf_queue *queue, wf_type key_type, wf_type type,
                      wf_op op, const void *keys, const void *in, void *out, size_t n,
                      const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_RUNS_KEYS] = {"keys", keys, key_type, n, .use = WFI_READ},
      [WFI_RUNS_KEYS_OUT] = {"keys_out", .type = key_type},
      [WFI_RUNS_COUNT] = {"count", .type = WF_U64},
      [WFI_BY_KEY_IN] = {"in", in, type, n, .use = WFI_SOURCE},
      [WFI_BY_KEY_OUT] = {"out", out, WFI_OUT_TYPE, n, WFI_SINK, .same_as = "in"},
  };
  struct by_key parts;
  parts.likely_runs = (wf_segments){0};
  return wfi_run(&(struct wfi_call){&wfi_scan_by_key, name, queue, type, op, n, WFI_OPERANDS(operands),
                                    .variant = exclusive, .details = &parts},
                 options);
}

wf_status wf_inclusive_scan_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op,
                                   const void *keys, const void *in, void *out, size_t n,
                                   const wf_options *options) {
  return scan(__func__, false, queue, key_type, type, op, keys, in, out, n, options);
}

wf_status wf_exclusive_scan_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op,
                                   const void *keys, const void *in, void *out, size_t n,
                                   const wf_options *options) {
  return scan(__func__, true, queue, key_type, type, op, keys, in, out, n, options);
}
