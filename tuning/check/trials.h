/* The calls that `wavefold check` makes of each primitive. */
#ifndef WAVEFOLD_COMMAND_TRIALS_H
#define WAVEFOLD_COMMAND_TRIALS_H

#include "primitives/primitive.h"

enum { MAX_TRIALS = 8 };

struct trial {
  struct problem problem;
  wf_config config;
  bool is_timed;
};

/* Returns how many. */
size_t list_trials(const struct primitive *primitive, const struct device *device,
                   struct trial trials[MAX_TRIALS]);

#endif
