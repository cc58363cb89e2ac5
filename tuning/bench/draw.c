#include "bench/draw.h"

enum { LEAST_SIZE_BITS = 6, MOST_SIZE_BITS = 28, CPU_MOST_SIZE_BITS = 18 };
#define MOST_BYTES (UINT64_C(2) * GIB) /* of either array */

static const struct primitive *draw_primitive(struct dice *dice, struct primitive_list among) {
  unsigned all = 0;
  for (size_t i = 0; i < among.count; ++i)
    all += among.primitives[i]->draws;
  if (all == 0)
    die_of_usage("--draw has no calls of %s", wf_primitive_name(among.primitives[0]->id));
  const struct primitive **drawn = among.primitives;
  for (uint64_t place = roll(dice, all); place >= (*drawn)->draws; ++drawn)
    place -= (*drawn)->draws;
  return *drawn;
}

static void draw_struct(struct dice *dice, struct problem *problem) {
  size_t count = 1;
  while (record_at(count))
    ++count;
  problem->type = record_at(roll(dice, count))->type;
}

static void draw_map(struct dice *dice, struct problem *problem) {
  size_t count = 1;
  while (map_at(count))
    ++count;
  problem->map = map_at(roll(dice, count));
}

static void draw_widening(struct dice *dice, struct problem *problem) {
  static const wf_type pairs[][2] = {{WF_U8, WF_U32},  {WF_U8, WF_U64},  {WF_I16, WF_I32},
                                     {WF_I32, WF_I64}, {WF_F32, WF_F64}, {WF_F16, WF_F32}};
  const wf_type *pair = ROLL_AMONG(dice, pairs);
  problem->type = pair[0];
  problem->out_type = pair[1];
}

static void draw_number(struct dice *dice, const struct primitive *primitive, struct problem *problem) {
  static const wf_type types[] = {WF_F32, WF_F32, WF_F32, WF_F64, WF_F64, WF_F64, WF_I32, WF_I32,
                                  WF_I64, WF_U32, WF_U64, WF_U8,  WF_I8,  WF_I16, WF_F16, WF_BF16};
  static const wf_op ops[] = {WF_SUM, WF_SUM, WF_SUM, WF_SUM, WF_SUM, WF_MIN, WF_MAX, WF_MAX, WF_PRODUCT};
  problem->type = ROLL_AMONG(dice, types);
  if (primitive->combines)
    problem->op = !is_float(problem->type) && one_in(dice, 16) ? WF_XOR : ROLL_AMONG(dice, ops);
}

static void draw_items(struct dice *dice, const struct primitive *primitive, struct problem *problem) {
  const uint64_t tenth = roll(dice, 10);
  if (only_type_of(primitive->id))
    problem->type = only_type_of(primitive->id);
  else if (tenth < 3)
    draw_struct(dice, problem);
  else if (tenth < 5 && primitive->combines)
    draw_map(dice, problem);
  else if (tenth < 6 && primitive->combines)
    draw_widening(dice, problem);
  else
    draw_number(dice, primitive, problem);
}

static struct problem draw_problem(struct dice *dice, const struct primitive *primitive, unsigned most_bits) {
  struct problem problem = {primitive->id, .variant = primitive->variant && one_in(dice, 3),
                            .is_drawn = true};
  draw_items(dice, primitive, &problem);
  problem = completed_problem(problem);
  const size_t widest = wf_type_size(wider_type(&problem));
  do
    problem.n = roll_size(dice, LEAST_SIZE_BITS, most_bits);
  while (problem.n * widest > MOST_BYTES);
  problem.offset = one_in(dice, 4) ? 1 + roll(dice, 7) : 0;
  if (primitive->draw)
    primitive->draw(dice, &problem);
  return problem;
}

void add_drawn_problems(struct problem_list *list, const struct request *request, bool is_cpu) {
  struct dice dice = {scramble(request->seed)};
  for (uint64_t i = 0; i < request->draws; ++i)
    add_problem(list, draw_problem(&dice, draw_primitive(&dice, request->primitives),
                                   is_cpu ? CPU_MOST_SIZE_BITS : MOST_SIZE_BITS));
}
