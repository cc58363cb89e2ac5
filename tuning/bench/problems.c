#include "bench/problems.h"

#include <stdlib.h>
#include <string.h>

/* A `type` stands for `out_type` too, and no `op` for the primitive's. */
static void add(struct problem_list *list, struct problem problem) {
  if (list->count == list->room) {
    list->room = 2 * list->room + 1;
    list->problems = realloc(list->problems, list->room * sizeof problem);
    if (!list->problems)
      die("out of memory");
  }
  problem.out_type = problem.out_type ? problem.out_type : problem.type;
  problem.op = problem.op ? problem.op : primitive_of(problem.primitive)->op;
  list->problems[list->count++] = problem;
}

static void add_standard_comparison(struct problem_list *list, uint64_t bytes) {
  static const wf_type types[] = {WF_F32, WF_I32, WF_F64, WF_I64, WF_I16, WF_I8, WF_F16, WF_BF16};
  for (wf_primitive primitive = WF_PRIMITIVE_SCAN; primitive <= WF_PRIMITIVE_ADJACENT_DIFFERENCE; ++primitive)
    for (size_t i = 0; i < COUNT(types); ++i)
      add(list, (struct problem){primitive, types[i], .n = bytes / wf_type_size(types[i])});

  for (const wf_type *type = types; wf_type_size(*type) >= sizeof(float); ++type)
    for (wf_op op = WF_SUM; op <= WF_MAX; ++op)
      for (int exclusive = op == WF_SUM; exclusive <= 1; ++exclusive)
        add(list, (struct problem){WF_PRIMITIVE_SCAN, *type, .op = op, .n = bytes / wf_type_size(*type),
                                   .variant = exclusive});

  const uint64_t n = bytes / sizeof(float);
  add(list, (struct problem){WF_PRIMITIVE_SCAN, WF_I32, WF_I64, .n = n});
  add(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n, .in_place = true});
  add(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n, .offset = 1});
  add(list, (struct problem){WF_PRIMITIVE_SCAN, WF_F32, .n = n - 1});
  add(list, (struct problem){WF_PRIMITIVE_ADJACENT_DIFFERENCE, WF_F32, .n = n, .in_place = true});

  static const int powers[] = {10, 15, 20, 24};
  for (wf_primitive primitive = WF_PRIMITIVE_SCAN; primitive <= WF_PRIMITIVE_REDUCE; ++primitive)
    for (size_t i = 0; i < COUNT(powers) && UINT64_C(1) << powers[i] < n; ++i)
      add(list, (struct problem){primitive, WF_F32, .n = UINT64_C(1) << powers[i]});
}

static bool takes_variant(const struct request *request, const struct primitive *primitive) {
  const char *variant = primitive->variant ? primitive->variant : "";
  return (request->exclusive && strcmp(variant, "exclusive") == 0) ||
         (request->right && strcmp(variant, "right") == 0) ||
         (request->partition && strcmp(variant, "partition") == 0);
}

static uint64_t whole_multiple(uint64_t n, uint64_t of) { return n > of ? n / of * of : of; }

static void add_details(struct problem_list *list, const struct request *request, struct problem problem) {
  const size_t before = list->count;
  if (problem.primitive == WF_PRIMITIVE_RANDOM) {
    problem.stream = request->stream;
    problem.n = whole_multiple(problem.n, problem.stream.engines);
  } else if (problem.primitive == WF_PRIMITIVE_SELECT) {
    problem.unique = request->unique;
    for (size_t i = 0; i < request->percents.count; ++i) {
      problem.percent = request->percents.sizes[i].amount;
      add(list, problem);
    }
  } else if (problem.primitive == WF_PRIMITIVE_SEGMENTED_SCAN ||
             problem.primitive == WF_PRIMITIVE_SEGMENTED_REDUCE) {
    for (size_t i = 0; i < request->segment_lengths.count; ++i) {
      struct problem cut = problem;
      cut.segment_items = request->segment_lengths.sizes[i].amount;
      cut.as_rows = request->as_rows;
      cut.n = cut.as_rows ? whole_multiple(cut.n, cut.segment_items) : cut.n;
      add(list, cut);
    }
  }
  if (list->count == before)
    add(list, problem);
}

struct problem_list list_problems(const struct request *request, bool is_cpu) {
  struct problem_list list = {NULL};
  if (request->is_bare) {
    add_standard_comparison(&list, is_cpu ? 16 * MIB : GIB);
    return list;
  }
  const struct size_list sizes =
      request->sizes.count ? request->sizes : parse_sizes(is_cpu ? "2^16,64MiB" : "2^16,2^22,1GiB");
  for (size_t p = 0; p < request->primitives.count; ++p)
    for (size_t t = 0; t < request->types.count; ++t)
      for (size_t s = 0; s < sizes.count; ++s) {
        const struct primitive *primitive = request->primitives.primitives[p];
        const wf_type type = request->types.types[t];
        if (takes_type(primitive, type))
          add_details(&list, request,
                      (struct problem){primitive->id, type, request->out_type, request->op,
                                       items_in(sizes.sizes[s], type), request->offset,
                                       takes_variant(request, primitive), .in_place = request->in_place});
      }
  return list;
}
