/* Whether a call gives the right bits, at any size, in a few passes over device memory.
 *
 * A witness runs the problem once: the vendor's kernel where it must give our bits, else a built-in one cut
 * into several launches. The host checks stretches of that output against its own arithmetic. A digest of
 * the whole, and of the guards around it, is then what every other call must give. */
#ifndef WAVEFOLD_COMMAND_CHECK_H
#define WAVEFOLD_COMMAND_CHECK_H

#include "measure/rig.h"

wf_config witness_config(const struct device *device, const struct problem *problem);

/* After rig_load. `*right` is false if the witness differs from the host, and then nothing can be checked. */
wf_status check_witness(struct rig *rig, bool *right);
wf_status check_rival(struct rig *rig, const struct rival *rival, bool *right);

#endif
