/* The softmax of each row of a matrix, in one kernel: a work-group finds its row's largest item and its sum.
 */
#include "check.h"

enum { ROWS = 40, COLUMNS = 1000, GROUP = 96 };

static const char softmax[] = WF_CODE([](wf::item it, size_t columns, float *matrix) {
  const wf::work_group group(it);
  const size_t first = it.local_id(0), step = it.local_range(0);
  float *row = matrix + it.group_id(0) * columns;
  float largest = -INFINITY, sum = 0;
  for (size_t i = first; i < columns; i += step)
    largest = fmaxf(largest, row[i]);
  largest = group.reduce(largest, [](float a, float b) { return fmaxf(a, b); });
  for (size_t i = first; i < columns; i += step)
    sum += row[i] = expf(row[i] - largest);
  sum = group.reduce(sum, [](float a, float b) { return a + b; });
  for (size_t i = first; i < columns; i += step)
    row[i] /= sum;
});

int main(void) {
  static float host[ROWS][COLUMNS];
  for (int row = 0; row < ROWS; ++row)
    for (int i = 0; i < COLUMNS; ++i)
      host[row][i] = (float)(i * row % 1009); /* whose exponentials would overflow */

  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  const size_t columns = COLUMNS;
  float *matrix = device_array(queue, 1, sizeof host);
  check(wf_copy(queue, matrix, host, sizeof host));
  check(wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {(size_t)ROWS * GROUP}, .local = {GROUP}),
                        WF_FUNCTION(softmax, WF_ARG(columns), WF_ARG(matrix)),
                        WF_OPTIONS(.name = "softmax")));
  check(wf_copy(queue, host, matrix, sizeof host));

  double sum = 0;
  for (int row = 0; row < ROWS; ++row) {
    sum = 0;
    for (int i = 0; i < COLUMNS; ++i)
      sum += host[row][i];
    expect(sum > 0.99999 && sum < 1.00001, "a row's sum");
  }
  printf("each of %d rows sums to %.4f\n", ROWS, sum);

  check(wf_free(queue, matrix));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
