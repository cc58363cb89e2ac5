/* hipRAND's or cuRAND's host interface, beside which random is timed. */
#ifndef WAVEFOLD_COMMAND_RANDOM_PEER_H
#define WAVEFOLD_COMMAND_RANDOM_PEER_H

#include "measure/device.h"
#include "measure/problem.h"

/* The name is NULL if it is not installed, or has no such stream. */
const char *random_peer_open(const struct device *device, const struct problem *problem);
wf_status random_peer_run(const struct problem *problem, void *out);

#endif
