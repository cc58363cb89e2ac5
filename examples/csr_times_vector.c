/* y = A x for a CSR matrix, with a logical group of 4 work-items for each row. */
#include "csr_times_vector.h"
#include "check.h"
#include "shared_headers.h"

static const char source[] = "#include <csr_times_vector.h>" WF_CODE(void multiply(wf::item it, problem *p) {
  const wf::logical_group group(it, GROUP);
  const int row = it.global_id(0) / GROUP;
  if (row >= ROWS)
    return;
  double sum = 0;
  for (int k = p->offsets[row] + group.get_local_linear_id(); k < p->offsets[row + 1]; k += GROUP)
    sum += p->values[k] * p->x[p->columns[k]];
  sum = group.reduce(sum, [](double a, double b) { return a + b; });
  if (group.get_local_linear_id() == 0)
    p->y[row] = sum;
});

int main(void) {
  /* A lower triangle of ones, times 1, 2, 3... */
  struct problem host = {0};
  for (int row = 0, k = 0; row < ROWS; host.offsets[++row] = k) {
    host.x[row] = row + 1;
    for (int column = 0; column <= row; ++column, ++k) {
      host.columns[k] = column;
      host.values[k] = 1;
    }
  }

  wf_queue *queue = NULL;
  wf_kernel *multiply = NULL;
  check(shared_headers_add());
  check(wf_queue_create(0, &queue));
  check(wf_kernel_compile(queue, "multiply", source, NULL, &multiply));
  struct problem *device = device_array(queue, 1, sizeof host);
  check(wf_copy(queue, device, &host, sizeof host));

  const wf_arg arg = WF_ARG(device);
  const size_t blocks = (ROWS * GROUP + BLOCK - 1) / BLOCK;
  check(wf_parallel_for_kernel(queue, WF_RANGE(.dimensions = 1, .global = {blocks * BLOCK}, .local = {BLOCK}),
                               multiply, &arg, 1, NULL));

  check(wf_copy(queue, host.y, device->y, sizeof host.y));
  printf("y:");
  for (int row = 0; row < ROWS; ++row)
    printf(" %g", host.y[row]);
  printf("\n");

  wf_kernel_destroy(multiply);
  check(wf_free(queue, device));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
