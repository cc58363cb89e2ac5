/* The segmented scan and reduce are tuned on a mix of lengths, of which a share 1/x are x or longer. */
#include "measure/side_input.h"
#include "primitives/primitive.h"
#include <stdlib.h>

enum { MIX_ITEMS = 1 << 20 }; /* after which the mix repeats */

static struct mix { uint32_t count, starts[MIX_ITEMS]; } mix;

static struct {
  struct side_input offsets;
  uint64_t n, segment_items;
} device;

static const struct mix *the_mix(void) {
  if (mix.count > 0)
    return &mix;
  for (uint64_t start = 0; start < MIX_ITEMS; ++mix.count) {
    mix.starts[mix.count] = start;
    start += UINT64_MAX / (scramble(mix.count) | UINT64_MAX / MIX_ITEMS);
  }
  return &mix;
}

static uint64_t start_of(const struct problem *problem, uint64_t segment) {
  const struct mix *own = the_mix();
  const uint64_t start = problem->segment_items
                             ? segment * problem->segment_items
                             : segment / own->count * MIX_ITEMS + own->starts[segment % own->count];
  return start < problem->n ? start : problem->n;
}

static uint64_t segment_holding(const struct problem *problem, uint64_t index) {
  if (problem->segment_items)
    return index / problem->segment_items;
  const struct mix *own = the_mix();
  uint32_t segment = 0;
  for (uint32_t step = MIX_ITEMS / 2; step > 0; step /= 2)
    if (segment + step < own->count && own->starts[segment + step] <= index % MIX_ITEMS)
      segment += step;
  return index / MIX_ITEMS * own->count + segment;
}

static uint64_t segment_count(const struct problem *problem) {
  return segment_holding(problem, problem->n - 1) + 1;
}

static wf_type offset_type(const struct problem *problem) {
  return problem->n > UINT32_MAX ? WF_U64 : WF_U32;
}

static uint64_t offset_bytes(const struct problem *problem) {
  return problem->as_rows ? 0 : (segment_count(problem) + 1) * wf_type_size(offset_type(problem));
}

static wf_status load_offsets(wf_queue *queue, const struct problem *problem) {
  if (device.offsets.copies && device.n == problem->n && device.segment_items == problem->segment_items)
    return WF_OK;
  const uint64_t count = segment_count(problem);
  void *offsets = allocate(offset_bytes(problem), 1);
  for (uint64_t i = 0; i <= count; ++i) {
    if (offset_type(problem) == WF_U64)
      ((uint64_t *)offsets)[i] = start_of(problem, i);
    else
      ((uint32_t *)offsets)[i] = start_of(problem, i);
  }
  const wf_status status =
      side_input_load(&device.offsets, queue, offset_bytes(problem), offsets, offset_bytes(problem));
  free(offsets);
  device.n = status == WF_OK ? problem->n : 0;
  device.segment_items = problem->segment_items;
  return status;
}

static void release(void) { side_input_release(&device.offsets); }

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  wf_segments segments = {sizeof segments, .count = segment_count(problem)};
  if (!problem->as_rows && !options->prepare_only) { /* rows take the same kernel */
    TRY(load_offsets(queue, problem));
    segments.offsets = side_input_next(&device.offsets);
    segments.offset_type = offset_type(problem);
  }
  if (problem->primitive == WF_PRIMITIVE_SEGMENTED_REDUCE)
    return wf_segmented_reduce(queue, problem->type, problem->op, in, out, problem->n, &segments, options);
  return (problem->variant ? wf_segmented_exclusive_scan : wf_segmented_inclusive_scan)(
      queue, problem->type, problem->op, in, out, problem->n, &segments, options);
}

static struct outputs outputs(const struct problem *problem) {
  const uint64_t count =
      problem->primitive == WF_PRIMITIVE_SEGMENTED_SCAN ? problem->n : segment_count(problem);
  return (struct outputs){count, count, offset_bytes(problem)};
}

static item expected_prefix(const struct reference *reference, const struct problem *problem,
                            uint64_t index) {
  const uint64_t start = start_of(problem, segment_holding(problem, index));
  return reference_total(reference, start, index - start + !problem->variant);
}

static item expected_total(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const uint64_t start = start_of(problem, index);
  return reference_total(reference, start, start_of(problem, index + 1) - start);
}

static struct text detail(const struct problem *problem) {
  if (!problem->segment_items)
    return text_of("mix");
  return text_of("%s %s", problem->as_rows ? "rows of" : "of", count_text(problem->segment_items).chars);
}

#define SEGMENTED \
  .op = WF_SUM, .combines = true, .call = call, .release = release, .outputs = outputs, .detail = detail, \
  .axes = {.block_size = {64, 128, 256, 512}, \
           .thread_bytes = {16, 32, 64, 128}, \
           .load_method = {WF_VECTORIZE}, \
           .pipeline_depth = {1}, \
           .most_items = 32}, \
  .seeds = {{256, 64, .method = WF_VECTORIZE}, {128, 64, .method = WF_VECTORIZE}}, \
  .rule = {{128, 64, .method = WF_VECTORIZE}}

const struct primitive segmented_scan_primitive = {
    .id = WF_PRIMITIVE_SEGMENTED_SCAN, .variant = "exclusive", .expected = expected_prefix, SEGMENTED};
const struct primitive segmented_reduce_primitive = {
    .id = WF_PRIMITIVE_SEGMENTED_REDUCE, .expected = expected_total, SEGMENTED};
