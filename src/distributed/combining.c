/* A share's scan or reduction. Its subtrees are the segments of a reduction, and then of a scan, which takes
 * the same tiles and the same slots, and so finds every total that it looks for already there. */
#include "base/error.h"
#include "primitives/segments.h"
#include "share.h"
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = WFI_MAX_ITEM_BYTES };

/* Where things lie in the plain scratch, after the cuts. */
struct layout {
  char *scratch;
  size_t outer, own_totals, offsets, totals, levels, end;
};

static size_t aligned(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static bool scans(const struct wfi_share *share) { return share->given.primitive == WF_PRIMITIVE_SCAN; }

/* With room to join `subtrees`. */
static wf_status lease(struct wfi_share *share, size_t subtrees, struct layout *at) {
  const size_t outer_bytes = sizeof(uint64_t) + (WFI_MAX_SPREAD_BITS + 1) * share->value_bytes;
  at->outer = aligned(wfi_cut_bytes(&share->reduction));
  at->own_totals = at->outer + aligned(WFI_MAX_SUBTREES * outer_bytes);
  at->offsets = at->own_totals + aligned(WFI_MAX_SUBTREES * share->value_bytes);
  at->totals = at->offsets + aligned(sizeof share->offsets);
  at->levels = at->totals + subtrees * share->value_bytes;
  at->end = at->levels + subtrees;
  struct wfi_lease leased;
  WFI_TRY(wfi_lease(&share->reduction, (size_t[WFI_ARENAS]){[WFI_PLAIN] = at->end}, &leased));
  at->scratch = leased.plain;
  return WF_OK;
}

/* A config that suits the local call but not the segmented one gives way to the table's. */
static wf_status derive(const struct wfi_share *share, wf_primitive primitive, const wf_config *wished,
                        struct wfi_call *call) {
  wf_config config = {.struct_size = sizeof config};
  if (wished) {
    config = *wished;
    config.pipeline_depth = config.use_vendor = 0;
  }
  *call = share->given;
  call->primitive = primitive;
  call->segments.count = 1;
  call->report = (wf_call_report){0};
  call->options.config = &config;
  const bool fits = wished && wfi_pick_config(call, false) == WF_OK;
  call->options.config = NULL;
  if (!fits)
    WFI_TRY(wfi_pick_config(call, false));
  return wfi_take_kernel(call);
}

static wf_status open_share(struct wfi_share *share) {
  const wf_config *wished = share->given.options.config ? &share->given.config : NULL;
  if (scans(share)) {
    WFI_TRY(derive(share, WF_PRIMITIVE_SEGMENTED_SCAN, wished, &share->scan));
    wished = &share->scan.config;
  }
  WFI_TRY(derive(share, WF_PRIMITIVE_SEGMENTED_REDUCE, wished, &share->reduction));
  struct layout unused;
  WFI_TRY(lease(share, (size_t)2 * WFI_MAX_SUBTREES, &unused));
  return wfi_lease_slots(&share->reduction, &share->slots);
}

static struct wfi_segmented_arguments arguments_for(const struct wfi_share *share, struct wfi_call *call,
                                                    const struct layout *at) {
  call->segments = (wf_segments){sizeof(wf_segments), share->count,
                                 share->count > 1 ? at->scratch + at->offsets : NULL, .offset_type = WF_U64};
  struct wfi_segmented_arguments arguments = wfi_segmented_arguments_of(call);
  arguments.slots = share->slots;
  arguments.cuts = (struct wfi_cut *)at->scratch;
  return arguments;
}

static void cut_into_subtrees(struct wfi_share *share, uint64_t origin) {
  for (uint64_t done = 0; done < share->given.n; share->offsets[++share->count] = done) {
    const uint64_t largest_that_fits = UINT64_C(1) << (63 - __builtin_clzll(share->given.n - done));
    const int level = __builtin_ctzll((origin + done) | largest_that_fits);
    share->levels[share->count] = level;
    done += UINT64_C(1) << level;
  }
}

static wf_status summarize(struct wfi_share *share, uint64_t origin) {
  struct wfi_call *call = &share->reduction;
  void *stream = call->queue->stream;
  if ((origin + call->n) >> WFI_MAX_SPREAD_BITS != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "the shares add up to more than the limit of 2^%d - 1 items",
                    WFI_MAX_SPREAD_BITS);
  cut_into_subtrees(share, origin);
  struct layout at;
  WFI_TRY(lease(share, 0, &at));
  if (share->count > 1)
    WFI_TRY(wfi_upload(stream, at.scratch + at.offsets, share->offsets, sizeof share->offsets));
  struct wfi_segmented_arguments arguments = arguments_for(share, call, &at);
  arguments.exports = 1;
  call->out = at.scratch + at.own_totals;
  const wf_status launched = wfi_launch_segments(call, &arguments);
  if (launched != WF_OK) {
    (void)wfi_stream_wait(stream); /* for the upload */
    return launched;
  }
  return wfi_copy(stream, share->totals, call->out, share->count * share->value_bytes);
}

/* The offsets, and then the lists end to end, in one copy. */
static wf_status upload(struct wfi_share *share, const struct wfi_subtrees *lists, size_t count,
                        const struct layout *at) {
  unsigned char *bytes = share->uploaded = calloc(at->end - at->offsets, 1);
  if (!bytes)
    return wfi_out_of_memory();
  memcpy(bytes, share->offsets, sizeof share->offsets);
  for (size_t i = 0, done = 0; i < count; done += lists[i++].count) {
    if (lists[i].count == 0)
      continue;
    memcpy(bytes + (at->totals - at->offsets) + done * share->value_bytes, lists[i].totals,
           lists[i].count * share->value_bytes);
    memcpy(bytes + (at->levels - at->offsets) + done, lists[i].levels, lists[i].count);
  }
  return wfi_upload(share->given.queue->stream, at->scratch + at->offsets, bytes, at->end - at->offsets);
}

/* Of the uploaded subtrees from `first`. */
static wf_status launch_join(struct wfi_share *share, const struct layout *at, size_t first,
                             struct wfi_join join) {
  struct wfi_segmented_arguments arguments = arguments_for(share, &share->reduction, at);
  join.totals = at->scratch + at->totals + first * share->value_bytes;
  join.levels = (const unsigned char *)at->scratch + at->levels + first;
  arguments.phase = WFI_JOIN;
  arguments.join = join;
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
  struct layout at;
  WFI_TRY(lease(share, up_to_own + lists[2].count, &at));
  WFI_TRY(upload(share, lists, sizeof lists / sizeof *lists, &at));
  if (reduction)
    WFI_TRY(launch_join(
        share, &at, up_to_own,
        (struct wfi_join){.count = whole.count, .first_own = whole.count, .reduction = reduction}));
  if (writes_items) {
    struct wfi_segmented_arguments arguments = arguments_for(share, &share->scan, &at);
    arguments.outer = at.scratch + at.outer;
    WFI_TRY(launch_join(
        share, &at, 0,
        (struct wfi_join){.count = up_to_own, .first_own = before.count, .outer = at.scratch + at.outer}));
    WFI_TRY(wfi_launch_segments(&share->scan, &arguments));
  }
  share->reduction.report.launches += share->scan.report.launches;
  wfi_report_call(&share->reduction);
  return WF_OK;
}

const struct wfi_share_kind wfi_combining_share = {open_share, summarize, finish};
