/* A call in a program that `wavefold profile` or `wavefold tune` started. */
#pragma once
#include "primitive.h"

/* Tells the command of a checked call, runs it once under any config that the command asks for, and waits for
 * its time. With no command to reach, the call only runs. */
wf_status wfi_run_watched(struct wfi_call *call);

/* For a call that goes through the spine's steps one at a time, and waits for its results. It takes no trial.
 */
struct wfi_stopwatch {
  double started, compiled_before;
};

struct wfi_stopwatch wfi_start_stopwatch(void);
/* Tells any command of a checked call, and of all its time but the compiler's. */
void wfi_tell_of_waited_call(const struct wfi_call *call, struct wfi_stopwatch stopwatch);
