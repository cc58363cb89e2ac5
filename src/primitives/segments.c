#include "segments.h"

#include "base/error.h"
#include "base/structs.h"
#include "call/arrays.h"

static wf_status check_rows(const struct wfi_call *call) {
  const size_t rows = call->segments.count;
  if (rows > 0 ? call->n % rows != 0 : call->n > 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "n is %zu, which does not divide into %zu equal rows; give offsets",
                    call->n, rows);
  return WF_OK;
}

static wf_status check_offsets(struct wfi_call *call) {
  const wf_segments *segments = &call->segments;
  if (segments->offset_type < WF_I32 || segments->offset_type > WF_U64)
    return wfi_fail(WF_ERROR_ARGUMENT, "segments.offset_type is %s; it must be i32, u32, i64 or u64",
                    wf_type_name(segments->offset_type) ? wf_type_name(segments->offset_type) : "not set");
  const struct wfi_array offsets = {"offsets", segments->offsets, segments->count + 1, segments->offset_type};
  WFI_TRY(wfi_check_array(call->queue, offsets));
  WFI_TRY(wfi_check_apart(offsets, wfi_output_of(call)));
  WFI_TRY(wfi_watch_faults(call->queue));
  call->reporter =
      (struct wfi_reporter){&call->queue->faults->mistake, call->name,
                            "segments.offsets must not fall, and must lie from `base` to n + `base`"};
  return WF_OK;
}

static wf_status check(struct wfi_call *call, const wf_options *options) {
  if (!call->given_segments)
    return wfi_fail(WF_ERROR_ARGUMENT, "`segments` is NULL");
  WFI_TRY(wfi_struct_in("wf_segments", &call->segments, sizeof call->segments, call->given_segments));
  if (call->segments.base > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "segments.base is %u; it must be 0 or 1",
                    (unsigned)call->segments.base);
  WFI_TRY(wfi_check_count("segments.count", call->segments.count));
  WFI_TRY(wfi_check_arguments(call, options));
  return call->segments.offsets ? check_offsets(call) : check_rows(call);
}

size_t wfi_cut_bytes(const struct wfi_call *call) { return (call->tiles + 1) * sizeof(struct wfi_cut); }

struct wfi_segmented_arguments wfi_segmented_arguments_of(const struct wfi_call *call) {
  const wf_segments *segments = &call->segments;
  return (struct wfi_segmented_arguments){
      .segments = {segments->offsets, segments->count, segments->count > 0 ? call->n / segments->count : 0,
                   segments->offsets && wf_type_size(segments->offset_type) == sizeof(uint64_t),
                   segments->offset_type == WF_I32 || segments->offset_type == WF_I64, segments->base},
      .reporter = call->reporter,
      .exclusive = call->variant,
      .init = wfi_init_of(call),
  };
}

wf_status wfi_launch_segments(struct wfi_call *call, struct wfi_segmented_arguments *arguments) {
  if (call->segments.count == 0)
    return WF_OK;
  arguments->phase = WFI_CHECK;
  if (arguments->reporter.to || (call->n == 0 && call->primitive == WF_PRIMITIVE_SEGMENTED_REDUCE))
    WFI_TRY(wfi_launch_tiles(call, (call->segments.count - 1) / call->tile_items + 1, &arguments->span,
                             sizeof *arguments));
  arguments->phase = WFI_PLAN;
  WFI_TRY(
      wfi_launch_tiles(call, call->tiles / call->config.block_size + 1, &arguments->span, sizeof *arguments));
  arguments->phase = WFI_TILES;
  return wfi_launch_tiles(call, call->tiles, &arguments->span, sizeof *arguments);
}

static wf_status launch(struct wfi_call *call) {
  size_t bytes[WFI_ARENAS] = {[WFI_COUNTERS] = 2 * sizeof(uint64_t),
                              [WFI_SLOTS] = wfi_tree_bytes(call),
                              [WFI_PLAIN] = wfi_cut_bytes(call)};
  struct wfi_lease lease;
  WFI_TRY(wfi_lease(call, bytes, &lease));
  struct wfi_segmented_arguments arguments = wfi_segmented_arguments_of(call);
  arguments.cuts = lease.plain;
  arguments.slots = lease.slots;
  return wfi_launch_segments(call, &arguments);
}

wf_status wf_segmented_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SEGMENTED_SCAN, false, type, op, in, out, n,
                                    .given_segments = segments},
                 options, check, launch);
}

wf_status wf_segmented_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SEGMENTED_SCAN, true, type, op, in, out, n,
                                    .given_segments = segments},
                 options, check, launch);
}

wf_status wf_segmented_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                              const wf_segments *segments, const wf_options *options) {
  return wfi_run(&(struct wfi_call){__func__, queue, WF_PRIMITIVE_SEGMENTED_REDUCE, false, type, op, in, out,
                                    n, .given_segments = segments},
                 options, check, launch);
}
