/* Times by device events: warmed up, rivals in turn, and each call on memory that no cache holds. */
#ifndef WAVEFOLD_COMMAND_TIMING_H
#define WAVEFOLD_COMMAND_TIMING_H

#include "measure/rig.h"

enum { MAX_RIVALS = 24, MAX_SAMPLES = 255 };

struct timing {
  double seconds; /* the median, for one call */
  double spread;  /* the distance between the quartiles, as a share of the median */
};

wf_status time_rivals(struct rig *rig, const struct rival *rivals, size_t count, unsigned samples,
                      struct timing *timings);

/* What a copy would take to move as many bytes as the problem does: half its time, for reduce. */
double copy_seconds_for(const struct problem *problem, struct timing copy);

#endif
