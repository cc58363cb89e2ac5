/* A problem's twin among those of twins.h. */
#ifndef WAVEFOLD_COMMAND_LINKED_TWIN_H
#define WAVEFOLD_COMMAND_LINKED_TWIN_H

#include "measure/problem.h"

/* Finds it and its scratch, for the runs that follow. */
wf_status linked_twin_open(wf_queue *queue, const struct problem *problem, bool *serves);
wf_status linked_twin_run(wf_queue *queue, const struct problem *problem, const void *in, void *out);
void linked_twin_release(wf_queue *queue);

#endif
