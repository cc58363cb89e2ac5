#include "primitives/primitive.h"

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  return (problem->variant ? wf_adjacent_difference_right : wf_adjacent_difference)(
      queue, problem->type, problem->op, in, out, problem->n, options);
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  const item own = reference_input(reference, index);
  if (index == (problem->variant ? problem->n - 1 : 0))
    return own;
  return item_combine(problem->out_type, problem->op, own,
                      reference_input(reference, problem->variant ? index + 1 : index - 1));
}

/* Each runs away from the neighbour that it reads, so that it is right in place too. */
#define LOOP(T) \
  static void loop_##T(const void *in, void *out, size_t n, bool right) { \
    const T *items = in; \
    for (size_t i = 0; right && i + 1 < n; ++i) \
      ((T *)out)[i] = items[i] - items[i + 1]; \
    for (size_t i = n - 1; !right && i > 0; --i) \
      ((T *)out)[i] = items[i] - items[i - 1]; \
    ((T *)out)[right ? n - 1 : 0] = items[right ? n - 1 : 0]; \
  }
PLAIN_LOOPS(LOOP)

const struct primitive adjacent_difference_primitive = {
    .id = WF_PRIMITIVE_ADJACENT_DIFFERENCE,
    .op = WF_SUBTRACT,
    .variant = "right",
    .call = call,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .axes = {.block_size = {64, 128, 192, 256, 512, 1024},
             .thread_bytes = {8, 16, 20, 32, 48, 64, 128},
             .load_method = {WF_VECTORIZE, WF_STRIPED, WF_WARP_TRANSPOSE},
             .store_method = {WF_VECTORIZE, WF_STRIPED, WF_WARP_TRANSPOSE},
             .pipeline_depth = {1},
             .size_limit = {1 << 27},
             .most_items = 64},
    .seeds = {{256, 16, .method = WF_VECTORIZE},
              {128, 32, .method = WF_VECTORIZE},
              {256, 32, .method = WF_VECTORIZE}},
    .rule = {{256, 32, .method = WF_VECTORIZE}},
};
