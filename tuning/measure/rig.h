/* The arrays and the timer on which calls are checked and timed. They are kept from problem to problem. */
#ifndef WAVEFOLD_COMMAND_RIG_H
#define WAVEFOLD_COMMAND_RIG_H

#include "measure/device.h"
#include "measure/reference.h"

enum { GUARD_BYTES = 256 }; /* either side of the output, where a call must not write */

struct digest {
  uint64_t sum, weighted_sum;
};

struct rig {
  const struct device *device;
  struct problem problem;
  struct reference reference;
  struct digest expected;
  wf_timer *timer;
  char *in, *out; /* of `capacity` bytes each */
  size_t capacity;
  size_t cursor;         /* where the next timed call's arrays start */
  struct digest *digest; /* on the device */
};

/* One of the things timed side by side. */
struct rival {
  enum { RIVAL_LIBRARY, RIVAL_COPY, RIVAL_LOOP, RIVAL_OWN_PEER, RIVAL_LINKED_TWIN } kind;
  wf_config config; /* the library's */
};

wf_status rig_open(struct rig *rig, const struct device *device);
void rig_close(struct rig *rig);
wf_status rig_load(struct rig *rig, const struct problem *problem);

/* Bytes from the start of either array to the end of the output's guard. */
size_t extent_of(const struct problem *problem);
char *rig_output(const struct rig *rig);
/* Fills `out` with bytes that no call gives, and then with the input if the call is in place. */
wf_status rig_poison(const struct rig *rig, size_t bytes);
/* Runs on the arrays that begin `start` bytes in. */
wf_status rig_run(const struct rig *rig, const struct rival *rival, size_t start);
/* The vendor's kernel or, on the CPU, a plain loop. `*name` is NULL if neither serves this problem. */
wf_status rig_find_peer(const struct rig *rig, const wf_config *ours, struct rival *peer, const char **name);

#endif
