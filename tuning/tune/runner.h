/* The runner: compiles candidates side by side, then checks and times them, all in worker processes. */
#ifndef WAVEFOLD_COMMAND_RUNNER_H
#define WAVEFOLD_COMMAND_RUNNER_H

#include "tune/journal.h"
#include "tune/process.h"
#include "tune/progress.h"

struct runner {
  const struct device *device;
  struct journal *journal;
  struct progress *progress;
  size_t jobs;
  double timeout;  /* for one candidate at one size */
  double deadline; /* of the present search */
  struct process compilers[MAX_PROCESSES], timer;
  struct problem loaded; /* by the process `loaded_by` */
  pid_t loaded_by;
};

/* An evaluator, whose context is the runner. */
bool runner_evaluate(void *context, struct study *study, const size_t *indices, size_t count);

/* Times up to MAX_CONFIGS candidates afresh, in turn. One that fails, now or before, gets an infinite time.
 */
struct reply runner_compare(struct runner *runner, struct study *study, size_t size, const size_t *indices,
                            size_t count, bool with_peers);

void runner_close(struct runner *runner);

#endif
