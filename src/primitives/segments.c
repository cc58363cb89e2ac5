#include "segments.h"

#include "base/structs.h"
#include "columns.h"
#include "exact_sum.h"
#include "whole_segments.h"

/* Of a public call. */
struct details {
  wf_segments segments;
  struct wfi_whole_segments whole; /* zero unless segments have owners */
  bool has_short_rows;
};

static uint64_t bytes_to_stage(const wf_config *config, wf_type type, uint64_t at_least) {
  const uint64_t staged = wfi_lay_out_runs(config->block_size, config->items_per_thread,
                                           wfi_accumulator_size(type), wf_type_size(type))
                              .bytes;
  return staged > at_least ? staged : at_least;
}

uint64_t wfi_bytes_to_reduce_segments(const wf_config *config, wf_type type, bool is_aligned) {
  return bytes_to_stage(config, type, wfi_bytes_to_load(config, type, is_aligned));
}

uint64_t wfi_bytes_to_scan_segments(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned; /* which says nothing of the segments */
  return bytes_to_stage(config, type, wfi_bytes_to_load_and_store(config, type, false));
}

/* Without a first launch every tile reads all of the offsets, which must cost less than that launch. */
static bool plans_first(const struct wfi_call *call) {
  enum { READS_A_THREAD = 2, MOST_READS_A_THREAD = 32, MOST_READS = 1 << 20 };
  const wf_segments *segments = call->details;
  const uint64_t threads = call->config.block_size;
  if (!segments->offsets)
    return call->n == 0; /* only to give empty rows their init */
  return segments->count > READS_A_THREAD * threads &&
         (segments->count > MOST_READS_A_THREAD * threads || segments->count * call->tiles > MOST_READS);
}

/* The words that a first launch leaves for the second come before the slots. */
static void reserve(struct wfi_call *call, bool has_cuts, size_t counters, size_t slot_bytes) {
  wfi_reserve(call, WFI_COUNTERS, counters * sizeof(uint32_t));
  wfi_reserve(call, WFI_SLOTS, WFI_MIN_SLOT_WORDS * sizeof(uint64_t) + slot_bytes);
  if (has_cuts)
    wfi_reserve(call, WFI_PLAIN, (call->tiles + 1) * sizeof(struct wfi_cut));
}

static wf_status plan_scan(struct wfi_call *call) {
  reserve(call, plans_first(call), 1, wfi_tree_bytes(call));
  return WF_OK;
}

/* As tree_among_others lays them out. */
void wfi_reserve_segment_trees(struct wfi_call *call, bool has_cuts) {
  size_t slots = 0;
  for (uint64_t nodes = call->tiles; nodes > 0; nodes /= wfi_gathered_at_once(call))
    slots += 2 * nodes;
  reserve(call, has_cuts, slots, slots * wfi_slot_bytes(call));
}

static wf_status plan_reduction(struct wfi_call *call) {
  struct details *details = call->details;
  details->has_short_rows = wfi_has_short_rows(call);
  if (details->has_short_rows)
    call->shared_bytes = 0;
  const bool has_owners = !details->has_short_rows && wfi_plan_whole_segments(call, &details->whole);
  wfi_reserve_segment_trees(call, !has_owners && plans_first(call));
  return WF_OK;
}

static struct wfi_segmented_arguments arguments_of(const struct wfi_call *call) {
  struct wfi_tagged_slots slots = wfi_slots(call);
  slots.words += WFI_MIN_SLOT_WORDS;
  return (struct wfi_segmented_arguments){
      .slots = slots,
      .segments = wfi_segment_list_of(call),
      .reporter = call->reporter,
      .exclusive = call->variant,
      .init = call->init,
  };
}

