#include "measure/problem.h"

#include "measure/side_arrays.h"
#include "primitives/primitive.h"

struct problem completed_problem(struct problem problem) {
  problem.type = problem.map ? problem.map->type : problem.type;
  problem.out_type = problem.map ? problem.map->out_type : problem.out_type ? problem.out_type : problem.type;
  if (primitive_of(problem.primitive)->index_type)
    problem.out_type = primitive_of(problem.primitive)->index_type;
  if (record_of(problem.out_type))
    problem.op = record_of(problem.out_type)->op;
  problem.op = problem.op ? problem.op : primitive_of(problem.primitive)->op;
  return problem;
}

void add_problem(struct problem_list *list, struct problem problem) {
  list->problems = resize(list->problems, list->count + 1, sizeof problem);
  list->problems[list->count++] = completed_problem(problem);
}

wf_type wider_type(const struct problem *problem) {
  return wf_type_size(problem->type) > wf_type_size(problem->out_type) ? problem->type : problem->out_type;
}

bool has_user_code(const struct problem *problem) { return problem->map || record_of(problem->type); }

uint64_t whole_multiple(uint64_t n, uint64_t of) { return n > of ? n / of * of : of; }

unsigned kept_percent(const struct problem *problem) { return problem->percent ? problem->percent : 50; }

struct outputs outputs_of(const struct problem *problem) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  return primitive->outputs ? primitive->outputs(problem)
                            : (struct outputs){.count = problem->n, .room = problem->n};
}

uint64_t input_bytes(const struct problem *problem) { return problem->n * wf_type_size(problem->type); }

uint64_t bytes_read_and_written(const struct problem *problem) {
  const struct outputs outputs = outputs_of(problem);
  const bool has_input =
      !primitive_of(problem->primitive)->has_no_input && !map_has(problem->map, MAP_HAS_NO_INPUT);
  return (has_input + map_has(problem->map, MAP_READS_Y)) * input_bytes(problem) +
         outputs.count * wf_type_size(problem->out_type) + outputs.other_bytes;
}

bool depends_on_order(const struct problem *problem) {
  const struct record *record = record_of(problem->out_type);
  if (record) /* the vendors' reductions also swap operands */
    return !primitive_of(problem->primitive)->only_moves && is_float(record->field);
  return primitive_of(problem->primitive)->combines && is_float(problem->out_type) &&
         (problem->op == WF_SUM || problem->op == WF_PRODUCT);
}

wf_status problem_call(wf_queue *queue, const struct problem *problem, const wf_config *config,
                       bool prepare_only, const void *in, void *out) {
  const void *y = NULL;
  if (!prepare_only)
    TRY(side_y(queue, problem, &y));
  const wf_function *map = problem->map ? WF_FUNCTION(problem->map->lambda, WF_ARG(y)) : NULL;
  return primitive_of(problem->primitive)
      ->call(queue, problem, map_has(problem->map, MAP_HAS_NO_INPUT) ? NULL : in, out,
             WF_OPTIONS(.config = config, .map = map, .out_type = problem->out_type,
                        .prepare_only = prepare_only));
}

wf_status problem_prepare(wf_queue *queue, const struct problem *problem, const wf_config *config,
                          wf_call_report *report) {
  struct problem single = *problem;
  single.n = 1;
  uint64_t *items = NULL;
  TRY(wf_malloc(queue, (1 + outputs_of(&single).room) * sizeof *items, (void **)&items));
  const wf_status status =
      problem_call(queue, &single, config, true, items, problem->in_place ? items : items + 1);
  TRY(wf_free(queue, items));
  TRY(status);
  *report = (wf_call_report){.struct_size = sizeof *report};
  return wf_queue_last_call(queue, report, NULL);
}
