/* Estimates pi, as the integral of 4 / (1 + x^2) from 0 to 1. Each rank has its share of one set of engines,
 * and the sum is in the pairwise order, so the answer has the same bits on any number of MPI ranks. */
#include "ranks.h"

enum { ENGINES = 1009, DRAWS = 100 }; /* an engine */

int main(void) {
  struct share share = start(ENGINES);
  const uint64_t seed = 2024;
  const uint64_t spacing = UINT64_C(1) << 40;
  wf_engines *engines = NULL;
  check(wf_engines_create_wide(share.queue, WF_PHILOX4X32_10, share.first, share.n, &seed, 1, &spacing, 1,
                               &engines));

  share.n *= DRAWS;
  double *x = device_array(share.queue, share.n + 1, sizeof *x);
  check(
      wf_generate(share.queue, engines, WF_DISTRIBUTION(.kind = WF_UNIFORM, .b = 1), WF_F64, x, DRAWS, NULL));
  const double estimate =
      sum(share, x, WF_LAMBDA(WF_CODE([](double x, uint64_t) { return 4 / (1 + x * x); })), x + share.n) /
      (ENGINES * DRAWS);
  if (share.rank == 0)
    printf("pi is near %.2f (%a)\n", estimate, estimate);

  check(wf_free(share.queue, x));
  wf_engines_destroy(engines);
  stop(share);
  return EXIT_SUCCESS;
}
