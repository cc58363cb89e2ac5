/* Conjugate gradients for a tridiagonal system. Each dot product is one fused pass, in the pairwise order,
 * so the residuals have the same bits on every CPU and GPU, and on any number of MPI ranks. */
#include "ranks.h"

enum { UNKNOWNS = 100003 };

static double dot(struct share share, const double *x, const double *y, double *scratch) {
  return sum(share, x,
             WF_FUNCTION("[](double x, uint64_t i, const double *y) { return x * y[i]; }", WF_ARG(y)),
             scratch);
}

static void for_each(struct share share, const wf_function *functor) {
  check(wf_parallel_for(share.queue, WF_RANGE(.dimensions = 1, .global = {share.n}), functor, NULL));
}

/* y = a x + b y */
static void combine(struct share share, double a, const double *x, double b, double *y) {
  for_each(share, WF_FUNCTION("[](wf::item it, double a, const double *x, double b, double *y) {"
                              "  const size_t i = it.global_id(0);"
                              "  y[i] = a * x[i] + b * y[i];"
                              "}",
                              WF_ARG(a), WF_ARG(x), WF_ARG(b), WF_ARG(y)));
}

static void multiply(struct share share, double *x, double *y) {
  fetch_neighbours(share, x);
  for_each(share, WF_FUNCTION("[](wf::item it, const double *x, double *y) {"
                              "  const double *own = x + it.global_id(0);"
                              "  y[it.global_id(0)] = 2.5 * own[0] - own[-1] - own[1];"
                              "}",
                              WF_ARG(x), WF_ARG(y)));
}

int main(void) {
  const struct share share = start(UNKNOWNS);
  double *x = device_array(share.queue, 4 * share.n + 3, sizeof *x);
  double *r = x + share.n;
  double *p = r + share.n + 1; /* with room for a neighbour either side */
  double *ap = p + share.n + 1;
  double *scratch = ap + share.n;
  for_each(share, WF_FUNCTION("[](wf::item it, size_t first, double *x, double *r, double *p) {"
                              "  const size_t i = it.global_id(0), place = first + i;"
                              "  x[i] = 0;"
                              "  r[i] = p[i] = place * place % 1009 / 1009.0;"
                              "}",
                              WF_ARG(share.first), WF_ARG(x), WF_ARG(r), WF_ARG(p)));

  double squared = dot(share, r, r, scratch);
  for (int step = 1; step <= 30; ++step) {
    multiply(share, p, ap);
    const double alpha = squared / dot(share, p, ap, scratch);
    combine(share, alpha, p, 1, x);
    combine(share, -alpha, ap, 1, r);
    const double next = dot(share, r, r, scratch);
    combine(share, 1, r, next / squared, p);
    squared = next;
    if (step % 10 == 0 && share.rank == 0)
      printf("step %d: squared residual %a (%.3g)\n", step, squared, squared);
  }

  check(wf_free(share.queue, x));
  stop(share);
  return EXIT_SUCCESS;
}
