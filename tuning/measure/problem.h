/* A call to be checked and timed: everything about it but its config and its arrays. */
#ifndef WAVEFOLD_COMMAND_PROBLEM_H
#define WAVEFOLD_COMMAND_PROBLEM_H

#include "measure/structs.h"

/* Random's values. Zeros are the defaults: uniform ones from one Philox engine. */
struct stream {
  wf_engine_kind engine;
  wf_distribution_kind distribution;
  uint64_t engines; /* it divides n */
  double mean;      /* of Poisson values */
};

struct problem {
  wf_primitive primitive;
  wf_type type, out_type;
  wf_op op;
  uint64_t n;
  uint64_t offset; /* items between an aligned address and each array */
  bool variant;    /* the primitive's second form: exclusive, right or partition */
  bool in_place, is_drawn;
  struct stream stream;
  unsigned percent;       /* of the items that a selection keeps; 0: half */
  uint64_t segment_items; /* 0: a mix of lengths */
  uint64_t width;         /* of a row; 0: the default */
  uint64_t among;         /* the sorted items of a search; 0: the default */
  unsigned form;          /* which of its own cases, for a primitive that has more than two */
  bool unique, as_rows;
  bool is_ragged; /* segment_items is only the mean length */
  const struct map *map;
};

struct problem_list {
  struct problem *problems; /* its owner frees them */
  size_t count;
};

/* A `type` stands for `out_type` too, and no `op` for the struct's or the primitive's. A map sets all three.
 */
struct problem completed_problem(struct problem problem);
void add_problem(struct problem_list *list, struct problem problem);
wf_type wider_type(const struct problem *problem);
bool has_user_code(const struct problem *problem);

uint64_t whole_multiple(uint64_t n, uint64_t of); /* n rounded down, but not to 0 */

struct outputs {
  uint64_t count;       /* side by side from the start of `out` */
  uint64_t room;        /* the items that `out` must have */
  uint64_t other_bytes; /* read or written besides the input and those outputs */
};

unsigned kept_percent(const struct problem *problem);
struct outputs outputs_of(const struct problem *problem);
uint64_t input_bytes(const struct problem *problem);
uint64_t bytes_read_and_written(const struct problem *problem);
/* Whether the bits depend on the order of combination, so that no other library need give ours. */
bool depends_on_order(const struct problem *problem);

/* `config` may be NULL. */
wf_status problem_call(wf_queue *queue, const struct problem *problem, const wf_config *config,
                       bool prepare_only, const void *in, void *out);
/* Compiles and loads the kernel, and says what the call would use. */
wf_status problem_prepare(wf_queue *queue, const struct problem *problem, const wf_config *config,
                          wf_call_report *report);

#endif
