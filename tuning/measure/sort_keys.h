/* The sorts' input. The usual one repeats, and a sort of many equal keys takes another time. So these keys
 * are spread evenly over their type, and shuffled; the host knows each one from its rank. */
#ifndef WAVEFOLD_COMMAND_SORT_KEYS_H
#define WAVEFOLD_COMMAND_SORT_KEYS_H

#include "measure/items.h"

/* The key of this rank among `count`, in the low bytes. */
uint64_t ranked_key(wf_type type, uint64_t rank, uint64_t count);
void shuffled_keys(wf_type type, uint64_t count, void *keys);

#endif
