#include "primitives/primitive.h"

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  return (problem->variant ? wf_exclusive_scan : wf_inclusive_scan)(queue, problem->type, problem->op, in,
                                                                    out, problem->n, options);
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  return reference_total(reference, 0, problem->variant ? index : index + 1);
}

#define LOOP(T) \
  static void loop_##T(const void *in, void *out, size_t n, bool exclusive) { \
    T sum = 0; \
    for (size_t i = 0; i < n; ++i) { \
      const T before = sum; \
      sum += ((const T *)in)[i]; \
      ((T *)out)[i] = exclusive ? before : sum; \
    } \
  }
PLAIN_LOOPS(LOOP)

const struct primitive scan_primitive = {
    .id = WF_PRIMITIVE_SCAN,
    .op = WF_SUM,
    .variant = "exclusive",
    .combines = true,
    .call = call,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .axes = {.block_size = {64, 128, 256, 512},
             .thread_bytes = {16, 32, 64, 128, 256},
             .load_method = {WF_VECTORIZE, WF_WARP_TRANSPOSE, WF_TRANSPOSE},
             .store_method = {WF_VECTORIZE, WF_WARP_TRANSPOSE, WF_TRANSPOSE},
             .pipeline_depth = {1, 2, 3, 4},
             .size_limit = {1 << 27},
             .most_items = 64},
    .seeds = {{256, 128, WF_VECTORIZE, .pipeline_depth = 3},
              {256, 128, WF_WARP_TRANSPOSE, .pipeline_depth = 3},
              {256, 64, WF_VECTORIZE, .pipeline_depth = 1},
              {256, 16, WF_VECTORIZE, .pipeline_depth = 1}},
    .rule = {{256, 64, WF_VECTORIZE, .pipeline_depth = 1, .up_to_bytes = 16 * MIB},
             {256, 128, WF_VECTORIZE, .pipeline_depth = 3}},
};
