/* A seven-point Laplacian over the inside of a cube: a range with an offset leaves the faces alone. */
#include "check.h"

static const char *const fill = WF_CODE([](wf::item it, double *u, double *laplacian) {
  const double z = it.global_id(0), y = it.global_id(1), x = it.global_id(2);
  u[it.global_linear_id()] = x * x + y * y + z * z;
  laplacian[it.global_linear_id()] = 0;
});

static const char *const stencil = WF_CODE([](wf::item it, size_t side, const double *u, double *laplacian) {
  const size_t plane = side * side;
  const size_t i = it.global_id(0) * plane + it.global_id(1) * side + it.global_id(2);
  laplacian[i] = u[i - 1] + u[i + 1] + u[i - side] + u[i + side] + u[i - plane] + u[i + plane] - 6 * u[i];
});

int main(void) {
  const size_t side = 52;
  const size_t n = side * side * side;
  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  double *u = device_array(queue, n, sizeof *u);
  double *laplacian = device_array(queue, n, sizeof *laplacian);

  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 3, .global = {side, side, side}),
                        WF_FUNCTION(fill, WF_ARG(u), WF_ARG(laplacian)), NULL));
  check(wf_parallel_for(
      queue, WF_RANGE(.dimensions = 3, .global = {side - 2, side - 2, side - 2}, .offset = {1, 1, 1}),
      WF_FUNCTION(stencil, WF_ARG(side), WF_ARG(u), WF_ARG(laplacian)), NULL));

  double sum = 0;
  check(wf_reduce(queue, WF_F64, WF_SUM, laplacian, laplacian, n, NULL));
  check(wf_copy(queue, &sum, laplacian, sizeof sum));
  printf("6 at each of 50^3 inner points makes %.0f\n", sum);

  check(wf_free(queue, u));
  check(wf_free(queue, laplacian));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
