/* For profiler.c: a call with a name, one that is refused after its range has begun, and one with no name. */
#include "../../examples/check.h"

int main(void) {
  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  int *x = device_array(queue, 1, sizeof *x);
  check(wf_reduce(queue, WF_I32, WF_SUM, NULL, x, 0, WF_OPTIONS(.name = "total")));
  expect(wf_reduce(queue, WF_I32, WF_SUM, NULL, x, 0,
                   WF_OPTIONS(.name = "refused", .config = WF_CONFIG(.block_size = 3000))) != WF_OK,
         "a bad config");
  check(wf_reduce(queue, WF_I32, WF_SUM, NULL, x, 0, NULL));
  check(wf_free(queue, x));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
