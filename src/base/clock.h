#pragma once
#include <time.h>

/* Seconds, on a clock that never steps. */
static inline double wfi_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
