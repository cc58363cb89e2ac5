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

static void add_standard_forms(struct problem_list *list, uint64_t bytes) {
  static const wf_type types[] = {WF_F32, WF_I32, WF_F64, WF_I64};
  for (const wf_type *type = types; type < types + COUNT(types); ++type)
    for (wf_op op = WF_SUM; op <= WF_MAX; ++op)
      for (int exclusive = op == WF_SUM; exclusive <= 1; ++exclusive)
        add_problem(list, (struct problem){WF_PRIMITIVE_SCAN, *type, .op = op,
                                           .n = bytes / wf_type_size(*type), .variant = exclusive});

  const uint64_t n = bytes / sizeof(float);
  add_problem(list, (struct problem){WF_PRIMITIVE_SCAN, WF_I32, WF_I64, .n = n});
  add_problem(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n, .in_place = true});
  add_problem(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n, .offset = 1});
  add_problem(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n - 1});
}

static const struct primitive primitive = {
    .id = WF_PRIMITIVE_SCAN,
    .op = WF_SUM,
    .variant = "exclusive",
    .combines = true,
    .call = call,
    .expected = expected,
    .loops = PLAIN_LOOP_LIST,
    .help = "  --exclusive      the exclusive scan\n",
    .is_standard = true,
    .add_standard_forms = add_standard_forms,
    .draws = 22,
    .axes = {.thread_bytes = AXIS(16, 32, 64, 128, 256),
             .method = AXIS(WF_VECTORIZE, WF_WARP_TRANSPOSE, WF_TRANSPOSE),
             .size_limit = AXIS(1 << 27)},
    .seeds = {{256, 128, .pipeline_depth = 3},
              {256, 128, WF_WARP_TRANSPOSE, .pipeline_depth = 3},
              {256, 64, .pipeline_depth = 1},
              {256, 16, .pipeline_depth = 1}},
    .rule = {{256, 64, .pipeline_depth = 1, .up_to_bytes = 16 * MIB}, {256, 128, .pipeline_depth = 3}},
    .pace = {.lives = 16,
             .tiles = 4,
             .small_tiles = 1,
             .least_tile_bytes = 32 * KIB,
             .thread_bytes = 128,
             .most_items = 64},
};
REGISTER_PRIMITIVE(primitive)
