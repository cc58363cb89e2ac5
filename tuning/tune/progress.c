#include "tune/progress.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static struct text minutes_text(double seconds) {
  const long whole = lround(fmax(seconds, 0));
  return text_of("%ld:%02ld", whole / 60, whole % 60);
}

struct text progress_clock(const struct progress *progress) {
  const double spent = now() - progress->started;
  const double allowed = progress->deadline - now();
  const double done = (double)progress->studies_done;
  if (done == 0 && isinf(allowed))
    return text_of("%s spent", minutes_text(spent).chars);
  const double left = done > 0 ? fmin(allowed, spent / done * ((double)progress->studies - done)) : allowed;
  return text_of("%s spent, %s %s left", minutes_text(spent).chars, done > 0 ? "about" : "at most",
                 minutes_text(left).chars);
}

void progress_show(struct progress *progress, const char *doing) {
  const bool on_terminal = isatty(STDERR_FILENO);
  if (now() - progress->last_shown < (on_terminal ? 0.1 : 20))
    return;
  progress->last_shown = now();
  fprintf(stderr, "%s[%zu/%zu] %s; %s%s", on_terminal ? CLEAR_LINE : "", progress->studies_done + 1,
          progress->studies, doing, progress_clock(progress).chars, on_terminal ? "" : "\n");
}

void progress_note(const char *format, ...) {
  if (isatty(STDERR_FILENO))
    fputs(CLEAR_LINE, stderr);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
}
