#include "measure/timing.h"

#include <math.h>
#include <stdlib.h>

#define SAMPLE_SECONDS 3e-4 /* events resolve about a microsecond */
enum { MAX_BATCH = 256 };

static wf_status run_further_on(struct rig *rig, const struct rival *rival) {
  const size_t extent = extent_of(&rig->problem);
  if (rig->cursor + extent > rig->capacity)
    rig->cursor = 0;
  rig->cursor += extent;
  return rig_run(rig, rival, rig->cursor - extent);
}

static wf_status take_sample(struct rig *rig, const struct rival *rival, unsigned batch, double *seconds) {
  /* An untimed call keeps a GPU busy while the first timed one is launched, and it pays for the dirty
   * cache lines that the previous rival left. */
  if (!rig->device->is_cpu)
    TRY(run_further_on(rig, rival));
  TRY(wf_timer_start(rig->timer));
  for (unsigned i = 0; i < batch; ++i)
    TRY(run_further_on(rig, rival));
  TRY(wf_timer_stop(rig->timer, seconds));
  *seconds = fmax(*seconds, 1e-9) / batch;
  return WF_OK;
}

static wf_status warm_up(struct rig *rig, const struct rival *rival, unsigned *batch) {
  *batch = 1;
  for (int pass = 0; pass < 2; ++pass) { /* the first may pay for loading a kernel */
    double seconds = 0;
    TRY(take_sample(rig, rival, *batch, &seconds));
    *batch = (unsigned)fmin(ceil(SAMPLE_SECONDS / seconds), MAX_BATCH);
  }
  return WF_OK;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static struct timing summarize(double *samples, unsigned count) {
  qsort(samples, count, sizeof *samples, compare_doubles);
  const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  return (struct timing){median, (samples[count - 1 - count / 4] - samples[count / 4]) / median};
}

wf_status time_rivals(struct rig *rig, const struct rival *rivals, size_t count, unsigned samples,
                      struct timing *timings) {
  double seconds[MAX_RIVALS][MAX_SAMPLES];
  unsigned batches[MAX_RIVALS];
  if (rig->problem.in_place)
    TRY(rig_poison(rig, rig->capacity));
  for (size_t i = 0; i < count; ++i)
    TRY(warm_up(rig, &rivals[i], &batches[i]));
  for (unsigned sample = 0; sample < samples; ++sample)
    for (size_t turn = 0; turn < count; ++turn) {
      const size_t i = sample % 2 ? count - 1 - turn : turn; /* none always follows the same other */
      TRY(take_sample(rig, &rivals[i], batches[i], &seconds[i][sample]));
    }
  for (size_t i = 0; i < count; ++i)
    timings[i] = summarize(seconds[i], samples);
  return WF_OK;
}

double copy_seconds_for(const struct problem *problem, struct timing copy) {
  const double in = (double)input_bytes(problem);
  return copy.seconds * (double)bytes_read_and_written(problem) / (2 * in);
}
