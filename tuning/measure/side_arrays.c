#include "measure/side_arrays.h"

#include "measure/reference.h"
#include <stdlib.h>

enum { ALIGNMENT = 256, LEAST_BYTES = 128 * MIB };

static struct side_array {
  side_maker *make; /* NULL until it is loaded */
  struct problem problem;
  char *copies;
  size_t stride, count, turn;
} primitives_own, maps_own;

static uint64_t *count_word;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

wf_status fill_array(wf_queue *queue, char *array, size_t bytes, const void *pattern, size_t pattern_bytes) {
  if (pattern != array)
    TRY(wf_copy(queue, array, pattern, least(bytes, pattern_bytes)));
  for (size_t done = pattern_bytes; done < bytes; done *= 2)
    TRY(wf_copy(queue, array + done, array, least(done, bytes - done)));
  return WF_OK;
}

static wf_status load(wf_queue *queue, struct side_array *input, struct side_pattern side) {
  TRY(wf_free(queue, input->copies));
  input->copies = NULL;
  input->stride = (side.bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  input->count = (LEAST_BYTES + input->stride - 1) / input->stride;
  TRY(wf_malloc(queue, input->count * input->stride, (void **)&input->copies));
  TRY(fill_array(queue, input->copies, side.bytes, side.pattern, side.pattern_bytes));
  return fill_array(queue, input->copies, input->count * input->stride, input->copies, input->stride);
}

static bool is_loaded(const struct side_array *input, const struct problem *problem, side_maker *make) {
  const struct problem *loaded = &input->problem;
  return make == input->make && problem->n == loaded->n && problem->type == loaded->type &&
         problem->percent == loaded->percent && problem->segment_items == loaded->segment_items &&
         problem->is_ragged == loaded->is_ragged && problem->primitive == loaded->primitive &&
         problem->among == loaded->among && problem->form == loaded->form &&
         problem->variant == loaded->variant;
}

static wf_status next_copy(wf_queue *queue, struct side_array *input, const struct problem *problem,
                           side_maker *make, const void **array) {
  if (!is_loaded(input, problem, make)) {
    const struct side_pattern side = make(problem);
    const wf_status status = load(queue, input, side);
    free(side.pattern);
    input->make = status == WF_OK ? make : NULL;
    input->problem = *problem;
    TRY(status);
  }
  input->turn = (input->turn + 1) % input->count;
  *array = input->copies + input->turn * input->stride;
  return WF_OK;
}

wf_status side_input(wf_queue *queue, const struct problem *problem, side_maker *make, const void **array) {
  return next_copy(queue, &primitives_own, problem, make, array);
}

static struct side_pattern y_pattern(const struct problem *problem) {
  return (struct side_pattern){input_bytes(problem), make_y(problem->type),
                               PERIOD * wf_type_size(problem->type)};
}

wf_status side_y(wf_queue *queue, const struct problem *problem, const void **y) {
  return map_has(problem->map, MAP_READS_Y) ? next_copy(queue, &maps_own, problem, y_pattern, y) : WF_OK;
}

wf_status side_count(wf_queue *queue, uint64_t **count) {
  if (!count_word)
    TRY(wf_malloc(queue, sizeof *count_word, (void **)&count_word));
  *count = count_word;
  return WF_OK;
}

void side_arrays_release(wf_queue *queue) {
  (void)wf_free(queue, primitives_own.copies);
  (void)wf_free(queue, maps_own.copies);
  (void)wf_free(queue, count_word);
  primitives_own = maps_own = (struct side_array){NULL};
  count_word = NULL;
}
