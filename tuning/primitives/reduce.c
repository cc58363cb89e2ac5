#include "primitives/primitive.h"

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  return wf_reduce(queue, problem->type, problem->op, in, out, problem->n, options);
}

static struct outputs outputs(const struct problem *problem) {
  (void)problem;
  return (struct outputs){.count = 1, .room = 1};
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)index;
  return reference_total(reference, 0, problem->n);
}

#define LOOP(T) \
  static void loop_##T(const void *in, void *out, size_t n, bool variant) { \
    (void)variant; \
    T sum = 0; \
    for (size_t i = 0; i < n; ++i) \
      sum += ((const T *)in)[i]; \
    *(T *)out = sum; \
  }
PLAIN_LOOPS(LOOP)

const struct primitive reduce_primitive = {
    .id = WF_PRIMITIVE_REDUCE,
    .op = WF_SUM,
    .combines = true,
    .call = call,
    .outputs = outputs,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .axes = {.block_size = {64, 128, 256, 512, 1024},
             .thread_bytes = {16, 32, 64, 128, 256, 512},
             .load_method = {WF_VECTORIZE, WF_STRIPED, WF_DIRECT, WF_WARP_TRANSPOSE},
             .pipeline_depth = {1},
             .size_limit = {1 << 27},
             .most_items = 256},
    .seeds = {{256, 128, .method = WF_VECTORIZE},
              {256, 256, .method = WF_VECTORIZE},
              {512, 64, .method = WF_VECTORIZE}},
    .rule = {{256, 128, .method = WF_VECTORIZE}},
};
