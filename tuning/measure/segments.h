/* How a problem's items are cut into segments or runs: `segment_items` each, or ragged, from 1 to twice
 * that, or else a mix of lengths, of
 * which a share 1/x are x or longer. None is empty. */
#ifndef WAVEFOLD_COMMAND_SEGMENTS_H
#define WAVEFOLD_COMMAND_SEGMENTS_H

#include "measure/reference.h"

enum { MIX_ITEMS = 1 << 20 }; /* after which the mix repeats */

uint64_t segment_count(const struct problem *problem);
uint64_t segment_start(const struct problem *problem, uint64_t segment); /* n, past the last */
uint64_t segment_holding(const struct problem *problem, uint64_t index);
item segment_total(const struct reference *reference, const struct problem *problem, uint64_t segment);
item segment_prefix(const struct reference *reference, const struct problem *problem, uint64_t index);

#endif
