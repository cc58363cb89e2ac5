/* Worker processes, seen from the tuner. One that dies or overruns answers with that outcome. */
#ifndef WAVEFOLD_COMMAND_PROCESS_H
#define WAVEFOLD_COMMAND_PROCESS_H

#include "tune/protocol.h"
#include <sys/types.h>

enum { MAX_PROCESSES = 64 };

struct process {
  pid_t id; /* 0: not running */
  int socket;
  bool busy;
  double asked_at, patience;
};

/* Starts the process if need be. */
void process_ask(struct process *process, const struct request *request, double patience);
/* Waits for one of the busy ones, and gives its index; `count` if none is busy. */
size_t process_await(struct process *processes, size_t count, struct reply *reply);
void process_stop(struct process *process);

#endif
