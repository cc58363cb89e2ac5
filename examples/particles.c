/* A particle filter that follows a drifting point: it steps, resamples through a scanned CDF, checkpoints and
 * restarts, and ends with the bits of an unbroken run. */
#include "check.h"

enum { PARTICLES = 20000, STEPS = 12, BREAK_AFTER = 5 };

struct filter {
  wf_queue *queue;
  wf_engines *engines; /* one a particle */
  double *x, *moved, *cdf;
};

static struct filter open_filter(uint64_t seed) {
  struct filter filter;
  check(wf_queue_create(0, &filter.queue));
  /* Each particle has 2^40 outputs to itself. */
  check(
      wf_engines_create(filter.queue, WF_PHILOX4X32_10, PARTICLES, seed, UINT64_C(1) << 40, &filter.engines));
  filter.x = device_array(filter.queue, PARTICLES, sizeof(double));
  filter.moved = device_array(filter.queue, PARTICLES, sizeof(double));
  filter.cdf = device_array(filter.queue, PARTICLES, sizeof(double));
  check(wf_generate(filter.queue, filter.engines, WF_DISTRIBUTION(.kind = WF_UNIFORM, .a = -5, .b = 5),
                    WF_F64, filter.x, 1, NULL));
  return filter;
}

static void close_filter(struct filter filter, double *x) {
  check(wf_copy(filter.queue, x, filter.x, PARTICLES * sizeof *x));
  check(wf_free(filter.queue, filter.x));
  check(wf_free(filter.queue, filter.moved));
  check(wf_free(filter.queue, filter.cdf));
  wf_engines_destroy(filter.engines);
  wf_queue_destroy(filter.queue);
}

static const char move_and_weigh[] = WF_CODE([](wf::item it, wf::engine_accessor<wf::philox4x32_10> engines,
                                                double seen, const double *x, double *moved, double *weight) {
  const size_t i = it.global_id(0);
  auto engine = engines.load(i);
  moved[i] = x[i] + wf::gaussian(engine, 0.5, 0.3);
  weight[i] = exp(-2 * (moved[i] - seen) * (moved[i] - seen));
  engines.store(engine, i);
});

/* The search is safe because a scanned sum of weights never steps down. */
static const char resample[] = WF_CODE([](wf::item it, wf::engine_accessor<wf::philox4x32_10> engines,
                                          const double *cdf, const double *moved, double *x) {
  const size_t i = it.global_id(0);
  size_t low = 0, high = it.global_range(0) - 1;
  auto engine = engines.load(i);
  const double u = wf::uniform(engine, 0.0, cdf[high]);
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (u < cdf[middle])
      high = middle;
    else
      low = middle + 1;
  }
  x[i] = moved[low];
  engines.store(engine, i);
});

static void run_steps(struct filter f, int first, int end) {
  const wf_range *all = WF_RANGE(.dimensions = 1, .global = {PARTICLES});
  const wf_engine_accessor engines = wf_engines_access(f.engines);
  for (int step = first; step < end; ++step) {
    const double seen = 0.5 * (step + 1);
    check(wf_parallel_for(f.queue, all,
                          WF_FUNCTION(move_and_weigh, WF_ARG(engines), WF_ARG(seen), WF_ARG(f.x),
                                      WF_ARG(f.moved), WF_ARG(f.cdf)),
                          NULL));
    check(wf_inclusive_scan(f.queue, WF_F64, WF_SUM, f.cdf, f.cdf, PARTICLES, NULL));
    check(wf_parallel_for(f.queue, all,
                          WF_FUNCTION(resample, WF_ARG(engines), WF_ARG(f.cdf), WF_ARG(f.moved), WF_ARG(f.x)),
                          NULL));
  }
}

int main(void) {
  static double unbroken[PARTICLES], saved[PARTICLES], restarted[PARTICLES];
  struct filter filter = open_filter(2024);
  run_steps(filter, 0, STEPS);
  close_filter(filter, unbroken);

  /* A real code would write `states` and `saved` to a file. */
  filter = open_filter(2024);
  run_steps(filter, 0, BREAK_AFTER);
  const size_t bytes = wf_engines_export_size(filter.engines);
  void *states = malloc(bytes);
  check(wf_engines_export(filter.queue, filter.engines, states, bytes));
  close_filter(filter, saved);

  filter = open_filter(0); /* the seed no longer matters */
  check(wf_engines_import(filter.queue, filter.engines, states, bytes));
  check(wf_copy(filter.queue, filter.x, saved, sizeof saved));
  free(states);
  run_steps(filter, BREAK_AFTER, STEPS);
  close_filter(filter, restarted);

  double sum = 0;
  int differing = 0;
  for (int i = 0; i < PARTICLES; ++i) {
    sum += restarted[i];
    differing += restarted[i] != unbroken[i];
  }
  printf("the point is near %.1f; %d particles differ from the unbroken run\n", sum / PARTICLES, differing);
  return differing == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
