/* The kernel that clears a graph's scratch on AMD, run on any platform. It exits with 77 if there is no
 * device. */
#include "runtime/clear.h"
#include "runtime/queue.h"
#include <stdio.h>
#include <string.h>

enum { MOST_WORDS = (1 << 20) + 300, GUARDS = 2 }; /* more than one for each work-item of the largest grid */

static uint64_t words[MOST_WORDS + GUARDS];

static bool clears_exactly(wf_queue *queue, uint64_t *memory, size_t count) {
  const size_t bytes = (count + GUARDS) * sizeof *words;
  memset(words, 0xff, bytes);
  bool right =
      wf_copy(queue, memory, words, bytes) == WF_OK &&
      wfi_clear_by_kernel(&queue->device, queue->stream, memory + 1, count * sizeof *words) == WF_OK &&
      wf_copy(queue, words, memory, bytes) == WF_OK;
  for (size_t i = 0; right && i < count + GUARDS; ++i)
    right = words[i] == (i == 0 || i > count ? UINT64_MAX : 0);
  if (!right)
    printf("%zu words are cleared wrongly: %s\n", count, wf_last_error());
  return right;
}

int main(void) {
  static const size_t counts[] = {1, 255, 256, 257, MOST_WORDS};
  wf_queue *queue = NULL;
  void *memory = NULL;
  const wf_status opened = wf_queue_create(0, &queue);
  bool passed = opened == WF_OK && wf_malloc(queue, sizeof words, &memory) == WF_OK;
  for (size_t i = 0; passed && i < sizeof counts / sizeof *counts; ++i)
    passed = clears_exactly(queue, memory, counts[i]);
  wf_free(queue, memory);
  wf_queue_destroy(queue);
  return opened == WF_ERROR_NO_DEVICE ? 77 : !passed;
}
