/* A primitive's descriptor, which is all that shared code knows of it, and a call of one. */
#pragma once
#include "base/error.h"
#include "config/tunable.h"
#include "kernel/registry.h"
#include "operands.h"
#include "runtime/queue.h"
#include <vendor/twin.h>

struct wfi_call;

/* The options that a primitive takes, besides `prepare_only`, and `config` if it is tunable. */
enum {
  WFI_TAKES_INIT = 1,
  WFI_TAKES_TOTAL = 2,
  WFI_TAKES_MAP = 4,
  WFI_TAKES_OUT_TYPE = 8,
  WFI_TAKES_CAPACITY = 16,
  WFI_TAKES_STORE = 32,
  WFI_TAKES_DEVICE_N = 64,
  WFI_TAKES_WIDTH = 128,
  WFI_TAKES_ACCUMULATE = 256,
  WFI_TAKES_INDEX_BASE = 512
};
enum {
  WFI_COMBINING_OPTIONS = WFI_TAKES_INIT | WFI_TAKES_MAP | WFI_TAKES_OUT_TYPE | WFI_TAKES_STORE |
                          WFI_TAKES_DEVICE_N | WFI_TAKES_WIDTH
};

/* A call whose kernel is built into the library, under each config that the built-in tables can give it. */
struct wfi_everyday_call {
  wf_type type, out_type;
  wf_op op;
  unsigned variant;
  const void *details;
  const struct wfi_primitive
      *step; /* it runs this other primitive's kernel, under its own configs; or NULL */
  size_t width;
  /* For the AMD inspection, which assumes the first only of sums and differences, and the second of tiles. */
  bool never_fuses, stores_vectors;
};
typedef void wfi_build_in(struct wfi_everyday_call call);

/* A function or pointer that a primitive has no use for is NULL. */
struct wfi_primitive {
  const struct wfi_tunable *tunable; /* whose configs it runs by, which may be another primitive's */
  unsigned options;
  enum { WFI_NO_OP, WFI_ANY_OP, WFI_ASSOCIATIVE_OP } op;

  /* Its kernel. The terms are a source, a sink and any operator, unless `choose_kernel` changes the key. */
  const struct wfi_form *form;
  void (*choose_kernel)(const struct wfi_call *call, struct wfi_key *key);
  void (*adapt_entry)(const struct wfi_call *call, wf_config *entry); /* to what the tables cannot know */
  void (*list_built_ins)(wfi_build_in *add);
  wfi_twin *twin;
  const struct wfi_primitive *by_columns; /* takes over a checked call whose width is above 1 */

  /* Checks what only it knows, before the spine checks the types and operands. */
  wf_status (*check)(struct wfi_call *call);
  /* Reserves scratch, and plans the calls that are its steps. It may refuse, and writes nothing. After a
   * refusal it may be asked again under another config, with `details` as it left them. */
  wf_status (*plan)(struct wfi_call *call);
  wf_status (*launch)(struct wfi_call *call);
};

extern const struct wfi_primitive *const wfi_primitives[]; /* ends in NULL */

/* What a call and its steps share. */
struct wfi_plan {
  size_t bytes[WFI_ARENAS];
  struct wfi_lease lease;
  uint64_t launches;
  wf_kernel_origin dearest_origin; /* of the kernels that the call and its steps have picked */
};

struct wfi_call {
  /* What the public function gives. */
  const struct wfi_primitive *primitive;
  const char *name;
  wf_queue *queue;
  wf_type type;
  wf_op op;
  uint64_t n;
  struct wfi_operand *operands;
  size_t operand_count;
  unsigned variant; /* these two mean what the primitive likes */
  void *details;
  const wf_function *function; /* a lambda of its own, or else options.map */
  const char *function_name;

  /* Found by the checks. */
  wf_options options;
  wf_type out_type;
  int32_t lambda, store; /* the definitions of the function and of options.store, or 0 */
  struct wfi_init init;
  const void *in;
  void *out;
  uint64_t capacity; /* at most n */
  uint64_t outputs;  /* the most that `out` or options.store can get, */
  wf_type sink_type; /* and their type */
  bool has_work;     /* the primitive sets it where no written operand shows that */
  bool starts_early; /* the primitive sets it where its kernel can, and has no `prefetch` to say so */
  bool keeps_blocks; /* the primitive sets it where blocks stay to draw tiles, with no `pipeline_depth` */
  struct wfi_reporter reporter;
  size_t total_bytes; /* of what its tiles combine; the primitive sets it unless that is the output's type */

  /* Found by planning. A primitive's check may settle the config or the kernel first. */
  wf_config config;
  wf_type config_type; /* that the config had to fit */
  struct wfi_kernel *kernel;
  uint64_t tile_items, tiles; /* one tile even for n = 0 */
  uint32_t shared_bytes;      /* dynamic, of a block */
  struct wfi_plan *plan;
  size_t scratch_at[WFI_ARENAS];
  wf_call_report report;
};

/* In a wfi_call's initialiser, after n. */
#define WFI_OPERANDS(table) .operands = (table), .operand_count = sizeof(table) / sizeof *(table)

/* The type that a call's config must fit: the wider, since it sets a tile's bytes. */
static inline wf_type wfi_tuning_type(const struct wfi_call *call) {
  const wf_type wider = wf_type_size(call->type) > wf_type_size(call->out_type) ? call->type : call->out_type;
  return call->primitive->tunable->only_type ? call->primitive->tunable->only_type : wider;
}

static inline uint64_t wfi_width(const struct wfi_call *call) {
  return call->options.width > 0 ? call->options.width : 1;
}

static inline const char *wfi_shown_name(const struct wfi_call *call) {
  return call->options.name ? call->options.name : call->name;
}

/* Puts options.name in front of a failure's message. */
static inline wf_status wfi_blame_call(const struct wfi_call *call, wf_status status) {
  return call->options.name ? wfi_blame(call->options.name, status) : status;
}

/* As kernels declare it. */
static inline const unsigned long long *wfi_device_n(const struct wfi_call *call) {
  return (const void *)call->options.device_n;
}
