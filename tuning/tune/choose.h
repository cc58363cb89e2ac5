/* From a search's rough times to a config for each size. */
#ifndef WAVEFOLD_COMMAND_CHOOSE_H
#define WAVEFOLD_COMMAND_CHOOSE_H

#include "tune/runner.h"

/* All from one fresh comparison. */
struct choice {
  wf_config config;
  struct timing before, after, copy, peer;
  bool replaces; /* false: `config` is the present entry's */
};

/* The best candidates run a final, the sizes are merged, and each winner then has to beat the `present`
 * config by more than the noise. False if some size has no sound config at all, or if memory was too short to
 * time the present one. */
bool choose(struct runner *runner, struct study *study, const wf_config *present, bool allows_vendor,
            struct choice *choices);

#endif
