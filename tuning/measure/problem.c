#include "measure/problem.h"

#include "measure/items.h"
#include "primitives/primitive.h"

void add_problem(struct problem_list *list, struct problem problem) {
  problem.out_type = problem.out_type ? problem.out_type : problem.type;
  problem.op = problem.op ? problem.op : primitive_of(problem.primitive)->op;
  list->problems = resize(list->problems, list->count + 1, sizeof problem);
  list->problems[list->count++] = problem;
}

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
  return (primitive_of(problem->primitive)->has_no_input ? 0 : input_bytes(problem)) +
         outputs.count * wf_type_size(problem->out_type) + outputs.other_bytes;
}

bool depends_on_order(const struct problem *problem) {
  return primitive_of(problem->primitive)->combines && is_float(problem->out_type) &&
         (problem->op == WF_SUM || problem->op == WF_PRODUCT);
}

wf_status problem_run(wf_queue *queue, const struct problem *problem, const wf_config *config, const void *in,
                      void *out) {
  return primitive_of(problem->primitive)
      ->call(queue, problem, in, out, WF_OPTIONS(.config = config, .out_type = problem->out_type));
}

wf_status problem_prepare(wf_queue *queue, const struct problem *problem, const wf_config *config,
                          wf_call_report *report) {
  struct problem single = *problem;
  single.n = 1;
  uint64_t *items = NULL;
  TRY(wf_malloc(queue, (1 + outputs_of(&single).room) * sizeof *items, (void **)&items));
  const wf_status status =
      primitive_of(problem->primitive)
          ->call(queue, &single, items, problem->in_place ? items : items + 1,
                 WF_OPTIONS(.config = config, .out_type = problem->out_type, .prepare_only = 1));
  TRY(wf_free(queue, items));
  TRY(status);
  *report = (wf_call_report){.struct_size = sizeof *report};
  return wf_queue_last_call(queue, report, NULL);
}
