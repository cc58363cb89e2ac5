#include "report/gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static FILE *temporary_file(void) {
  FILE *file = tmpfile();
  if (!file)
    die("cannot make a temporary file: %s", strerror(errno));
  return file;
}

FILE *gnuplot_begin(enum image_format format, int width, int height) {
  FILE *script = temporary_file();
  fprintf(script, "set terminal %s size %d,%d font 'sans-serif,%d' noenhanced background 'white'\n",
          format == SVG ? "svg" : "pngcairo", width, height, format == SVG ? 13 : 10);
  return script;
}

static void run(FILE *script, FILE *image) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(image), STDOUT_FILENO);
  pid_t child = 0;
  const int refused = posix_spawnp(&child, "gnuplot", &actions, NULL,
                                   (char *const[]){"gnuplot", "--default-settings", NULL}, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (refused)
    die("cannot start gnuplot, which draws the plots: %s; on Debian, install gnuplot-nox", strerror(refused));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0)
    die("gnuplot failed to draw a plot");
}

void gnuplot_finish(FILE *script, FILE *image) {
  if (fflush(script) != 0)
    die("cannot write a temporary file: %s", strerror(errno));
  rewind(script);
  FILE *drawn = temporary_file();
  run(script, drawn);
  rewind(drawn);
  char piece[4096];
  for (size_t got = 0; (got = fread(piece, 1, sizeof piece, drawn)) > 0;)
    fwrite(piece, 1, got, image);
  fclose(drawn);
  fclose(script);
}

struct text gnuplot_string(const char *text) {
  struct text safe = text_of("%.120s", text);
  for (char *at = safe.chars; *at; ++at)
    if (!isalnum((unsigned char)*at) && !strchr(" _-+.,:/()^", *at))
      *at = ' ';
  return text_of("'%s'", safe.chars);
}
