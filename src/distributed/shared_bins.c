#include "bin_steps.h"
#include "call/rehearsal.h"
#include "platform/profiler.h"
#include "primitives/exact_sum.h"
#include "primitives/scatter.h"
#include "share.h"
#include <stdlib.h>
#include <string.h>

_Static_assert((int)WFI_IN_USE_WORDS == (int)WFI_MAXIMA, "the planes in use are what the devices agree on");

enum { INIT_WORDS = 2 }; /* its bytes, and whether it is given */

struct wfi_shared_bins {
  struct wfi_call call;
  struct wfi_plan plan;
  struct wfi_stopwatch stopwatch;
  bool is_planned;
  struct wfi_operand operands[2];
  union {
    struct wfi_exact_reduction reduction;
    struct wfi_scatter scatter;
    struct wfi_parallel_scatter parallel;
  } details;
  struct wfi_slab slab;
  bool has_unfinished_slab;

  /* On the host: the slab's planes, then init, and then the bins' old values if they accumulate. */
  uint64_t *words;
  uint64_t in_use[WFI_IN_USE_WORDS];
};

/* The planes that travel: those of digits, and some of the marks after them. */
struct planes {
  size_t first, end, first_mark, end_mark;
};

static const struct wfi_bins *bins_of(const struct wfi_shared_bins *shared) { return shared->call.details; }

static struct planes planes_of(const struct wfi_shared_bins *shared) {
  const struct wfi_bins *bins = bins_of(shared);
  if (!bins->is_exact)
    return (struct planes){0, bins->planes, bins->planes, bins->planes};
  const size_t end = shared->in_use[WFI_END_PLANE];
  return (struct planes){end > 0 ? WFI_MOST_PLANES - shared->in_use[WFI_PLANES_FROM_FIRST] : 0, end,
                         bins->digits + (shared->in_use[WFI_HAS_MARKS] ? 0 : WFI_WAS_HIT),
                         bins->digits + WFI_WAS_HIT + bins->marks_hits};
}

static uint64_t *plane_at(const struct wfi_shared_bins *shared, size_t plane) {
  return shared->words + plane * shared->slab.bins;
}

static size_t old_bytes(const struct wfi_shared_bins *shared) {
  return shared->call.options.accumulate ? shared->slab.bins * wf_type_size(shared->call.out_type) : 0;
}

static char *old_values(const struct wfi_shared_bins *shared) {
  return (char *)shared->call.out + shared->slab.first_bin * wf_type_size(shared->call.out_type);
}

static size_t start_words(const struct wfi_shared_bins *shared) {
  return INIT_WORDS + (old_bytes(shared) + 7) / 8;
}

static wf_status copy(const struct wfi_shared_bins *shared, void *to, const void *from, size_t bytes) {
  return bytes > 0 ? wfi_copy(shared->call.queue->stream, to, from, bytes) : WF_OK;
}

static void make_call(struct wfi_shared_bins *shared, const struct wfi_share_request *request,
                      const struct wfi_scatter_request *scatter) {
  struct wfi_call *call = &shared->call;
  if (request->call == WFI_SCATTER) {
    *call = wfi_scatter_call(&shared->details.scatter, request->type, request->op, scatter->index_type,
                             scatter->indices, request->in, request->n, request->out, scatter->bins);
  } else if (request->call == WFI_PARALLEL_SCATTER) {
    *call = wfi_parallel_scatter_call(&shared->details.parallel, scatter->range, scatter->body, request->type,
                                      request->op, request->out, scatter->bins);
  } else {
    shared->operands[0] =
        (struct wfi_operand){"in", request->in, request->type, request->n, .use = WFI_SOURCE};
    shared->operands[1] =
        (struct wfi_operand){"out", request->out, WFI_OUT_TYPE, 1, WFI_SINK, .same_as = "in"};
    *call = (struct wfi_call){&wfi_reduce, .type = request->type, .n = request->n,
                              WFI_OPERANDS(shared->operands)};
    wfi_reduce_in_bins(call, NULL, &shared->details.reduction);
  }
  call->name = request->name;
  call->queue = request->queue;
  call->plan = &shared->plan;
  ((struct wfi_bins *)call->details)->are_shared = true;
}

static wf_status replan(const void *planned, wf_queue *pretended, uint64_t n) {
  struct wfi_shared_bins shared = *(const struct wfi_shared_bins *)planned;
  shared.call.details = &shared.details;
  WFI_TRY(wfi_pretend(&shared.call, pretended, n, &shared.plan));
  return wfi_plan_call(&shared.call);
}

