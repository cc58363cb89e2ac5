/* Conjugate gradients for a tridiagonal system. Each dot product is one fused pass, in the pairwise order,
 * so the residuals have the same bits on every CPU and GPU. */
#include "check.h"

static const size_t n = 100003;

static double dot(wf_queue *queue, const double *x, const double *y, double *scratch) {
  const wf_function *times_y =
      WF_FUNCTION("[](double x, uint64_t i, const double *y) { return x * y[i]; }", WF_ARG(y));
  double result = 0;
  check(wf_reduce(queue, WF_F64, WF_SUM, x, scratch, n, WF_OPTIONS(.map = times_y)));
  check(wf_copy(queue, &result, scratch, sizeof result));
  return result;
}

static void for_each(wf_queue *queue, const wf_function *functor) {
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {n}), functor, NULL));
}

/* y = a x + b y */
static void combine(wf_queue *queue, double a, const double *x, double b, double *y) {
  for_each(queue, WF_FUNCTION("[](wf::item it, double a, const double *x, double b, double *y) {"
                              "  const size_t i = it.global_id(0);"
                              "  y[i] = a * x[i] + b * y[i];"
                              "}",
                              WF_ARG(a), WF_ARG(x), WF_ARG(b), WF_ARG(y)));
}

static void multiply(wf_queue *queue, const double *x, double *y) {
  for_each(queue, WF_FUNCTION("[](wf::item it, const double *x, double *y) {"
                              "  const size_t i = it.global_id(0), last = it.global_range(0) - 1;"
                              "  y[i] = 2.5 * x[i] - (i > 0 ? x[i - 1] : 0) - (i < last ? x[i + 1] : 0);"
                              "}",
                              WF_ARG(x), WF_ARG(y)));
}

int main(void) {
  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  double *x = device_array(queue, 4 * n + 1, sizeof *x);
  double *r = x + n;
  double *p = r + n;
  double *ap = p + n;
  double *scratch = ap + n;
  for_each(queue, WF_FUNCTION("[](wf::item it, double *x, double *r, double *p) {"
                              "  const size_t i = it.global_id(0);"
                              "  x[i] = 0;"
                              "  r[i] = p[i] = i * i % 1009 / 1009.0;"
                              "}",
                              WF_ARG(x), WF_ARG(r), WF_ARG(p)));

  double squared = dot(queue, r, r, scratch);
  for (int step = 1; step <= 30; ++step) {
    multiply(queue, p, ap);
    const double alpha = squared / dot(queue, p, ap, scratch);
    combine(queue, alpha, p, 1, x);
    combine(queue, -alpha, ap, 1, r);
    const double next = dot(queue, r, r, scratch);
    combine(queue, 1, r, next / squared, p);
    squared = next;
    if (step % 10 == 0)
      printf("step %d: squared residual %a (%.3g)\n", step, squared, squared);
  }

  check(wf_free(queue, x));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
