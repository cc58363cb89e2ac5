#include "bench/problems.h"

#include "bench/draw.h"

static void add_standard_comparison(struct problem_list *list, struct primitive_list standard,
                                    uint64_t bytes) {
  const struct primitive **end = standard.primitives + standard.count;
  static const wf_type types[] = {WF_F32, WF_I32, WF_F64, WF_I64, WF_I16, WF_I8, WF_F16, WF_BF16};
  for (const struct primitive **each = standard.primitives; each < end; ++each)
    for (size_t i = 0; i < COUNT(types); ++i)
      add_problem(list, (struct problem){(*each)->id, types[i], .n = bytes / wf_type_size(types[i])});

  for (const struct primitive **each = standard.primitives; each < end; ++each)
    if ((*each)->add_standard_forms)
      (*each)->add_standard_forms(list, bytes);

  /* Small sizes show what it costs to combine tiles. */
  static const uint64_t small[] = {1 << 10, 1 << 15, 1 << 20, 1 << 24};
  for (const struct primitive **each = standard.primitives; each < end; ++each)
    for (size_t i = 0; (*each)->combines && i < COUNT(small) && small[i] < bytes / sizeof(float); ++i)
      add_problem(list, (struct problem){(*each)->id, WF_F32, .n = small[i]});
}

static void add_rows(struct problem_list *list, const struct request *request,
                     const struct primitive *primitive, const struct size_list *sizes) {
  const wf_type only_type = request->map ? request->map->type : only_type_of(primitive->id);
  const struct type_list types = only_type ? (struct type_list){{only_type}, 1} : request->types;
  struct problem problem = common_problem(request, primitive);
  for (size_t t = 0; t < types.count; ++t)
    for (size_t s = 0; s < sizes->count; ++s) {
      problem.type = types.types[t];
      problem.n = items_in(sizes->sizes[s], problem.type);
      (primitive->options ? primitive->options->add_rows : add_problem)(list, problem);
    }
}

struct problem_list list_problems(const struct request *request, bool is_cpu) {
  struct problem_list list = {NULL};
  if (request->draws > 0) {
    add_drawn_problems(&list, request, is_cpu);
    return list;
  }
  if (request->is_bare) {
    add_standard_comparison(&list, request->primitives, is_cpu ? 16 * MIB : GIB);
    return list;
  }
  const struct size_list sizes =
      request->sizes.count ? request->sizes : parse_sizes(is_cpu ? "2^16,64MiB" : "2^16,2^22,1GiB");
  for (size_t p = 0; p < request->primitives.count; ++p)
    add_rows(&list, request, request->primitives.primitives[p], &sizes);
  return list;
}