static wf_status open_on_device(struct wfi_shared_bins *shared, const struct wfi_share_request *request,
                                struct wfi_share_facts *facts, uint64_t *slabs) {
  struct wfi_call *call = &shared->call;
  WFI_TRY(wfi_check_shared_call(call, request->options));
  WFI_TRY(wfi_pick_config(call));
  WFI_TRY(wfi_plan_call(call));
  WFI_TRY(wfi_rehearse(call, replan, shared));
  WFI_TRY(wfi_digest_agreed(call, request->call, facts->agreed));
  facts->prepares = call->options.prepare_only;
  facts->agreed[WFI_AGREED_BINS] = 2 * bins_of(shared)->count + call->options.accumulate;
  if (request->call == WFI_REDUCTION)
    facts->agreed[WFI_AGREED_OP] = WF_EXACT_SUM;
  else /* the first device's init counts, and the others need only be ready for it */
    facts->agreed[WFI_AGREED_INIT] = bins_of(shared)->marks_hits;
  *slabs = bins_of(shared)->slabs;
  WFI_TRY(wfi_lease_scratch(call));
  shared->is_planned = true;
  wfi_report_call(call);
  return WF_OK;
}

static wf_status open_bins(const struct wfi_share_request *request, const struct wfi_scatter_request *scatter,
                           struct wfi_shared_bins **opened, struct wfi_share_facts *facts, uint64_t *slabs) {
  if (!request->queue)
    return wfi_fail(WF_ERROR_ARGUMENT, "%s: `queue` is NULL; make one with wf_queue_create", request->name);
  struct wfi_shared_bins *shared = *opened = calloc(1, sizeof *shared);
  if (!shared)
    return wfi_blame(request->name, wfi_out_of_memory());
  shared->stopwatch = wfi_start_stopwatch();
  make_call(shared, request, scatter);
  WFI_RETURN_ON_DEVICE(request->queue, request->name,
                       wfi_blame_call(&shared->call, open_on_device(shared, request, facts, slabs)));
}

/* Each word's upper half moves two digits up, so that the sum over the devices cannot overflow. The top two
 * digits hold only a few carries. */
static void make_headroom(struct wfi_shared_bins *shared) {
  const struct planes planes = planes_of(shared);
  const size_t digits = bins_of(shared)->digits;
  for (size_t plane = planes.end < digits - 2 ? planes.end : digits - 2; plane-- > planes.first;) {
    uint64_t *low = plane_at(shared, plane);
    uint64_t *high = plane_at(shared, plane + 2);
    for (size_t bin = 0; bin < shared->slab.bins; ++bin) {
      high[bin] += (uint64_t)((int64_t)low[bin] >> 32);
      low[bin] &= UINT32_MAX;
    }
  }
  if (planes.end > 0)
    shared->in_use[WFI_END_PLANE] = planes.end + 2 < digits ? planes.end + 2 : digits;
}

static wf_status download_planes(struct wfi_shared_bins *shared, size_t first, size_t end) {
  return copy(shared, plane_at(shared, first), shared->slab.words + first * shared->slab.bins,
              (end - first) * shared->slab.bins * sizeof(uint64_t));
}

static wf_status download(struct wfi_shared_bins *shared) {
  if (bins_of(shared)->is_exact)
    WFI_TRY(copy(shared, shared->in_use, shared->slab.in_use, sizeof shared->in_use));
  for (int i = 0; i < WFI_IN_USE_WORDS; ++i)
    shared->in_use[i] = shared->in_use[i] >> 32 == shared->slab.tag ? (uint32_t)shared->in_use[i] : 0;
  const struct planes planes = planes_of(shared);
  WFI_TRY(download_planes(shared, planes.first, planes.end));
  WFI_TRY(download_planes(shared, planes.first_mark, planes.end_mark));
  if (bins_of(shared)->is_exact)
    make_headroom(shared);
  return WF_OK;
}

/* Only the pages of the planes in use are ever touched. */
static wf_status add_on_device(struct wfi_shared_bins *shared, uint64_t slab, bool is_first,
                               struct wfi_share_facts *facts) {
  struct wfi_call *call = &shared->call;
  const struct wfi_bins *bins = bins_of(shared);
  shared->slab = wfi_slab_at(call, slab);
  free(shared->words);
  shared->words = calloc((size_t)bins->planes * shared->slab.bins + start_words(shared), sizeof(uint64_t));
  if (!shared->words)
    return wfi_out_of_memory();
  shared->has_unfinished_slab = true;
  WFI_TRY(bins->add(call, shared->slab));
  WFI_TRY(wfi_stream_wait(call->queue->stream));
  WFI_TRY(wfi_queue_fault(call->queue));
  WFI_TRY(download(shared));
  memcpy(facts->maxima, shared->in_use, sizeof facts->maxima);
  if (!is_first)
    return WF_OK;
  uint64_t *start = plane_at(shared, bins->planes);
  start[0] = call->init.bytes[0];
  start[1] = call->init.given;
  return copy(shared, start + INIT_WORDS, old_values(shared), old_bytes(shared));
}

