/* A share's scan or reduction. Its subtrees are the segments of a reduction, and then of a scan. */
#include "primitives/segments.h"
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

static wf_status plan_mapping(struct wfi_share *share) {
  static const struct wfi_form form = {"map_items", "wfi_plain_arguments", "primitives/map_items.hpp",
                                       "user/user_code.hpp"};
  share->map_items = (struct wfi_primitive){wfi_adjacent_difference.tunable, .form = &form};
  struct wfi_call *step = &share->mapping;
  *step = share->given;
  step->primitive = &share->map_items;
  step->op = 0;
  step->out = NULL;
  step->options.config = NULL;
  step->config = (wf_config){0};
  share->at.mapped = wfi_reserve(step, WFI_PLAIN, step->n * wf_type_size(step->out_type));
  return wfi_plan_step(&share->given, step);
}

/* A config that suits the local call but not the segmented one gives way to the table's. */
static wf_status plan_segments(struct wfi_share *share, const struct wfi_primitive *primitive,
                               const wf_config *wished, struct wfi_call *step) {
  *step = share->given;
  step->primitive = primitive;
  step->details = &share->segments;
  step->options.config = NULL;
  step->report.table = NULL;
  if (stores_items(share)) {
    step->type = step->out_type;
    step->function = step->options.map = NULL;
    step->lambda = 0;
  }
  step->config = wished ? *wished : (wf_config){0};
  step->config.pipeline_depth = step->config.use_vendor = 0;
  if (wished && wfi_config_check(&step->config, primitive->tunable, wfi_tuning_type(step),
                                 &step->queue->device.limits) != WF_OK)
    step->config = (wf_config){0};
  return wfi_plan_step(&share->given, step);
}

static wf_status plan(struct wfi_share *share) {
  struct wfi_call *call = &share->given;
  const wf_config *wished = call->options.config ? &call->config : NULL;
  if (stores_items(share))
    WFI_TRY(plan_mapping(share));
  if (scans(share))
    WFI_TRY(plan_segments(share, &wfi_segmented_scan, wished, &share->scan));
  WFI_TRY(plan_segments(share, &wfi_tiled_segmented_reduce, wished, &share->reduction));
  const size_t outer_bytes = sizeof(uint64_t) + (WFI_MAX_SPREAD_BITS + 1) * share->value_bytes;
  share->at.outer = wfi_reserve(call, WFI_PLAIN, WFI_MAX_SUBTREES * outer_bytes);
  share->at.own_totals = wfi_reserve(call, WFI_PLAIN, WFI_MAX_SUBTREES * share->value_bytes);
  share->at.uploads =
      wfi_reserve(call, WFI_PLAIN, TOTALS_AT + share->most_subtrees * (share->value_bytes + 1));
  return WF_OK;
}

static char *scratch(const struct wfi_share *share, size_t at) { return wfi_plain_at(&share->given, at); }

static void cut_into_subtrees(struct wfi_share *share, uint64_t origin) {
  for (uint64_t done = 0; done < share->given.n; share->offsets[++share->count] = done) {
    const uint64_t largest_that_fits = UINT64_C(1) << (63 - __builtin_clzll(share->given.n - done));
    const int level = __builtin_ctzll((origin + done) | largest_that_fits);
    share->levels[share->count] = level;
    done += UINT64_C(1) << level;
  }
}

static wf_status launch_first_pass(struct wfi_share *share) {
  struct wfi_call *call = &share->reduction;
  if (stores_items(share)) {
    struct wfi_plain_arguments arguments = {0};
    call->in = share->scan.in = share->mapping.out = scratch(share, share->at.mapped);
    WFI_TRY(wfi_launch_tiles(&share->mapping, share->mapping.tiles, &arguments.span, sizeof arguments));
  }
  call->out = scratch(share, share->at.own_totals);
  struct wfi_segmented_arguments arguments = wfi_segmented_arguments_of(call);
  arguments.exports = 1;
  return wfi_launch_segments(call, 0, &arguments, sizeof arguments);
}

static wf_status summarize(struct wfi_share *share, uint64_t origin) {
  void *stream = share->given.queue->stream;
  if ((origin + share->given.n) >> WFI_MAX_SPREAD_BITS != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the shares add up to more than the limit of 2^%d - 1 items",
                    WFI_MAX_SPREAD_BITS);
  cut_into_subtrees(share, origin);
  char *offsets = share->count > 1 ? scratch(share, share->at.uploads) : NULL;
  share->segments = (wf_segments){sizeof(wf_segments), share->count, offsets, .offset_type = WF_U64};
  if (offsets)
    WFI_TRY(wfi_copy_async(stream, offsets, share->offsets, sizeof share->offsets));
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

static wf_status launch_join(struct wfi_share *share, struct wfi_join join) {
  struct wfi_segmented_arguments arguments = {.join = join, .phase = WFI_JOIN, .init = share->given.init};
  return wfi_launch_tiles(&share->reduction, 1, &arguments.span, sizeof arguments);
}

static wf_status finish(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole) {
  void *reduction = scans(share) ? share->given.options.total : share->given.out;
  const bool writes_items = scans(share) && share->count > 0;
  const struct wfi_subtrees none = {0};
  const struct wfi_subtrees own = {share->count, share->levels, share->totals};
  const struct wfi_subtrees lists[] = {writes_items ? before : none, writes_items ? own : none,
                                       reduction ? whole : none};
  const size_t up_to_own = lists[0].count + lists[1].count;
  struct wfi_join all = {0};
  WFI_TRY(upload(share, lists, sizeof lists / sizeof *lists, &all));
  if (reduction)
    WFI_TRY(launch_join(share, (struct wfi_join){(const char *)all.totals + up_to_own * share->value_bytes,
                                                 all.levels + up_to_own, whole.count, whole.count,
                                                 .reduction = reduction}));
  if (writes_items) {
    void *outer = scratch(share, share->at.outer);
    WFI_TRY(launch_join(share,
                        (struct wfi_join){all.totals, all.levels, up_to_own, before.count, .outer = outer}));
    struct wfi_segmented_arguments arguments = wfi_segmented_arguments_of(&share->scan);
    arguments.outer = outer;
    WFI_TRY(wfi_launch_segments(&share->scan, 0, &arguments, sizeof arguments));
  }
  wfi_report_call(&share->reduction);
  return WF_OK;
}

const struct wfi_share_kind wfi_combining_share = {plan, summarize, finish};