/* Owners check their own offsets, so they serve as the first launch. */
static wf_status launch_whole(struct wfi_call *call, struct wfi_segmented_arguments *arguments) {
  struct wfi_whole_segments *whole = &arguments->whole;
  const bool are_rows = !arguments->segments.offsets;
  const bool are_long = arguments->segments.row_items > whole->owned_items;
  arguments->phase = WFI_WHOLE;
  if (plans_first(call)) {
    arguments->bad_block = wfi_slots(call).words;
    whole->wants_tiles = arguments->bad_block + 1;
    WFI_TRY(wfi_launch_tiles(call, whole->owning_blocks, &arguments->span, sizeof *arguments));
  }
  if (whole->wants_tiles || (are_rows && are_long))
    whole->owning_blocks = 0;
  const uint64_t tiles = are_rows && !are_long ? 0 : call->tiles;
  return wfi_launch_tiles(call, whole->owning_blocks + tiles, &arguments->span, sizeof *arguments);
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_segmented_arguments arguments = arguments_of(call);
  if (arguments.segments.count == 0)
    return WF_OK;
  const struct details *details = call->details;
  if (details->has_short_rows) {
    const uint64_t blocks = (arguments.segments.count * WFI_ROW_TEAM - 1) / call->config.block_size + 1;
    arguments.phase = WFI_SHORT_ROWS;
    return wfi_launch_tiles(call, blocks, &arguments.span, sizeof arguments);
  }
  arguments.whole = details->whole;
  if (arguments.whole.tile_bits > 0)
    return launch_whole(call, &arguments);
  if (plans_first(call)) {
    const uint64_t checking =
        (arguments.segments.count - 1) / wfi_checked_by_a_block(call->config.block_size) + 1;
    const uint64_t cutting = call->tiles / call->config.block_size + 1;
    arguments.bad_block = wfi_slots(call).words;
    arguments.cuts = wfi_plain(call);
    arguments.phase = WFI_PLAN;
    WFI_TRY(
        wfi_launch_tiles(call, checking > cutting ? checking : cutting, &arguments.span, sizeof arguments));
  }
  arguments.phase = WFI_TILES;
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable scan_tunable = {
    .id = WF_PRIMITIVE_SEGMENTED_SCAN,
    .name = "segmented_scan",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_STORE_METHOD,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = wfi_bytes_to_scan_segments,
    .has_tree = true,
    .stages_runs = true,
};

static const struct wfi_tunable reduce_tunable = {
    .id = WF_PRIMITIVE_SEGMENTED_REDUCE,
    .name = "segmented_reduce",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 128,
    .thread_bytes = 64,
    .shared_bytes = wfi_bytes_to_reduce_segments,
    .stores_no_tiles = true,
    .has_tree = true,
    .stages_runs = true,
};

wfi_twin wfi_segmented_reduce_twin;

const struct wfi_primitive wfi_segmented_scan = {
    .tunable = &scan_tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"segmented_scan", "wfi_segmented_arguments",
                                     "primitives/segmented_scan.hpp", "user/user_code.hpp"},
    .list_built_ins = wfi_list_everyday_sums,
    .by_columns = &wfi_column_scan,
    .check = wfi_check_segments,
    .plan = plan_scan,
    .launch = launch,
};

const struct wfi_primitive wfi_segmented_reduce = {
    .tunable = &reduce_tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &(const struct wfi_form){"segmented_reduce", "wfi_segmented_arguments",
                                     "primitives/segmented_reduce.hpp", "user/user_code.hpp"},
    .list_built_ins = wfi_list_everyday_sums,
    .twin = wfi_segmented_reduce_twin,
    .by_columns = &wfi_column_reduce,
    .check = wfi_check_segments,
    .plan = plan_reduction,
    .launch = launch,
};

enum kind { INCLUSIVE, EXCLUSIVE, REDUCTION };

static wf_status run(const char *name, enum kind kind, wf_queue *queue, wf_type type, wf_op op,
                     const void *in, void *out, size_t n, const wf_segments *given,
                     const wf_options *options) {
  if (!given)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `segments` is NULL", name);
  struct details details = {0};
  WFI_TRY(wfi_blame(name, wfi_struct_in("wf_segments", &details.segments, sizeof details.segments, given)));
  const wf_segments segments = details.segments;
  const bool reduces = kind == REDUCTION;
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, WFI_OUT_TYPE, reduces ? segments.count : n, WFI_SINK, .same_as = reduces ? NULL : "in"},
      {"offsets", segments.offsets, segments.offset_type, segments.count + 1, .use = WFI_OPTIONAL},
  };
  struct wfi_call call = {reduces ? &wfi_segmented_reduce : &wfi_segmented_scan,
                          name,
                          queue,
                          type,
                          op,
                          n,
                          WFI_OPERANDS(operands),
                          .variant = kind == EXCLUSIVE,
                          .details = &details};
  return reduces ? wfi_run_reduction(&call, &segments, options) : wfi_run(&call, options);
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
