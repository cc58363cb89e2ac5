/* Work that is done in a process for each piece. hipRTC compiles one kernel at a time in a process, and a
 * kernel's types and headers must not meet another's of the same name. */
#ifndef WAVEFOLD_JOBS_H
#define WAVEFOLD_JOBS_H

#include <stdbool.h>
#include <wavefold/wavefold.h>

typedef wf_status (*job_work)(void *list, size_t index);

/* From now on, a signal that would end this command ends it through `exit`, once its jobs have stopped. */
void catch_stop_signals(void);
/* Does `work` for each index, on all cores. The first failure is printed, and gives false. It forks, so the
 * caller must have opened no device. */
bool run_jobs(job_work work, void *list, size_t count);

#endif
