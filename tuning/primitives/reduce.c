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

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_REDUCE,
    .op = WF_SUM,
    .combines = true,
    .call = call,
    .outputs = outputs,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .is_standard = true,
    .draws = 26,
    .axes = {.block_size = AXIS(64, 128, 256, 512, 1024),
             .thread_bytes = AXIS(16, 32, 64, 128, 256, 512),
             .method = AXIS(WF_VECTORIZE, WF_STRIPED, WF_DIRECT, WF_WARP_TRANSPOSE),
             .size_limit = AXIS(1 << 27),
             .most_items = 256},
    .seeds = {{256, .thread_bytes = 128}, {256, .thread_bytes = 256}, {512, .thread_bytes = 64}},
    .rule = {{256, .thread_bytes = 128}},
    .pace = {.lives = 16,
             .tiles = 4,
             .small_tiles = 1,
             .least_tile_bytes = 32 * KIB,
             .thread_bytes = 128,
             .most_items = 128},
};
REGISTER_PRIMITIVE(primitive)
