/* Sort has no configs, so it is checked apart from the tunable primitives. */
#ifndef WAVEFOLD_COMMAND_CHECK_SORT_H
#define WAVEFOLD_COMMAND_CHECK_SORT_H

#include "cli/support.h"

wf_status check_sort(wf_queue *queue, uint64_t n, bool *right);

#endif
