#include "check/trials.h"

#include "tune/space.h"

static struct trial by_table(const struct device *device, struct problem problem) {
  struct trial trial = {completed_problem(problem), .config.struct_size = sizeof trial.config};
  require(wf_config_lookup(device->queue, problem.primitive, problem.type, problem.n, &trial.config));
  trial.config.use_vendor = 0;
  return trial;
}

/* Tiles of 128 items hand over as often as can be, through every level of their tree. An f64 total takes two
 * tagged words, which may arrive apart. */
static struct trial in_tiny_tiles(struct problem problem) {
  const struct shape tiny = {64, .thread_bytes = 2 * wf_type_size(problem.type)};
  struct trial trial = {completed_problem(problem),
                        .config = shape_config(problem.primitive, tiny, problem.type)};
  if (has_knob(problem.primitive, WF_KNOB_PREFETCH))
    trial.config.prefetch = WF_ON;
  return trial;
}

size_t list_trials(const struct primitive *primitive, const struct device *device,
                   struct trial trials[MAX_TRIALS]) {
  const wf_primitive id = primitive->id;
  const wf_type wide = only_type_of(id) ? only_type_of(id) : WF_F64;
  const uint64_t many = device->is_cpu ? 1 << 13 : 1 << 22;
  size_t count = 0;
  trials[count++] = by_table(device, (struct problem){id, WF_F32, .n = many / 4 + 3, .offset = 1});
  trials[count] = by_table(device, (struct problem){id, WF_F32, .n = 16 * many, .segment_items = 1000});
  trials[count++].is_timed = true;

  const struct problem stressed = {id, wide, .n = many + 1, .variant = primitive->variant,
                                   .segment_items = many / 3};
  trials[count++] = in_tiny_tiles(stressed);
  trials[count] = in_tiny_tiles((struct problem){id, wide, .n = many - 1});
  trials[count++].config.size_limit = many / 5;
  if (has_knob(id, WF_KNOB_PIPELINE_DEPTH)) {
    trials[count] = in_tiny_tiles(stressed);
    trials[count].problem.in_place = true;
    trials[count++].config.pipeline_depth = 3;
  }
  return count;
}
