/* arg_reduce is tuned on the largest item of a whole array. Its index is checked, and its value goes after
 * that. */
#include "primitives/primitive.h"

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  return wf_arg_reduce(queue, problem->type, problem->op, in, (uint64_t *)out + 1, out, problem->n, NULL,
                       WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
}

static struct outputs outputs(const struct problem *problem) {
  (void)problem;
  return (struct outputs){.count = 1, .room = 2};
}

/* The input repeats, so the first such item is in its first period. */
static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  item best = reference_item(reference, index);
  for (uint64_t i = 1; i < problem->n && i < PERIOD; ++i) {
    const item better = item_combine(problem->type, problem->op, best, reference_item(reference, i));
    index = item_equals(problem->type, better, best) ? index : i;
    best = better;
  }
  return (item){index};
}

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_ARG_REDUCE,
    .op = WF_MAX,
    .index_type = WF_U64,
    .combines = true,
    .call = call,
    .outputs = outputs,
    .expected = expected,
    .axes = {AXIS(128, 256, 512), AXIS(32, 64, 128, 256), .most_items = 64},
};
REGISTER_PRIMITIVE(primitive)
