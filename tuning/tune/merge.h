/* Merging sizes into classes that share a config. Every entry of a table costs build time. */
#ifndef WAVEFOLD_COMMAND_MERGE_H
#define WAVEFOLD_COMMAND_MERGE_H

#include "tune/protocol.h"

#define LAUNCH_NOISE 0.4e-6 /* seconds, by which a short call differs from run to run */
#define MERGE_TOLERANCE 0.02
enum { MAX_CLASSES = 3 };

struct finals {
  size_t size_count, count;
  struct timing timings[MAX_SIZES][MAX_CONFIGS]; /* infinite for one that is out at that size */
};

/* The least difference between two timings, as a share, that is more than noise. */
double noise_between(struct timing a, struct timing b);

/* Picks a finalist for each size, with as few changes from size to size as keep each near its best. */
void merge_sizes(const struct finals *finals, size_t picks[MAX_SIZES]);

#endif
