/* A share's scan or reduction. Its subtrees are the segments of a reduction of columns, and then of a scan.
 */
#include "primitives/columns.h"
#include "share.h"
#include <stdlib.h>
#include <string.h>

/* What goes to the device is the segments' offsets, then subtrees' totals, and then their levels. */
enum {
  TOTALS_AT = (sizeof(uint64_t) * (WFI_MAX_SUBTREES + 1) / WFI_MAX_ITEM_BYTES + 1) * WFI_MAX_ITEM_BYTES
};

static bool scans(const struct wfi_share *share) { return share->call != WFI_REDUCTION; }

/* A scan reads its items twice, and the map must be called once. So its items are first stored. */
static bool stores_items(const struct wfi_share *share) { return scans(share) && share->given.function; }

static struct wfi_call step_of(const struct wfi_share *share, const struct wfi_primitive *primitive,
                               bool has_store) {
  struct wfi_call step = share->given;
  step.primitive = primitive;
  step.options.config = NULL;
  step.options.total = NULL;
  step.config = (wf_config){0};
  step.report.table = NULL;
  if (!has_store) {
    step.options.store = NULL;
    step.store = 0;
  }
  return step;
}

static wf_status plan_mapping(struct wfi_share *share) {
  static const struct wfi_form form = {"map_items", "wfi_plain_arguments", "primitives/map_items.hpp",
                                       "user/user_code.hpp"};
  share->map_items = (struct wfi_primitive){wfi_adjacent_difference.tunable, .form = &form};
  struct wfi_call *step = &share->mapping;
  *step = step_of(share, &share->map_items, false);
  step->n *= wfi_width(step);
  step->options.width = step->op = 0;
  step->out = NULL;
  share->at.mapped = wfi_reserve(step, WFI_PLAIN, step->n * wf_type_size(step->out_type));
  return wfi_plan_step(&share->given, step);
}

static wf_status plan_subtrees(struct wfi_call *step) {
  wfi_plan_columns(step, true);
  return WF_OK;
}

static const struct wfi_primitive reduce_subtrees = {WFI_COLUMN_REDUCE_PARTS, .plan = plan_subtrees};
static const struct wfi_primitive scan_subtrees = {WFI_COLUMN_SCAN_PARTS, .plan = plan_subtrees};

/* A config that suits the local call but not that of columns gives way to the table's. */
static wf_status plan_pass(struct wfi_share *share, const struct wfi_primitive *primitive,
                           struct wfi_call *step) {
  *step = step_of(share, primitive, scans(share) == (primitive == &scan_subtrees));
  if (stores_items(share)) {
    step->type = step->out_type;
    step->function = step->options.map = NULL;
    step->lambda = 0;
  }
  wf_config wished = share->given.config;
  wished.pipeline_depth = wished.use_vendor = 0;
  if (share->given.options.config && wfi_config_check(&wished, primitive->tunable, wfi_tuning_type(step),
                                                      &step->queue->device.limits) == WF_OK)
    step->config = wished;
  return wfi_plan_step(&share->given, step);
}

static wf_status plan(struct wfi_share *share) {
  if (stores_items(share))
    WFI_TRY(plan_mapping(share));
  if (scans(share))
    WFI_TRY(plan_pass(share, &scan_subtrees, &share->scan));
  return plan_pass(share, &reduce_subtrees, &share->reduction);
}

/* A range of rows has at most two subtrees for each bit of its length. */
static void reserve(struct wfi_share *share) {
  const size_t own = share->given.n > 0 ? 2 * (64 - (size_t)__builtin_clzll(share->given.n)) : 0;
  const size_t row = share->value_bytes;
  share->at.outer = wfi_reserve_for_share(share, scans(share) ? own * share->levels_in_all * row : 0);
  share->at.own_totals = wfi_reserve_for_share(share, own * row);
  share->at.by_level = wfi_reserve_for_share(share, share->levels_in_all * row);
  share->at.uploads =
      wfi_reserve_for_share(share, TOTALS_AT + share->lists * 2 * share->levels_in_all * (row + 1));
}

static char *scratch(const struct wfi_share *share, size_t at) { return wfi_plain_at(&share->given, at); }

static void cut_into_subtrees(struct wfi_share *share) {
  for (uint64_t done = 0; done < share->given.n; share->offsets[++share->count] = done) {
    const uint64_t largest_that_fits = UINT64_C(1) << (63 - __builtin_clzll(share->given.n - done));
    const int level = __builtin_ctzll((share->origin + done) | largest_that_fits);
    share->levels[share->count] = level;
    done += UINT64_C(1) << level;
  }
}

