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

static void add_standard_forms(struct problem_list *list, uint64_t bytes) {
  add_problem(list, (struct problem){WF_PRIMITIVE_ADJACENT_DIFFERENCE, WF_F32, .n = bytes / sizeof(float),
                                     .in_place = true});
}

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_ADJACENT_DIFFERENCE,
    .op = WF_SUBTRACT,
    .variant = "right",
    .call = call,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .help = "  --right          the adjacent difference to the right\n",
    .is_standard = true,
    .add_standard_forms = add_standard_forms,
    .draws = 6,
    .axes = {.block_size = AXIS(64, 128, 192, 256, 512, 1024),
             .thread_bytes = AXIS(8, 16, 20, 32, 48, 64, 128),
             .method = AXIS(WF_VECTORIZE, WF_STRIPED, WF_WARP_TRANSPOSE),
             .size_limit = AXIS(1 << 27)},
    .seeds = {{256, .thread_bytes = 16}, {128, .thread_bytes = 32}, {256, .thread_bytes = 32}},
    .rule = {{256, .thread_bytes = 32}},
    .pace = {.lives = 2, .tiles = 8, .thread_bytes = 32, .most_items = 32},
};
REGISTER_PRIMITIVE(primitive)