static wf_status add(struct wfi_shared_bins *shared, uint64_t slab, bool is_first,
                     struct wfi_share_facts *facts) {
  WFI_PROFILED(wfi_shown_name(&shared->call));
  WFI_RETURN_ON_DEVICE(shared->call.queue, shared->call.name, add_on_device(shared, slab, is_first, facts));
}

static wf_op merging_op(wf_op op) {
  return op == WF_MIN ? WF_MAX : op == WF_AND ? WF_OR : op == WF_PRODUCT ? WF_SUM : op;
}

static struct wfi_offered_words offered(const struct wfi_shared_bins *shared) {
  const struct planes planes = planes_of(shared);
  const size_t count = planes.end - planes.first + planes.end_mark - planes.first_mark;
  return (struct wfi_offered_words){(int64_t *)plane_at(shared, planes.first),
                                    count * shared->slab.bins + start_words(shared),
                                    merging_op(shared->call.op)};
}

/* Words are unsigned, and some MPI libraries compare those as if they had a sign. */
static void flip_signs_to_compare(struct wfi_offered_words all) {
  for (size_t i = 0; all.op == WF_MAX && i < all.count; ++i)
    all.words[i] ^= INT64_MIN;
}

/* The marks and the starts close up behind the digits, to make one message. */
static struct wfi_offered_words offer(struct wfi_shared_bins *shared, const struct wfi_share_facts *facts) {
  memcpy(shared->in_use, facts->maxima, sizeof shared->in_use);
  const struct planes planes = planes_of(shared);
  const size_t mark_words = (planes.end_mark - planes.first_mark) * shared->slab.bins;
  uint64_t *marks = plane_at(shared, planes.end);
  memmove(marks, plane_at(shared, planes.first_mark), mark_words * sizeof(uint64_t));
  memmove(marks + mark_words, plane_at(shared, bins_of(shared)->planes),
          start_words(shared) * sizeof(uint64_t));
  flip_signs_to_compare(offered(shared));
  return offered(shared);
}

static wf_status finish_on_device(struct wfi_shared_bins *shared) {
  struct wfi_call *call = &shared->call;
  const struct wfi_slab slab = shared->slab;
  const struct planes planes = planes_of(shared);
  flip_signs_to_compare(offered(shared));
  const size_t plane_bytes = slab.bins * sizeof(uint64_t);
  const size_t marks = planes.end_mark - planes.first_mark;
  const uint64_t *start = plane_at(shared, planes.end + marks);
  call->init = (struct wfi_init){{start[0]}, (unsigned)start[1]};
  WFI_TRY(copy(shared, old_values(shared), start + INIT_WORDS, old_bytes(shared)));
  WFI_TRY(copy(shared, slab.words + planes.first * slab.bins, plane_at(shared, planes.first),
               (planes.end - planes.first) * plane_bytes));
  WFI_TRY(copy(shared, slab.words + planes.first_mark * slab.bins, plane_at(shared, planes.end),
               marks * plane_bytes));
  for (int i = 0; i < WFI_IN_USE_WORDS; ++i)
    shared->in_use[i] |= (uint64_t)slab.tag << 32;
  WFI_TRY(copy(shared, slab.in_use, shared->in_use, slab.in_use ? sizeof shared->in_use : 0));
  memset(shared->in_use, 0, sizeof shared->in_use);
  WFI_TRY(wfi_finish_slab(call, slab));
  shared->has_unfinished_slab = false;
  wfi_report_call(call);
  return wfi_stream_wait(call->queue->stream);
}

static wf_status finish(struct wfi_shared_bins *shared) {
  WFI_PROFILED(wfi_shown_name(&shared->call));
  WFI_RETURN_ON_DEVICE(shared->call.queue, shared->call.name, finish_on_device(shared));
}

static void close_bins(struct wfi_shared_bins *shared) {
  if (!shared)
    return;
  if (shared->has_unfinished_slab)
    wfi_scratch_distrust(&shared->call.queue->scratch);
  if (shared->is_planned)
    wfi_tell_of_waited_call(&shared->call, shared->stopwatch);
  wfi_return_shared_scratch(shared->call.queue);
  free(shared->words);
  free(shared);
}

const struct wfi_bin_steps wfi_bin_steps = {open_bins, add, offer, finish, close_bins};
