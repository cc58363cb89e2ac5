/* The journal: a line of JSON for each measurement, written at once. A stopped run resumes from it, and
 * `wavefold report` plots it. Its first line says which device, compiler and kernel source it is for. */
#ifndef WAVEFOLD_COMMAND_JOURNAL_H
#define WAVEFOLD_COMMAND_JOURNAL_H

#include "cli/json.h"
#include "tune/study.h"

struct journal {
  char *path;
  int file;
  json_t *earlier; /* the lines that earlier runs wrote */
};

/* With no `path`, a file for this device and build, beside the user's tables. `fresh` empties it. */
struct journal journal_open(const char *path, const struct device *device, bool fresh);
void journal_close(struct journal *journal);

/* Gives the study's candidates what earlier runs found, and says how many lines did. */
size_t journal_replay(const struct journal *journal, struct study *study);
/* Adds the study's name, the size and the config to `fields`, writes them, and frees them. */
void journal_write(struct journal *journal, const struct study *study, size_t size, const wf_config *config,
                   json_t *fields);

#endif
