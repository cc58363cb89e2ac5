#include "measure/side_input.h"

enum { ALIGNMENT = 256, LEAST_BYTES = 128 * MIB };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

wf_status fill_array(wf_queue *queue, char *array, size_t bytes, const void *pattern, size_t pattern_bytes) {
  if (pattern != array)
    TRY(wf_copy(queue, array, pattern, least(bytes, pattern_bytes)));
  for (size_t done = pattern_bytes; done < bytes; done *= 2)
    TRY(wf_copy(queue, array + done, array, least(done, bytes - done)));
  return WF_OK;
}

wf_status side_input_load(struct side_input *input, wf_queue *queue, size_t bytes, const void *pattern,
                          size_t pattern_bytes) {
  side_input_release(input);
  const size_t stride = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  const size_t count = (LEAST_BYTES + stride - 1) / stride;
  *input = (struct side_input){queue, .stride = stride, .count = count};
  TRY(wf_malloc(queue, count * stride, (void **)&input->copies));
  TRY(fill_array(queue, input->copies, bytes, pattern, pattern_bytes));
  return fill_array(queue, input->copies, count * stride, input->copies, stride);
}

const void *side_input_next(struct side_input *input) {
  input->turn = (input->turn + 1) % input->count;
  return input->copies + input->turn * input->stride;
}

void side_input_release(struct side_input *input) {
  if (input->copies)
    (void)wf_free(input->queue, input->copies);
  input->copies = NULL;
}
