/* Work that is done in a process for each piece. hipRTC compiles one kernel at a time in a process, and a
 * kernel's types and headers must not meet another's of the same name. */
#ifndef WAVEFOLD_COMMAND_JOBS_H
#define WAVEFOLD_COMMAND_JOBS_H

#include "cli/support.h"

/* From now on, a signal that would end this command ends it through `exit`, once its jobs have stopped. */
void catch_stop_signals(void);
/* Does `work` for each of the words, on all cores. The first failure is printed, and gives false. */
bool run_jobs(wf_status (*work)(const char *word), char *const *words, size_t count);

#endif
