#include "segments.h"

#include "base/structs.h"

uint64_t wfi_segments_shared_bytes(const wf_config *config, wf_type type, bool are_regular) {
  (void)are_regular;
  return wfi_lay_out_runs(config->block_size, config->items_per_thread, wfi_accumulator_size(type),
                          wf_type_size(type))
      .bytes;
}

static void list_reductions(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_SUM});
}

/* A scan over MPI ranks first reduces, in the tiles of its scan. */
static void list_scans(wfi_build_in *add) {
  list_reductions(add);
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, WF_SUM, .step = &wfi_segmented_reduce});
}

static wf_status check(struct wfi_call *call) {
  const wf_segments *segments = call->details;
  if (segments->base > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "segments.base is %u; it must be 0 or 1", (unsigned)segments->base);
  WFI_TRY(wfi_check_count("segments.count", segments->count));
  if (!segments->offsets) {
    if (segments->count > 0 ? call->n % segments->count != 0 : call->n > 0)
      return wfi_fail(WF_ERROR_ARGUMENT, "n is %zu, which does not divide into %zu equal rows; give offsets",
                      (size_t)call->n, segments->count);
    return WF_OK;
  }
  if (segments->offset_type < WF_I32 || segments->offset_type > WF_U64)
    return wfi_fail(WF_ERROR_ARGUMENT, "segments.offset_type is %s; it must be i32, u32, i64 or u64",
                    wf_type_name(segments->offset_type) ? wf_type_name(segments->offset_type) : "not set");
  return wfi_watch_for(call, "segments.offsets must not fall, and must lie from `base` to n + `base`");
}

wf_status wfi_plan_segments(struct wfi_call *call) {
  wfi_reserve(call, WFI_COUNTERS, 2 * sizeof(uint64_t)); /* the ticket's, and the segments left out */
  wfi_reserve(call, WFI_SLOTS, wfi_tree_bytes(call));
  wfi_reserve(call, WFI_PLAIN, (call->tiles + 1) * sizeof(struct wfi_cut));
  return WF_OK;
}

struct wfi_segmented_arguments wfi_segmented_arguments_of(const struct wfi_call *call) {
  const wf_segments *segments = call->details;
  return (struct wfi_segmented_arguments){
      .slots = wfi_slots(call),
      .segments = {segments->offsets, segments->count, segments->count > 0 ? call->n / segments->count : 0,
                   segments->offsets && wf_type_size(segments->offset_type) == sizeof(uint64_t),
                   segments->offset_type == WF_I32 || segments->offset_type == WF_I64, segments->base},
      .cuts = wfi_plain(call),
      .reporter = call->reporter,
      .exclusive = call->variant,
      .init = call->init,
  };
}

wf_status wfi_launch_segments(struct wfi_call *call, struct wfi_segmented_arguments *arguments,
                              size_t argument_bytes) {
  arguments->phase = WFI_PLAN;
  WFI_TRY(
      wfi_launch_tiles(call, call->tiles / call->config.block_size + 1, &arguments->span, argument_bytes));
  arguments->phase = WFI_TILES;
  return wfi_launch_tiles(call, call->tiles, &arguments->span, argument_bytes);
}

/* Equal rows need the first launch only to give empty ones their init. */
static wf_status launch(struct wfi_call *call) {
  struct wfi_segmented_arguments arguments = wfi_segmented_arguments_of(call);
  if (arguments.segments.count == 0)
    return WF_OK;
  arguments.phase = WFI_CHECK;
  if (arguments.segments.offsets || call->n == 0)
    WFI_TRY(wfi_launch_tiles(call, (arguments.segments.count - 1) / call->tile_items + 1, &arguments.span,
                             sizeof arguments));
  return wfi_launch_segments(call, &arguments, sizeof arguments);
}

static const struct wfi_tunable scan_tunable = {
    .id = WF_PRIMITIVE_SEGMENTED_SCAN,
    .name = "segmented_scan",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_STORE_METHOD,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = wfi_segments_shared_bytes,
    .has_tree = true,
};

static const struct wfi_tunable reduce_tunable = {
    .id = WF_PRIMITIVE_SEGMENTED_REDUCE,
    .name = "segmented_reduce",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = wfi_segments_shared_bytes,
    .has_tree = true,
};

wfi_twin wfi_segmented_reduce_twin;

const struct wfi_primitive wfi_segmented_scan = {
    .tunable = &scan_tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"segmented_scan", "wfi_segmented_arguments", "primitives/segments.hpp",
                                     "user/user_code.hpp"},
    .list_built_ins = list_scans,
    .check = check,
    .plan = wfi_plan_segments,
    .launch = launch,
};

const struct wfi_primitive wfi_segmented_reduce = {
    .tunable = &reduce_tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"segmented_reduce", "wfi_segmented_arguments", "primitives/segments.hpp",
                                     "user/user_code.hpp"},
    .list_built_ins = list_reductions,
    .twin = wfi_segmented_reduce_twin,
    .check = check,
    .plan = wfi_plan_segments,
    .launch = launch,
};

enum kind { INCLUSIVE, EXCLUSIVE, REDUCTION };

static wf_status run(const char *name, enum kind kind, wf_queue *queue, wf_type type, wf_op op,
                     const void *in, void *out, size_t n, const wf_segments *given,
                     const wf_options *options) {
  if (!given)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `segments` is NULL", name);
  wf_segments segments;
  WFI_TRY(wfi_blame(name, wfi_struct_in("wf_segments", &segments, sizeof segments, given)));
  const bool reduces = kind == REDUCTION;
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, WFI_OUT_TYPE, reduces ? segments.count : n, WFI_SINK, .same_as = reduces ? NULL : "in"},
      {"offsets", segments.offsets, segments.offset_type, segments.count + 1, .use = WFI_OPTIONAL},
  };
  return wfi_run(&(struct wfi_call){reduces ? &wfi_segmented_reduce : &wfi_segmented_scan, name, queue, type,
                                    op, n, WFI_OPERANDS(operands), .variant = kind == EXCLUSIVE,
                                    .details = &segments},
                 options);
}

wf_status wf_segmented_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options) {
  return run(__func__, INCLUSIVE, queue, type, op, in, out, n, segments, options);
}

wf_status wf_segmented_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options) {
  return run(__func__, EXCLUSIVE, queue, type, op, in, out, n, segments, options);
}

wf_status wf_segmented_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                              const wf_segments *segments, const wf_options *options) {
  return run(__func__, REDUCTION, queue, type, op, in, out, n, segments, options);
}
