/* What the tuner and its workers say to each other: one packet each way, between copies of one program. */
#ifndef WAVEFOLD_COMMAND_PROTOCOL_H
#define WAVEFOLD_COMMAND_PROTOCOL_H

#include "measure/timing.h"
#include "tune/study.h"

enum { MAX_CONFIGS = MAX_RIVALS - 2 }; /* a copy and the peer may join them */

struct request {
  enum {
    PREPARE, /* compile and load configs[0] */
    LOAD,    /* fill the arrays for the problem, and find its right answer */
    CHECK,   /* on the problem loaded: check each config */
    TIME     /* as CHECK, and then time them side by side */
  } task;
  int device;
  struct problem problem;
  wf_config configs[MAX_CONFIGS];
  size_t count;
  unsigned samples;
  bool with_peers;
};

struct reply {
  enum outcome outcome;
  struct text message;
  bool lacks_memory;     /* so the failure says nothing about the config */
  wf_call_report report; /* of a timed config, but for its table */
  struct text peer_name;
  struct timing timings[MAX_CONFIGS], copy, peer; /* zero where there is none */
};

#endif
