/* What `wavefold bench` needs of random beyond struct primitive. */
#ifndef WAVEFOLD_COMMAND_RANDOM_H
#define WAVEFOLD_COMMAND_RANDOM_H

#include "measure/rig.h"

/* From the options' text; NULL gives the default. */
struct stream parse_stream(const char *engine, const char *distribution, const char *engines);
struct text stream_text(struct stream stream); /* "mrg32k3a uniform from 2^20 engines" */
double set_up_seconds(const struct rig *rig, struct stream stream);

/* hipRAND's or cuRAND's host interface. The name is NULL if it is not installed, or has no such stream. */
const char *random_peer_open(const struct device *device, struct stream stream);
wf_status random_peer_run(const struct problem *problem, void *out);

#endif
