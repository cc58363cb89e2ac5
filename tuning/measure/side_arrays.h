/* A call's device arrays besides `in` and `out`. They are kept from call to call. */
#ifndef WAVEFOLD_COMMAND_SIDE_ARRAYS_H
#define WAVEFOLD_COMMAND_SIDE_ARRAYS_H

#include "measure/problem.h"

/* An array of `bytes`, in which a pattern repeats. */
struct side_pattern {
  uint64_t bytes;
  void *pattern; /* from `allocate`; side_input frees it */
  size_t pattern_bytes;
};
typedef struct side_pattern side_maker(const struct problem *problem);

/* An input such as flags or keys, made again only when the problem changes. Calls take turns among copies of
 * it, so that none finds it in a cache. */
wf_status side_input(wf_queue *queue, const struct problem *problem, side_maker *make, const void **array);
/* The second array, if the problem's map reads one. */
wf_status side_y(wf_queue *queue, const struct problem *problem, const void **y);

/* Where a call writes the number of its outputs. */
wf_status side_count(wf_queue *queue, uint64_t **count);
void side_arrays_release(wf_queue *queue);

/* Doubles what is there, so that gigabytes never cross from the host. `pattern` may start `array`. */
wf_status fill_array(wf_queue *queue, char *array, size_t bytes, const void *pattern, size_t pattern_bytes);

#endif
