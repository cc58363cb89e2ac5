/* Configs: how a kernel runs. A config changes its speed but not its result, except for `use_vendor`. */
#ifndef WAVEFOLD_CONFIG_H
#define WAVEFOLD_CONFIG_H

#include <wavefold/queue.h>
#include <wavefold/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The primitives, as tables and the tuner know them. */
typedef enum wf_primitive {
  WF_PRIMITIVE_SCAN = 1,
  WF_PRIMITIVE_REDUCE = 2,
  WF_PRIMITIVE_ADJACENT_DIFFERENCE = 3,
  WF_PRIMITIVE_PARALLEL_FOR = 4,
  WF_PRIMITIVE_RANDOM = 5,
  WF_PRIMITIVE_SELECT = 6, /* partition and unique too */
  WF_PRIMITIVE_SEGMENTED_SCAN = 7,
  WF_PRIMITIVE_SEGMENTED_REDUCE = 8,
  WF_PRIMITIVE_REDUCE_BY_KEY = 9,
  WF_PRIMITIVE_RUNS = 10,
  WF_PRIMITIVE_SCAN_BY_KEY = 11,
  WF_PRIMITIVE_BOUND = 12,
  WF_PRIMITIVE_ARG_REDUCE = 13,
  WF_PRIMITIVE_GATHER = 14,
  WF_PRIMITIVE_FILL = 15,        /* sequence too */
  WF_PRIMITIVE_COLUMN_SCAN = 16, /* these two serve every scan and reduction with options.width */
  WF_PRIMITIVE_COLUMN_REDUCE = 17,
  WF_PRIMITIVE_EXACT_SUM = 18,
  WF_PRIMITIVE_SCATTER = 19, /* histograms with weights too */
  WF_PRIMITIVE_PARALLEL_SCATTER = 20,
  WF_PRIMITIVE_HISTOGRAM = 21,
  WF_PRIMITIVE_SORT = 22,
  WF_PRIMITIVE_SORT_PAIRS = 23,
  WF_PRIMITIVE_SEGMENTED_SORT = 24,
  WF_PRIMITIVE_TOP_K = 25,
  WF_PRIMITIVE_MERGE = 26,
  WF_PRIMITIVE_SORT_BY = 27
} wf_primitive;

/* The name, such as "adjacent_difference", or NULL for an unknown primitive. */
const char *wf_primitive_name(wf_primitive primitive);

/* How a kernel loads or stores a tile. */
typedef enum wf_method {
  WF_METHOD_DEFAULT = 0,
  WF_DIRECT,        /* a thread moves its own run of items */
  WF_STRIPED,       /* neighbouring threads move neighbouring items */
  WF_VECTORIZE,     /* 16-byte accesses */
  WF_TRANSPOSE,     /* striped over the block, and exchanged through shared memory */
  WF_WARP_TRANSPOSE /* the same within each wave */
} wf_method;

/* A setting that may be left to the table. */
typedef enum wf_switch { WF_SWITCH_DEFAULT = 0, WF_OFF, WF_ON } wf_switch;

/* A zero field takes the table's value. If you set both `block_size` and `items_per_thread`, the table is
 * not consulted: methods default to WF_TRANSPOSE, the limit to the device's, and the rest to 1 or off. */
typedef struct wf_config {
  size_t struct_size;
  uint32_t block_size, items_per_thread; /* powers of two for scans and reductions */
  wf_method load_method, store_method;
  uint64_t size_limit; /* items per launch, rounded down to whole tiles, one at least */
  uint64_t use_vendor; /* 1: run rocPRIM or CUB, if there, with its float results */
  /* Scan alone. At depth 1 a block takes one tile. From 2 to 6, blocks stay, and each keeps that many
   * tiles in shared memory, so that none waits for its neighbours. */
  uint32_t pipeline_depth;
  wf_switch prefetch; /* ask the cache for tiles early, even as the kernel before ends, on GPUs that can */
  /* Exact sums, scatters and histograms, whose method follows from these and the number of bins. */
  uint32_t cache_bytes; /* of shared memory, in which a block holds bins */
  uint32_t slab_bins;   /* the most bins that are worked on at once */
  uint64_t split_bins;  /* with at least this many bins, items are first split into buckets of them */
} wf_config;

/* In C, a config in place: WF_CONFIG(.block_size = 256, .items_per_thread = 8). */
#define WF_CONFIG(...) (&(const wf_config){.struct_size = sizeof(wf_config), __VA_ARGS__})

/* The text form, as the command line takes it: "block_size=256,items_per_thread=8,load_method=striped".
 * Zero fields are left out. Set `struct_size` in a config that a call is to fill. */
wf_status wf_config_parse(const char *text, wf_config *config);
wf_status wf_config_format(const wf_config *config, char *text, size_t capacity);
/* The tables' entry for n items of this type. parallel_for and random each have one set of entries,
 * whatever the type. */
wf_status wf_config_lookup(wf_queue *queue, wf_primitive primitive, wf_type type, size_t n,
                           wf_config *config);
/* Loads a table that `wavefold tune` wrote, ahead of the queue's others. A refused table changes nothing. */
wf_status wf_table_load(wf_queue *queue, const char *path);

#ifdef __cplusplus
}
#endif
#endif
