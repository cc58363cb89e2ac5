/* A file of `bench --json` or a journal of `tune`, sorted into what is plotted together. */
#ifndef WAVEFOLD_COMMAND_RESULTS_H
#define WAVEFOLD_COMMAND_RESULTS_H

#include "cli/json.h"

enum { MAX_SUBJECTS = 500 };

/* One primitive, type and form of call. Every row has a positive "n". */
struct subject {
  struct text name;
  json_t *speeds; /* rows with "bytes" and "seconds", one for each size, rising */
  json_t *trials; /* the search's rows, in the order that they were made */
};

struct results {
  const char *path;
  json_t *header;
  bool is_tuning;
  struct subject *subjects;
  size_t count;
};

struct results results_read(const char *path); /* dies if it is neither kind of file */
void results_release(struct results *results);

const char *device_fact(const struct results *results, const char *key);
const char *peer_name(const struct results *results);
bool config_of(const json_t *row, wf_config *config);

#endif
