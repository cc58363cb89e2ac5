/* An input besides the items, such as flags. Calls take turns among copies of it, so that none finds it in
 * a cache. */
#ifndef WAVEFOLD_COMMAND_SIDE_INPUT_H
#define WAVEFOLD_COMMAND_SIDE_INPUT_H

#include "cli/support.h"

struct side_input {
  wf_queue *queue;
  char *copies; /* NULL until it is loaded */
  size_t stride, count, turn;
};

/* It has `bytes`, which repeat `pattern`. */
wf_status side_input_load(struct side_input *input, wf_queue *queue, size_t bytes, const void *pattern,
                          size_t pattern_bytes);
const void *side_input_next(struct side_input *input);
void side_input_release(struct side_input *input);

/* Doubles what is there, so that gigabytes never cross from the host. `pattern` may start `array`. */
wf_status fill_array(wf_queue *queue, char *array, size_t bytes, const void *pattern, size_t pattern_bytes);

#endif
