/* What recurrence.c shares with its device code. */
#pragma once

struct affine {
  double m, c;
};

/* The map x -> m x + c that does `a` and then `b`. */
static inline struct affine composed_of(struct affine a, struct affine b) {
  const struct affine both = {a.m * b.m, a.c * b.m + b.c};
  return both;
}
