/* One scan that is built in, and one that is compiled at run time. */
#include <stdio.h>
#include <wavefold/wavefold.h>

int main(void) {
  int32_t x[4] = {3, 1, 4, 1};
  wf_queue *queue = NULL;
  void *d = NULL;
  const int failed =
      wf_queue_create(0, &queue) || wf_malloc(queue, sizeof x, &d) || wf_copy(queue, d, x, sizeof x) ||
      wf_inclusive_scan(queue, WF_I32, WF_SUM, d, d, 4, NULL) ||
      wf_inclusive_scan(queue, WF_I32, WF_SUM, d, d, 4,
                        WF_OPTIONS(.map = WF_LAMBDA("[](int x, uint64_t) { return 10 * x; }"))) ||
      wf_copy(queue, x, d, sizeof x) || wf_free(queue, d);
  if (failed)
    puts(wf_last_error());
  else
    printf("%d %d %d %d\n", x[0], x[1], x[2], x[3]);
  wf_queue_destroy(queue);
  return failed;
}
