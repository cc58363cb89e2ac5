/* parallel_for is timed on y = a x + b, which moves a copy's bytes. */
#include "primitives/primitive.h"

static wf_status call(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                      const wf_options *options) {
  const float a = 2;
  const float b = 1;
  return wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {problem->n}),
                         WF_FUNCTION("[](wf::item it, float a, float b, const float *x, float *y) {"
                                     "  y[it.global_id(0)] = a * x[it.global_id(0)] + b;"
                                     "}",
                                     WF_ARG(a), WF_ARG(b), WF_ARG(in), WF_ARG(out)),
                         WF_OPTIONS(.config = options->config, .prepare_only = options->prepare_only));
}

static item expected(const struct reference *reference, const struct problem *problem, uint64_t index) {
  (void)problem;
  return (item){.real = 2 * reference_input(reference, index).real + 1};
}

static void loop(const void *in, void *out, size_t n, bool variant) {
  (void)variant;
  for (size_t i = 0; i < n; ++i)
    ((float *)out)[i] = 2 * ((const float *)in)[i] + 1;
}

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_PARALLEL_FOR,
    .op = WF_SUM,
    .call = call,
    .expected = expected,
    .loops = {[WF_F32] = loop},
    .draws = 3,
    .axes = {.block_size = AXIS(64, 128, 256, 512, 1024),
             .thread_bytes = AXIS(4, 8, 16, 32, 64),
             .size_limit = AXIS(1 << 27)},
    .seeds = {{256, .thread_bytes = 8}, {512, .thread_bytes = 16}},
    .rule = {{256, .thread_bytes = 8}},
};
REGISTER_PRIMITIVE(primitive)
