/* A problem's input, and the host's way to any of its outputs.
 *
 * The input repeats after PERIOD items. So a subtree's total depends only on its size and on where in the
 * period it starts, and each is worked out once, when it is first needed. The period's odd factor keeps a
 * tile that is read from the wrong place from going unseen. */
#ifndef WAVEFOLD_COMMAND_REFERENCE_H
#define WAVEFOLD_COMMAND_REFERENCE_H

#include "measure/items.h"
#include "measure/problem.h"

enum { PERIOD = 61 * 1024, TREE_LEVELS = 48 };

struct reference {
  wf_type type, out_type;
  wf_op op;
  const struct map *map;
  uint64_t offset, stride;
  unsigned changes; /* the percentage of items that start a run of equal ones; 0: there are no runs */
  char *pattern;    /* one period of the input array, from its aligned start */
  char *y;          /* and of the second array that a map reads */
  item *totals;     /* by level, and then by start */
  bool *is_known;
};

bool is_kept(unsigned percent, uint64_t index); /* a selection's flag, and where a run starts */

bool reference_serves(const struct reference *reference, const struct problem *problem);
void reference_make(struct reference *reference, const struct problem *problem); /* zeroed, or made before */
void reference_release(struct reference *reference);

void *make_y(wf_type type); /* one period, from `allocate` */

item reference_item(const struct reference *reference, uint64_t index); /* as it is in the array */
item reference_input(const struct reference *reference,
                     uint64_t index); /* mapped, and as the output's type */
/* The operator's identity, combined with `count` items, a stride apart, in the pairwise order. */
item reference_total(const struct reference *reference, uint64_t first, uint64_t count);

#endif
