/* Progress on standard error: one line that is rewritten on a terminal, and a few lines in a log. */
#ifndef WAVEFOLD_COMMAND_PROGRESS_H
#define WAVEFOLD_COMMAND_PROGRESS_H

#include "cli/support.h"

struct progress {
  double started, deadline, last_shown;
  size_t studies, studies_done;
  size_t compiled, timed, resumed, dropped, failed;
};

void progress_show(struct progress *progress, const char *doing);
void progress_note(const char *format, ...) PRINTF_LIKE(1); /* a line that stays */
struct text progress_clock(const struct progress *progress);

#endif
