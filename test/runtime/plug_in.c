/* A plug-in that is linked with the static library, for plug_in_host.c. */
#include <wavefold/wavefold.h>

enum { ITEMS = 1 << 20 };

/* Enough items for several threads. Returns an exit status. */
__attribute__((visibility("default"))) int sum_ones(void) {
  static int32_t ones[ITEMS];
  for (int i = 0; i < ITEMS; ++i)
    ones[i] = 1;
  wf_queue *queue = NULL;
  if (wf_queue_create(0, &queue) != WF_OK)
    return 1;
  int32_t sum = 0;
  const wf_status status = wf_reduce(queue, WF_I32, WF_SUM, ones, &sum, ITEMS, NULL);
  wf_queue_destroy(queue);
  return status == WF_OK && sum == ITEMS ? 0 : 1;
}
