/* A problem's input, and the host's way to any of its outputs.
 *
 * The input repeats after PERIOD items. So each level of the pairwise tree repeats too, and the whole tree
 * over billions of items takes about 2 PERIOD operations. The period's odd factor keeps a tile that is read
 * from the wrong place from going unseen. */
#ifndef WAVEFOLD_COMMAND_REFERENCE_H
#define WAVEFOLD_COMMAND_REFERENCE_H

#include "measure/items.h"
#include "measure/problem.h"

enum { PERIOD = 61 * 1024, TREE_LEVELS = 48 };

struct reference {
  wf_type type, out_type;
  wf_op op;
  uint64_t offset;
  char *pattern; /* one period of the input array, from its aligned start */
  struct {
    item *totals; /* of runs of 2^level items */
    size_t period;
  } levels[TREE_LEVELS];
};

bool reference_serves(const struct reference *reference, const struct problem *problem);
void reference_make(struct reference *reference, const struct problem *problem); /* zeroed, or made before */
void reference_release(struct reference *reference);

item reference_input(const struct reference *reference, uint64_t index); /* as the output's type */
/* The operator's identity, combined with the first `count` items in the pairwise order. */
item reference_prefix(const struct reference *reference, uint64_t count);

#endif
