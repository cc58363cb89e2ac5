/* y = A x for a CSR matrix, with a logical group of 4 work-items for each row. */
#include "check.h"

enum { ROWS = 10, ENTRIES = ROWS * (ROWS + 1) / 2, GROUP = 4, BLOCK = 64 };

static const char *const source =
    "__device__ void multiply(wf::item it, int rows, const int *offsets, const int *columns,\n"
    "                         const double *values, const double *x, double *y) {\n"
    "  const wf::logical_group group(it, GROUP);\n"
    "  const int row = it.global_id(0) / GROUP;\n"
    "  if (row >= rows) return;\n"
    "  double sum = 0;\n"
    "  for (int k = offsets[row] + group.get_local_linear_id(); k < offsets[row + 1]; k += GROUP)\n"
    "    sum += values[k] * x[columns[k]];\n"
    "  sum = group.reduce(sum, [](double a, double b) { return a + b; });\n"
    "  if (group.get_local_linear_id() == 0) y[row] = sum;\n"
    "}\n";

struct problem {
  int offsets[ROWS + 1], columns[ENTRIES];
  double values[ENTRIES], x[ROWS], y[ROWS];
};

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
  char flags[32];
  snprintf(flags, sizeof flags, "-DGROUP=%d", GROUP);
  check(wf_queue_create(0, &queue));
  check(wf_kernel_compile(queue, "multiply", source, flags, &multiply));
  struct problem *device = device_array(queue, 1, sizeof host);
  check(wf_copy(queue, device, &host, sizeof host));

  const int rows = ROWS;
  const int *offsets = device->offsets;
  const int *columns = device->columns;
  const double *values = device->values;
  const double *x = device->x;
  double *y = device->y;
  const wf_arg args[] = {WF_ARG(rows),   WF_ARG(offsets), WF_ARG(columns),
                         WF_ARG(values), WF_ARG(x),       WF_ARG(y)};
  const size_t blocks = (ROWS * GROUP + BLOCK - 1) / BLOCK;
  check(wf_parallel_for_kernel(queue, WF_RANGE(.dimensions = 1, .global = {blocks * BLOCK}, .local = {BLOCK}),
                               multiply, args, sizeof args / sizeof *args, NULL));

  check(wf_copy(queue, host.y, y, sizeof host.y));
  printf("y:");
  for (int row = 0; row < ROWS; ++row)
    printf(" %g", host.y[row]);
  printf("\n");

  wf_kernel_destroy(multiply);
  check(wf_free(queue, device));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
