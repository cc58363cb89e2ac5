#include "poisson_table.h"

#include <math.h>

/* Under one value in a million lies outside these. */
enum { DEVIATIONS = 5, SKEW = 10 };

struct wfi_poisson_table wfi_plan_poisson_table(double mean) {
  const double first = fmax(floor(mean - DEVIATIONS * sqrt(mean)), -1);
  const double width = ceil(mean + DEVIATIONS * sqrt(mean)) + SKEW - first;
  const double step = ceil(width / (WFI_POISSON_BOUNDS - 2));
  return (struct wfi_poisson_table){
      .first = (long long)first, (long long)step, (unsigned)ceil(width / step) + 2};
}
