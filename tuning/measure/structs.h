/* The structs and maps of user_code.h: for the library, and again on the host. */
#ifndef WAVEFOLD_COMMAND_STRUCTS_H
#define WAVEFOLD_COMMAND_STRUCTS_H

#include "cli/support.h"
#include "measure/user_code.h"

struct record {
  wf_type type, field;
  wf_op op;
  const char *op_name;
  const void *identity;
  void (*combine)(void *earlier, const void *later);
  void (*tame)(void *input);
};

const struct record *record_at(size_t index); /* NULL past the last */
const struct record *record_of(wf_type type); /* NULL for a number */
wf_type find_record(const char *name);        /* 0 if there is none */
const char *op_name_for(wf_type type, wf_op op);

struct map {
  const char *name, *lambda; /* it takes `y` whether it reads it or not */
  unsigned has;
  void (*apply)(const void *x, uint64_t i, const void *y, void *result);
  wf_type type, out_type;
};

const struct map *map_at(size_t index); /* NULL past the last */

static inline bool map_has(const struct map *map, unsigned what) { return map && map->has & what; }

#endif
