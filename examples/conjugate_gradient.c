/* Conjugate gradients for a tridiagonal system, preconditioned by its diagonal. The scalars stay on the
 * device, so one process waits only to test for convergence. Dot products are added in the pairwise order, so
 * the residual has the same bits on every CPU and GPU, and on any number of MPI ranks. */
#include "ranks.h"

enum { UNKNOWNS = 100003, MOST_STEPS = 100 };
static const double tolerance = 1e-16; /* of the squared residual */

struct solver {
  struct share share;
  double *diagonal, *x, *r, *p, *ap;
  double *alpha, *beta, *rz, *rr; /* one value each */
};

static void for_each(const struct solver *s, const wf_function *functor) {
  check(wf_parallel_for(s->share.queue, WF_RANGE(.dimensions = 1, .global = {s->share.n}), functor, NULL));
}

/* Two dot products in one pass, as two columns: r.z, where z = r / diagonal, and r.r. Then the next p. */
static void choose_direction(const struct solver *s) {
  reduce(
      s->share, NULL, NULL,
      WF_OPTIONS(.name = "residual", .width = 2,
                 .map = WF_FUNCTION(WF_CODE([](double, uint64_t i, const double *r, const double *diagonal) {
                                      return r[i / 2] * (i % 2 ? r[i / 2] : r[i / 2] / diagonal[i / 2]);
                                    }),
                                    WF_ARG(s->r), WF_ARG(s->diagonal)),
                 .store =
                     WF_FUNCTION(WF_CODE([](double dot, uint64_t i, double *beta, double *rz, double *rr) {
                                   if (i == 0)
                                     *beta = *rz > 0 ? dot / *rz : 0;
                                   *(i == 0 ? rz : rr) = dot;
                                 }),
                                 WF_ARG(s->beta), WF_ARG(s->rz), WF_ARG(s->rr))));
  for_each(s, WF_FUNCTION(WF_CODE([](wf::item it, const double *beta, const double *r, const double *diagonal,
                                     double *p) {
                            const size_t i = it.global_id(0);
                            p[i] = r[i] / diagonal[i] + *beta * p[i];
                          }),
                          WF_ARG(s->beta), WF_ARG(s->r), WF_ARG(s->diagonal), WF_ARG(s->p)));
}

static void advance(const struct solver *s) {
  fetch_neighbours(s->share, s->p);
  for_each(s, WF_FUNCTION(WF_CODE([](wf::item it, const double *diagonal, const double *p, double *ap) {
                            const int64_t i = it.global_id(0);
                            ap[i] = diagonal[i] * p[i] - p[i - 1] - p[i + 1];
                          }),
                          WF_ARG(s->diagonal), WF_ARG(s->p), WF_ARG(s->ap)));
  reduce(
      s->share, s->p, NULL,
      WF_OPTIONS(.map = WF_FUNCTION(WF_CODE([](double p, uint64_t i, const double *ap) { return p * ap[i]; }),
                                    WF_ARG(s->ap)),
                 .store = WF_FUNCTION(WF_CODE([](double dot, uint64_t, const double *rz, double *alpha) {
                                        *alpha = *rz / dot;
                                      }),
                                      WF_ARG(s->rz), WF_ARG(s->alpha))));
  for_each(s, WF_FUNCTION(WF_CODE([](wf::item it, const double *alpha, const double *p, const double *ap,
                                     double *x, double *r) {
                            const size_t i = it.global_id(0);
                            x[i] += *alpha * p[i];
                            r[i] -= *alpha * ap[i];
                          }),
                          WF_ARG(s->alpha), WF_ARG(s->p), WF_ARG(s->ap), WF_ARG(s->x), WF_ARG(s->r)));
}

/* The same system by elimination. */
static void solve_on_host(const double *diagonal, const double *b, double *x) {
  static double pivot[UNKNOWNS];
  for (int i = 0; i < UNKNOWNS; ++i) {
    pivot[i] = diagonal[i] - (i > 0 ? 1 / pivot[i - 1] : 0);
    x[i] = (b[i] + (i > 0 ? x[i - 1] : 0)) / pivot[i];
  }
  for (int i = UNKNOWNS - 2; i >= 0; --i)
    x[i] += x[i + 1] / pivot[i];
}

int main(void) {
  static double diagonal[UNKNOWNS], b[UNKNOWNS], right[UNKNOWNS], found[UNKNOWNS];
  for (size_t i = 0; i < UNKNOWNS; ++i) {
    diagonal[i] = 2.25 + (double)(i % 7) / 4;
    b[i] = (double)(i * i % 1009) / 1009;
  }

  const struct share share = start(UNKNOWNS);
  const size_t n = share.n;
  const double zero = 0;
  double *all = device_array(share.queue, 5 * n + 6, sizeof *all);
  double *scalars = all + 5 * n + 2; /* after p, which has a neighbour on either side */
  const struct solver s = {share,
                           .diagonal = all,
                           .x = all + n,
                           .r = all + 2 * n,
                           .ap = all + 3 * n,
                           .p = all + 4 * n + 1,
                           .alpha = scalars,
                           .beta = scalars + 1,
                           .rz = scalars + 2,
                           .rr = scalars + 3};
  check(wf_fill(share.queue, WF_F64, &zero, all, 5 * n + 6, NULL));
  check(wf_copy(share.queue, s.diagonal, diagonal + share.first, n * sizeof *all));
  check(wf_copy(share.queue, s.r, b + share.first, n * sizeof *all));

  int steps = 0;
  double squared = 1;
  for (choose_direction(&s); squared > tolerance && steps < MOST_STEPS; ++steps) {
    advance(&s);
    choose_direction(&s);
    check(wf_copy(share.queue, &squared, s.rr, sizeof squared));
  }

  check(wf_copy(share.queue, found, s.x, n * sizeof *all));
  solve_on_host(diagonal, b, right);
  for (size_t i = 0; i < n; ++i) {
    const double error = found[i] - right[share.first + i];
    expect(error * error < 1e-14, "the solution");
  }
  check(wf_free(share.queue, all));
  stop(share);
  if (share.rank == 0)
    printf("step %d: squared residual %a (%.3g)\n", steps, squared, squared);
  return EXIT_SUCCESS;
}
