#include "report/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

FILE *gnuplot_begin(enum image_format format, int width, int height) {
  FILE *script = tmpfile();
  if (!script)
    die("cannot make a temporary file: %s", strerror(errno));
  fprintf(script, "set terminal %s size %d,%d font 'sans-serif,%d' noenhanced background 'white'\n",
          format == SVG ? "svg" : "pngcairo", width, height, format == SVG ? 13 : 10);
  return script;
}

static pid_t start(FILE *script, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  pid_t child = 0;
  const int refused = posix_spawnp(&child, "gnuplot", &actions, NULL,
                                   (char *const[]){"gnuplot", "--default-settings", NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (refused)
    die("cannot start gnuplot, which draws the plots: %s; on Debian, install gnuplot-nox", strerror(refused));
  return child;
}

/* Through a pipe, since gnuplot reports success after it has filled a disk with half a plot. */
void gnuplot_finish(FILE *script, FILE *image) {
  if (fflush(script) != 0 || ferror(script))
    die("cannot write a temporary file: %s", strerror(errno));
  rewind(script);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    die("cannot start gnuplot: %s", strerror(errno));
  const pid_t child = start(script, ends[1]);
  close(ends[1]);
  char piece[4096];
  for (ssize_t got = 0; (got = read(ends[0], piece, sizeof piece)) > 0;)
    fwrite(piece, 1, (size_t)got, image);
  close(ends[0]);
  fclose(script);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0)
    die("gnuplot failed to draw a plot");
}

struct text gnuplot_string(const char *text) {
  struct text safe = text_of("%.120s", text);
  for (char *at = safe.chars; *at; ++at)
    if (!isalnum((unsigned char)*at) && !strchr(" _-+.,:/()^", *at))
      *at = ' ';
  return text_of("'%s'", safe.chars);
}
