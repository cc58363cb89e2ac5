/* y = a x + y, with the arrays filled, updated and summed on the device. */
#include "check.h"

int main(void) {
  const size_t n = 1000000;
  const float a = 2;
  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  float *x = device_array(queue, n, sizeof *x);
  float *y = device_array(queue, n, sizeof *y);
  double *sum = device_array(queue, 1, sizeof *sum);

  const wf_range *range = WF_RANGE(.dimensions = 1, .global = {n});
  check(wf_parallel_for(queue, range,
                        WF_FUNCTION(WF_CODE([](wf::item it, float *x, float *y) {
                                      x[it.global_id(0)] = it.global_id(0);
                                      y[it.global_id(0)] = 1;
                                    }),
                                    WF_ARG(x), WF_ARG(y)),
                        NULL));
  check(wf_parallel_for(queue, range,
                        WF_FUNCTION(WF_CODE([](wf::item it, float a, const float *x, float *y) {
                                      const size_t i = it.global_id(0);
                                      y[i] = a * x[i] + y[i];
                                    }),
                                    WF_ARG(a), WF_ARG(x), WF_ARG(y)),
                        NULL));

  double result = 0;
  check(wf_reduce(queue, WF_F32, WF_SUM, y, sum, n, WF_OPTIONS(.out_type = WF_F64)));
  check(wf_copy(queue, &result, sum, sizeof result));
  printf("the first %zu odd numbers sum to %.0f\n", n, result);

  check(wf_free(queue, x));
  check(wf_free(queue, y));
  check(wf_free(queue, sum));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
