#include "measure/linked_twin.h"

#include "measure/segments.h"
#include "measure/side_arrays.h"
#include "measure/twins.h"
#include "primitives/primitive.h"

static twin_finder *finder;

static struct {
  twin *run;
  struct twin_call call;
  void *scratch;
  size_t bytes;
} found;

void register_twins(twin_finder *find) { finder = find; }

static void run_found(void) {
  const int error = found.run(&found.call, found.scratch, &found.bytes);
  if (error != 0)
    die("the vendor's library failed with status %d", error);
}

void linked_twin_release(wf_queue *queue) {
  (void)wf_free(queue, found.scratch);
  found.scratch = NULL;
}

wf_status linked_twin_open(wf_queue *queue, const struct problem *problem, bool *serves) {
  linked_twin_release(queue);
  found.call = (struct twin_call){problem->primitive,
                                  wf_type_name(problem->type),
                                  wf_type_name(problem->out_type),
                                  problem->map ? problem->map->name : "",
                                  problem->op,
                                  problem->variant,
                                  problem->unique,
                                  problem->n,
                                  segment_count(problem),
                                  problem->as_rows ? problem->segment_items : 0,
                                  .stream = wf_queue_stream(queue)};
  found.run = finder && !problem->in_place && problem->n <= INT32_MAX ? finder(&found.call) : NULL;
  *serves = found.run != NULL;
  if (!found.run)
    return WF_OK;
  run_found();
  TRY(side_count(queue, &found.call.count));
  return wf_malloc(queue, found.bytes + 1, &found.scratch);
}

wf_status linked_twin_run(wf_queue *queue, const struct problem *problem, const void *in, void *out) {
  const struct primitive *primitive = primitive_of(problem->primitive);
  found.call.in = in;
  found.call.out = out;
  if (primitive->side)
    TRY(primitive->side(queue, problem, &found.call.side));
  TRY(side_y(queue, problem, &found.call.y));
  run_found();
  return WF_OK;
}
