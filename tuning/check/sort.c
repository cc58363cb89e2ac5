#include "check/sort.h"

#include "measure/items.h"
#include <stdlib.h>

/* Many come twice, so that stability shows. */
static uint32_t key_at(uint64_t index, uint64_t n) { return (uint32_t)scramble(scramble(index) % n); }

/* Each value is where its key came from. Pairs that strictly rise can then only be the stable sort. */
static bool is_sorted(const uint32_t *keys, const uint32_t *values, uint64_t n) {
  for (uint64_t i = 0; i < n; ++i) {
    const bool rises =
        i == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && values[i - 1] < values[i]);
    if (!rises || values[i] >= n || keys[i] != key_at(values[i], n))
      return false;
  }
  return true;
}

static wf_status sort_on_device(wf_queue *queue, uint32_t *pairs, uint32_t *device, uint64_t n) {
  TRY(wf_copy(queue, device, pairs, 2 * n * sizeof *pairs));
  TRY(wf_sort_pairs(queue, WF_U32, WF_U32, WF_ASCENDING, device, device, device + n, device + n, n, NULL));
  return wf_copy(queue, pairs, device, 2 * n * sizeof *pairs);
}

wf_status check_sort(wf_queue *queue, uint64_t n, bool *right) {
  uint32_t *device = NULL;
  TRY(wf_malloc(queue, 2 * n * sizeof *device, (void **)&device));
  uint32_t *pairs = allocate(2 * n, sizeof *pairs);
  for (uint64_t i = 0; i < n; ++i) {
    pairs[i] = key_at(i, n);
    pairs[n + i] = (uint32_t)i;
  }
  const wf_status status = sort_on_device(queue, pairs, device, n);
  *right = is_sorted(pairs, pairs + n, n);
  free(pairs);
  return status == WF_OK ? wf_free(queue, device) : status;
}
