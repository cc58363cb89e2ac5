/* All that the command knows of a primitive. Each is one file here, and a line in list.c. */
#ifndef WAVEFOLD_COMMAND_PRIMITIVE_H
#define WAVEFOLD_COMMAND_PRIMITIVE_H

#include "cli/options.h"
#include "measure/reference.h"

enum { MAX_PRIMITIVES = 16, MAX_AXIS_VALUES = 8, MAX_SHAPES = 4 };

/* A config for any type: a thread's share is in bytes. */
struct shape {
  uint32_t block_size, thread_bytes;
  wf_method method;
  uint32_t pipeline_depth;
  uint64_t up_to_bytes; /* in a rule: the largest input that it serves; 0 for any */
};

/* What the tuner tries on a GPU: every combination. A 0 ends an axis, and an empty axis is not varied. */
struct axes {
  uint32_t block_size[MAX_AXIS_VALUES], thread_bytes[MAX_AXIS_VALUES];
  uint32_t load_method[MAX_AXIS_VALUES], store_method[MAX_AXIS_VALUES]; /* none for store: as the load */
  uint32_t pipeline_depth[MAX_AXIS_VALUES];                             /* each with prefetch and without */
  uint32_t size_limit[MAX_AXIS_VALUES];                                 /* besides no limit */
  uint32_t most_items;                                                  /* a thread */
};

/* What a C programmer would write, for the default operator. */
typedef void plain_loop(const void *in, void *out, size_t n, bool variant);

struct primitive {
  wf_primitive id;
  wf_op op;            /* the default, and the one that is tuned */
  const char *variant; /* the option that picks its second form; NULL if it has none */
  bool combines;       /* an output depends on many inputs */
  bool has_no_input;
  wf_type only_type; /* for one that takes no type or operator: what it is timed on and entered under */
  wf_status (*call)(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                    const wf_options *options);
  void (*forget)(void);  /* for one whose calls move a state on: the next starts from the beginning */
  void (*release)(void); /* frees what it keeps from call to call */
  wf_status (*count_at)(wf_queue *queue, uint64_t **count); /* for one that writes how many outputs it has */
  struct outputs (*outputs)(const struct problem *problem); /* NULL: one for each input */
  struct text (*detail)(const struct problem *problem);     /* what else names a problem */
  item (*expected)(const struct reference *reference, const struct problem *problem, uint64_t index);
  plain_loop *loops[WF_F64 + 1];
  struct axes axes;
  struct shape seeds[MAX_SHAPES]; /* where the default search starts */
  struct shape rule[MAX_SHAPES];  /* an unmeasured GPU's entries, smallest size first */
};

/* PLAIN_LOOPS(DEFINE) defines a loop for each type, and PLAIN_LOOP_LIST fills `loops`. Integers wrap, so
 * they need no sign. */
#define PLAIN_LOOPS(DEFINE) \
  DEFINE(uint8_t) DEFINE(uint16_t) DEFINE(uint32_t) DEFINE(uint64_t) DEFINE(float) DEFINE(double)
#define PLAIN_LOOP_LIST \
  { \
    NULL, loop_uint8_t, loop_uint8_t, loop_uint16_t, loop_uint16_t, loop_uint32_t, loop_uint32_t, \
        loop_uint64_t, loop_uint64_t, loop_float, loop_double \
  }

extern const struct primitive *const primitives[]; /* NULL ends it */

const struct primitive *primitive_of(wf_primitive id);
const struct primitive *find_primitive(const char *name);  /* NULL if there is none */
plain_loop *plain_loop_for(const struct problem *problem); /* NULL if there is none */

bool takes_type(const struct primitive *primitive, wf_type type);
/* 0 for a primitive that has no methods. */
wf_method cpu_method(const struct primitive *primitive);

struct primitive_list {
  const struct primitive *primitives[MAX_PRIMITIVES];
  size_t count;
};

struct primitive_list parse_primitives(struct operands operands); /* all of them, if none is named */

#endif
