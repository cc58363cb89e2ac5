/* The table that a run writes: what the file held, with the sizes that were tuned laid over it. */
#ifndef WAVEFOLD_COMMAND_SAVE_H
#define WAVEFOLD_COMMAND_SAVE_H

#include "tune/choose.h"
#include <time.h>

/* A finished study. */
struct result {
  wf_primitive primitive;
  wf_type type;
  size_t size_count;
  uint64_t sizes[MAX_SIZES];
  struct choice choices[MAX_SIZES];
  uint64_t above, up_to; /* the sizes that it speaks for */
};

struct output {
  const struct device *device;
  char *path;
  wf_table *earlier;       /* what the file held before this run wrote it; NULL if there was none */
  struct timespec written; /* of the file, when this run last read or wrote it */
  bool allows_vendor;
};

/* `place` is a file, a folder for STEM.json, or NULL for the user's folder. Dies unless it can be
 * written. The caller frees the path. */
char *table_path(const char *place, const char *stem);
wf_table *read_table_for(const char *path, const char *arch); /* dies unless the file is such a table */

/* Dies if a file at that place is not this device's table. */
struct output output_open(const char *place, const struct device *device, bool allows_vendor);
void output_close(struct output *output);

/* The config to beat: the file's, else what the device's tables give. */
wf_config present_config(const struct output *output, wf_primitive primitive, wf_type type, uint64_t n);
void output_save(struct output *output, const struct result *results, size_t count);

/* Integers of one width run the same kernel for a sum or a difference, so one study serves both. */
wf_type twin_of(wf_type type);

#endif
