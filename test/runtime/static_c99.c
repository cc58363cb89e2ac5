/* The headers are strict C99, and the static library links from C and runs. */
#include <stdio.h>
#include <wavefold/tuning.h>

enum { SKIPPED = 77 };

int main(void) {
  int32_t values[] = {3, 1, 4, 1, 5};
  const int32_t init = 100;
  wf_queue *queue = NULL;
  void *memory = NULL;
  if (wf_queue_create(0, &queue) == WF_ERROR_NO_DEVICE) {
    puts(wf_last_error());
    return SKIPPED;
  }
  const int failed = wf_malloc(queue, sizeof values, &memory) ||
                     wf_copy(queue, memory, values, sizeof values) ||
                     wf_inclusive_scan(queue, WF_I32, WF_SUM, memory, memory, 5,
                                       WF_OPTIONS(.init = &init, .config = WF_CONFIG(.size_limit = 1))) ||
                     wf_copy(queue, values, memory, sizeof values) || wf_free(queue, memory);
  wf_queue_destroy(queue);
  if (failed)
    puts(wf_last_error());
  return failed || values[4] != 114;
}
