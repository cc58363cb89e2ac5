/* Row counts into the offsets of a CSR matrix: 32-bit counts, 64-bit offsets, and the total at the end. */
#include "check.h"
#include <inttypes.h>

enum { ROWS = 8 };

int main(void) {
  const int32_t counts[ROWS] = {3, 1, 4, 1, 5, 0, 2, 6};
  int64_t offsets[ROWS + 1];

  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  int32_t *device_counts = device_array(queue, ROWS, sizeof(int32_t));
  int64_t *device_offsets = device_array(queue, ROWS + 1, sizeof(int64_t));

  check(wf_copy(queue, device_counts, counts, sizeof counts));
  check(wf_exclusive_scan(queue, WF_I32, WF_SUM, device_counts, device_offsets, ROWS,
                          WF_OPTIONS(.out_type = WF_I64, .total = device_offsets + ROWS)));
  check(wf_copy(queue, offsets, device_offsets, sizeof offsets));

  printf("counts: ");
  for (int row = 0; row < ROWS; ++row)
    printf(" %" PRId32, counts[row]);
  printf("\noffsets:");
  for (int row = 0; row <= ROWS; ++row)
    printf(" %" PRId64, offsets[row]);
  printf("\n");

  check(wf_free(queue, device_counts));
  check(wf_free(queue, device_offsets));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
