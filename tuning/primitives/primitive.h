/* What the command knows of a primitive beyond what the library tells it. Each is a file here, which ends in
 * REGISTER_PRIMITIVE. Only `id`, `op`, `call` and `expected` are required. */
#ifndef WAVEFOLD_COMMAND_PRIMITIVE_H
#define WAVEFOLD_COMMAND_PRIMITIVE_H

#include "cli/options.h"
#include "measure/dice.h"
#include "measure/rig.h"

enum { MAX_SHAPES = 4 }; /* the compiler refuses more */

/* A config for any type: a thread's share is in bytes. */
struct shape {
  uint32_t block_size, thread_bytes;
  wf_method method; /* 0: vectorize, if the primitive has methods */
  uint32_t pipeline_depth;
  uint64_t up_to_bytes; /* in a rule: the largest input that it serves; 0 for any */
};

/* What the tuner tries on a GPU: every combination of these and of the primitive's other knobs. One that is
 * left out has the default of tune/space.c. */
struct axes {
  const uint32_t *block_size, *thread_bytes, *method;
  const uint32_t *size_limit; /* besides no limit */
  uint32_t most_items;        /* a thread */
};
#define AXIS(...) ((const uint32_t[]){__VA_ARGS__, 0})

/* What table/model.c needs to know of a kernel. */
struct pace {
  unsigned lives;            /* a tile's life, as a multiple of the time for which its loads are in flight */
  unsigned tiles;            /* on a unit at once, so that some load while others wait */
  unsigned small_tiles;      /* a unit, up to which an array is better cut into those; 0 if it never is */
  uint32_t least_tile_bytes; /* where tiles hand totals over, which costs the same whatever their size */
  uint32_t thread_bytes, most_items;
  bool stages; /* its tiles pass through shared memory */
};

/* Options of `wavefold bench` that only some primitives take. They store their values in the primitive's
 * file. */
struct own_options {
  const struct option_spec *specs;
  /* Checks the values. `common` has the other options' values, and is NULL if the primitive is not named. */
  void (*parse)(const struct problem *common);
  void (*add_rows)(struct problem_list *list, struct problem common);
  struct text (*heading)(const struct rig *rig); /* may be NULL */
};

/* What a C programmer would write, for the default operator. */
typedef void plain_loop(const void *in, void *out, size_t n, bool variant);

struct primitive {
  wf_primitive id;
  wf_op op;            /* the default, and the one that is tuned */
  const char *variant; /* the option that picks its second form */
  wf_type index_type;  /* of its outputs, if they are indices or lengths */
  bool combines;       /* an output depends on many inputs */
  bool has_no_input, only_moves;
  bool has_count; /* it writes the number of its outputs to side_count */

  /* With options->prepare_only it reads no array, and must be safe for threads unless it has `forget`. */
  wf_status (*call)(wf_queue *queue, const struct problem *problem, const void *in, void *out,
                    const wf_options *options);
  /* Its flags or offsets, for a linked twin. */
  wf_status (*side)(wf_queue *queue, const struct problem *problem, const void **array);
  void (*forget)(void); /* for one whose calls move a state on: the next starts from the beginning */
  struct outputs (*outputs)(const struct problem *problem); /* NULL: one for each input */
  uint64_t (*stride)(const struct problem *problem);        /* between the items that it combines; NULL: 1 */
  item (*expected)(const struct reference *reference, const struct problem *problem, uint64_t index);

  /* Its peers. On a GPU that is the library's `use_vendor`, unless it opens another, and returns the name. */
  plain_loop *loops[WF_F64 + 1];
  const char *(*open_peer)(const struct device *device, const struct problem *problem);
  wf_status (*run_peer)(const struct problem *problem, void *out);

  /* For `wavefold bench`. */
  const char *help; /* the lines for its variant and its own options */
  const struct own_options *options;
  struct text (*detail)(const struct problem *problem);      /* what else names a row */
  struct text (*json_detail)(const struct problem *problem); /* in place of that, where JSON needs more */
  bool is_standard;                                          /* it is timed when no primitive is named */
  void (*add_standard_forms)(struct problem_list *list, uint64_t bytes);
  unsigned draws; /* about how many of a hundred drawn calls are its */
  void (*draw)(struct dice *dice, struct problem *problem); /* what only it has, after the types and size */

  /* For `wavefold tune` and `wavefold table generate`. */
  struct axes axes;
  struct shape seeds[MAX_SHAPES]; /* where the default search starts; none: at the library's default */
  struct shape rule[MAX_SHAPES];  /* an unmeasured table's entries, smallest size first; none: it gets none */
  struct pace pace;               /* in place of the rule, for a GPU whose figures are known */
  uint64_t vendors_above; /* items, past which an unmeasured table names the vendor's kernel; 0: never */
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

void register_primitive(const struct primitive *primitive);
#define REGISTER_PRIMITIVE(primitive) \
  __attribute__((constructor)) static void register_own_##primitive(void) { \
    register_primitive(&(primitive)); \
  }

/* The library's primitives that have a file here, in its order. NULL starts the walk, and ends it. */
const struct primitive *next_primitive(const struct primitive *previous);
const struct primitive *primitive_of(wf_primitive id);
const struct primitive *find_primitive(const char *name);  /* NULL if there is none */
plain_loop *plain_loop_for(const struct problem *problem); /* NULL if there is none */

/* What the library tells. */
bool has_knob(wf_primitive id, uint32_t knob);
wf_type only_type_of(wf_primitive id); /* 0 if it takes any */
bool takes_type(wf_primitive id, wf_type type);
wf_method method_for(wf_primitive id, wf_method wanted); /* 0 if it has no methods */

struct primitive_list {
  const struct primitive **primitives;
  size_t count;
};

/* All of them, if none is named. The list lasts as the program does. */
struct primitive_list parse_primitives(struct operands operands);

#endif