static struct wfi_column_arguments arguments_of(const struct wfi_share *share, const struct wfi_call *step) {
  struct wfi_column_arguments arguments = wfi_column_arguments_of(step);
  if (share->count > 1)
    arguments.segments =
        (struct wfi_segment_list){scratch(share, share->at.uploads), share->count, .is_wide = 1};
  arguments.share =
      (struct wfi_share_part){share->origin, scratch(share, share->at.outer), .depth = share->levels_in_all};
  return arguments;
}

static wf_status launch_first_pass(struct wfi_share *share) {
  struct wfi_call *call = &share->reduction;
  if (stores_items(share)) {
    struct wfi_plain_arguments arguments = {0};
    call->in = share->scan.in = share->mapping.out = scratch(share, share->at.mapped);
    WFI_TRY(wfi_launch_tiles(&share->mapping, share->mapping.tiles, &arguments.span, sizeof arguments));
  }
  call->out = scratch(share, share->at.own_totals);
  struct wfi_column_arguments arguments = arguments_of(share, call);
  arguments.share.exports = 1;
  return wfi_launch_columns(call, &arguments);
}

static wf_status summarize(struct wfi_share *share) {
  void *stream = share->given.queue->stream;
  if ((share->origin + share->given.n) >> WFI_MAX_SPREAD_BITS != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the shares add up to more than the limit of 2^%d - 1 items",
                    WFI_MAX_SPREAD_BITS);
  cut_into_subtrees(share);
  if (!(share->totals = malloc(share->count * share->value_bytes)))
    return wfi_out_of_memory();
  if (share->count > 1)
    WFI_TRY(wfi_copy_async(stream, scratch(share, share->at.uploads), share->offsets, sizeof share->offsets));
  const wf_status launched = launch_first_pass(share);
  if (launched != WF_OK) {
    (void)wfi_stream_wait(stream); /* for the upload */
    return launched;
  }
  return wfi_copy(stream, share->totals, share->reduction.out, share->count * share->value_bytes);
}

/* The lists end to end, in one copy. `all` gets them as they lie on the device. */
static wf_status upload(struct wfi_share *share, const struct wfi_subtrees *lists, size_t count,
                        struct wfi_join *all) {
  for (size_t i = 0; i < count; ++i)
    all->count += lists[i].count;
  const size_t levels_at = all->count * share->value_bytes;
  char *place = scratch(share, share->at.uploads + TOTALS_AT);
  all->totals = place;
  all->levels = (unsigned char *)place + levels_at;
  unsigned char *bytes = share->uploaded = malloc(levels_at + all->count + 1);
  if (!bytes)
    return wfi_out_of_memory();
  for (size_t i = 0, done = 0; i < count; done += lists[i++].count) {
    if (lists[i].count == 0)
      continue;
    memcpy(bytes + done * share->value_bytes, lists[i].totals, lists[i].count * share->value_bytes);
    memcpy(bytes + levels_at + done, lists[i].levels, lists[i].count);
  }
  return all->count > 0 ? wfi_copy_async(share->given.queue->stream, place, bytes, levels_at + all->count)
                        : WF_OK;
}

/* `reduction` is where the join's result goes, unless the step has options.store. */
static wf_status launch_join(struct wfi_share *share, struct wfi_join join, void *reduction) {
  struct wfi_call *call = &share->reduction;
  struct wfi_column_arguments arguments = arguments_of(share, call);
  arguments.join = join;
  arguments.join.by_level = scratch(share, share->at.by_level);
  arguments.phase = WFI_JOIN;
  call->out = reduction;
  return wfi_launch_tiles(call, (wfi_width(call) - 1) / call->config.block_size + 1, &arguments.span,
                          sizeof arguments);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  const bool reduces = !scans(share) || share->given.options.total;
  const bool writes_items = scans(share) && share->count > 0;
  const struct wfi_subtrees none = {0};
  const struct wfi_subtrees own = {share->count, share->levels, share->totals};
  const struct wfi_subtrees lists[] = {writes_items ? before : none, writes_items ? own : none,
                                       reduces ? whole : none};
  const size_t up_to_own = lists[0].count + lists[1].count;
  struct wfi_join all = {0};
  WFI_TRY(upload(share, lists, sizeof lists / sizeof *lists, &all));
  if (reduces)
    WFI_TRY(launch_join(share,
                        (struct wfi_join){(const char *)all.totals + up_to_own * share->value_bytes,
                                          all.levels + up_to_own, whole.count, whole.count, .reduces = 1},
                        scans(share) ? share->given.options.total : share->given.out));
  if (writes_items) {
    WFI_TRY(launch_join(
        share, (struct wfi_join){all.totals, all.levels, up_to_own, .first_own = before.count}, NULL));
    struct wfi_column_arguments arguments = arguments_of(share, &share->scan);
    WFI_TRY(wfi_launch_columns(&share->scan, &arguments));
  }
  wfi_report_call(&share->reduction);
  return WF_OK;
}

const struct wfi_share_kind wfi_combining_share = {plan, reserve, summarize, finish};
