/* `wavefold bundle`: the kernels that a program needs, compiled into one file. */
#include "../../src/jobs/jobs.h"
#include "cli/options.h"
#include "cli/program.h"
#include "commands.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TARGETS = 64, MAX_TARGET_BYTES = 63 };

static const char help[] =
    "Usage: wavefold bundle -o FILE [--arch A,B] -- PROGRAM [ARGUMENT...]\n"
    "       wavefold bundle -o FILE\n\n"
    "Runs the program, and adds to FILE the kernels that its calls need at any size. With\n"
    "WAVEFOLD_BUNDLES=FILE the program then needs no compiler and no cache. With no program, it compiles "
    "the\n"
    "kernels that FILE has recorded again, as a new release of Wavefold needs.\n\n"
    "  -o, --out FILE  the bundle to make, or to add to\n"
    "  --arch A,B      gfx942, gfx90a:xnack+, sm_90...; no such GPU is needed. Default: those that FILE "
    "has,\n"
    "                  or else the devices that the program uses\n\n"
    "Example:\n"
    "  wavefold bundle -o app.bundle --arch gfx90a,gfx942 -- mpirun -n 2 ./app input.txt\n";

static wf_status check_target(void *names, size_t index) {
  return wf_bundle_check_target_(((char **)names)[index]);
}

/* Returns them one a line, once the compiler has shown that it knows each. */
static char *check_targets(const char *given) {
  char *list = NULL;
  append_text(&list, given);
  for (char *letter = list; *letter; ++letter)
    *letter = (char)tolower((unsigned char)*letter);
  struct text names[MAX_TARGETS];
  char *targets[MAX_TARGETS];
  size_t count = 0;
  char *lines = NULL;
  char *rest = list;
  for (char *target; (target = strsep(&rest, ",; \t\r\n"));) {
    if (!target[0])
      continue;
    if (count == MAX_TARGETS || strlen(target) > MAX_TARGET_BYTES)
      die_of_usage("--arch takes up to %d names, of up to %d characters", MAX_TARGETS, MAX_TARGET_BYTES);
    names[count] = text_of("%s%s", isdigit((unsigned char)target[0]) ? "sm_" : "", target);
    targets[count] = names[count].chars;
    append_text(&lines, targets[count++]);
    append_text(&lines, "\n");
  }
  if (count == 0)
    die_of_usage("--arch names no architecture");
  const bool are_known = run_jobs(check_target, (void *)targets, count);
  free(list);
  if (!are_known) {
    free(lines);
    exit(EXIT_FAILURE);
  }
  return lines;
}

static char folder[PATH_MAX];

/* The files there that match, with the folder's path. */
static size_t list_files(const char *pattern, char ***paths) {
  DIR *opened = opendir(folder);
  size_t count = 0;
  *paths = NULL;
  for (const struct dirent *file; opened && (file = readdir(opened));) {
    if (fnmatch(pattern, file->d_name, FNM_PERIOD) != 0)
      continue;
    *paths = resize(*paths, count + 1, sizeof **paths);
    if (asprintf(&(*paths)[count++], "%s/%s", folder, file->d_name) < 0)
      die("out of memory");
  }
  if (opened)
    closedir(opened);
  return count;
}

static void free_list(char **paths, size_t count) {
  for (size_t i = 0; i < count; ++i)
    free(paths[i]);
  free(paths);
}

static void remove_folder(void) {
  char **paths = NULL;
  const size_t count = list_files("*", &paths);
  for (size_t i = 0; i < count; ++i)
    unlink(paths[i]);
  free_list(paths, count);
  rmdir(folder);
}

/* Beside the bundle, since ranks on other nodes may reach that, and not our TMPDIR. */
static void make_folder(const char *out) {
  char pattern[PATH_MAX];
  if (access(out, W_OK) != 0 && errno != ENOENT)
    die("cannot write %s: %s", out, strerror(errno));
  snprintf(pattern, sizeof pattern, "%s.XXXXXX", out);
  if (!mkdtemp(pattern) || !realpath(pattern, folder))
    die("cannot write beside %s: %s", out, strerror(errno));
  atexit(remove_folder);
}

static void record(const char *out, char *const *program) {
  const int status = run_program(
      program, (const struct variable[]){{"WAVEFOLD_RECORD", folder}, {"WAVEFOLD_BUNDLES", NULL}, {NULL}});
  if (status != 0) {
    fprintf(stderr, "wavefold: the program failed, so %s is left as it was\n", out);
    remove_folder();
    end_like_program(status);
  }
  char **records = NULL;
  const size_t count = list_files("*.record", &records);
  free_list(records, count);
  if (count == 0)
    die("the program recorded no kernel, so %s is left as it was; if it runs on other nodes, pass "
        "WAVEFOLD_RECORD on to them",
        out);
}

static wf_status compile_record(void *paths, size_t index) {
  return wf_bundle_compile_(((char **)paths)[index]);
}

static void compile_records(const char *out) {
  char **records = NULL;
  const size_t count = list_files("*.record", &records);
  if (isatty(STDERR_FILENO))
    fprintf(stderr, "wavefold: compiling up to %zu kernels\n", count);
  const bool are_compiled = run_jobs(compile_record, (void *)records, count);
  free_list(records, count);
  if (!are_compiled)
    die("%s is left as it was", out);
}

int bundle_command(int argc, char **argv) {
  const char *out = NULL;
  const char *arch = NULL;
  const struct option_spec specs[] = {
      {"out", .value = &out, .letter = 'o'}, {"arch", .value = &arch}, {NULL}};
  char *const *program = take_program(&argc, argv);
  if (parse_options(argc, argv, specs, help).count > 0 || !out)
    die_of_usage("bundle needs -o FILE, and any program after `--`; see `wavefold bundle --help`");
  if (arch && !program)
    die_of_usage("--arch needs the program, since its calls take other kernels on another architecture");
  if (!program && access(out, F_OK) != 0)
    die("cannot read %s: %s; to make it, name a program after `--`", out, strerror(errno));

  unsetenv("WAVEFOLD_COMPILE");
  catch_stop_signals();
  char *targets = arch ? check_targets(arch) : NULL;
  make_folder(out);
  const wf_status begun = wf_bundle_begin_(out, folder, targets);
  free(targets);
  require(begun);
  if (program)
    record(out, program);
  require(wf_bundle_unpack_(out, folder, !program));
  compile_records(out);
  size_t counts[2];
  require(wf_bundle_merge_(out, folder, counts));
  fprintf(stderr, "wavefold: %s has %zu kernel%s, and needs %zu that the library has built in\n", out,
          counts[0], counts[0] == 1 ? "" : "s", counts[1]);
  return 0;
}
