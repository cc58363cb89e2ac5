/* The recurrence x[i] = m[i] x[i - 1] + c[i], all at once: its steps are affine maps, and composing them is
 * associative. The steps are computed from their index, so there is no input array. */
#include "recurrence.h"
#include "check.h"
#include "shared_headers.h"

int main(void) {
  enum { N = 12 };
  const struct affine identity = {1, 0};
  wf_type affine = 0;
  wf_op compose = 0;
  check(shared_headers_add());
  check(wf_type_create("affine", "#include <recurrence.h>", sizeof(struct affine), &affine));
  check(wf_op_create(affine, WF_CODE([](affine a, affine b) { return composed_of(a, b); }), &identity,
                     &compose));

  wf_queue *queue = NULL;
  check(wf_queue_create(0, &queue));
  struct affine *composed = device_array(queue, N, sizeof *composed);

  /* Derangements: d[n] = n d[n - 1] + (-1)^n, from d[0] = 1. */
  const wf_function *step = WF_LAMBDA(WF_CODE([](affine, uint64_t i) {
    return affine{i + 1.0, i % 2 ? 1.0 : -1.0};
  }));
  const struct affine start = {0, 1};
  check(
      wf_inclusive_scan(queue, affine, compose, NULL, composed, N, WF_OPTIONS(.map = step, .init = &start)));

  struct affine result[N];
  check(wf_copy(queue, result, composed, sizeof result));
  const struct affine last_step = {N, N % 2 ? -1 : 1};
  expect(composed_of(result[N - 2], last_step).c == result[N - 1].c, "the last step");
  printf("derangements:");
  for (int i = 0; i < N; ++i)
    printf(" %.0f", result[i].c);
  printf("\n");

  check(wf_free(queue, composed));
  wf_queue_destroy(queue);
  return EXIT_SUCCESS;
}
