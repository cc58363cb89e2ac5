/* Twins that the library lacks, for structs, maps and the rarer types. Only the vendor's compiler can build
 * them, so a second build of the command, in benchmarks/, links them in. */
#ifndef WAVEFOLD_COMMAND_TWINS_H
#define WAVEFOLD_COMMAND_TWINS_H

#include <stdbool.h>
#include <wavefold/config.h>

#ifdef __cplusplus
extern "C" {
#endif

struct twin_call {
  wf_primitive primitive;
  const char *type, *out_type, *map; /* by name; with no map, "" */
  wf_op op;
  bool variant, unique;
  size_t n, segments, row_items; /* row_items is 0 with offsets */
  const void *in, *y;
  const void *side; /* flags, or 32-bit offsets */
  void *out, *stream;
  uint64_t *count;
};

/* With no `scratch`, only sets `bytes`. Returns the runtime's error code. */
typedef int twin(const struct twin_call *call, void *scratch, size_t *bytes);

/* It reads none of the call's pointers, and gives NULL if no twin serves the call. */
typedef twin *twin_finder(const struct twin_call *call);

void register_twins(twin_finder *find);

#ifdef __cplusplus
}
#endif

#endif
