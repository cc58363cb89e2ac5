/* For benchmarks and tuners: device timers, what a call did, and tables as data.
 * The `wavefold` command calls only this header and wavefold.h. */
#ifndef WAVEFOLD_TUNING_H
#define WAVEFOLD_TUNING_H

#include <wavefold/wavefold.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A pair of device events on a queue's stream. Destroy a timer before its queue. */
typedef struct wf_timer wf_timer;

/* Times the work that the queue is given between the start and the stop. */
wf_status wf_timer_create(wf_queue *queue, wf_timer **timer);
wf_status wf_timer_start(wf_timer *timer);
wf_status wf_timer_stop(wf_timer *timer, double *seconds); /* waits for the work since the start */
void wf_timer_destroy(wf_timer *timer);

/* What a primitive's configs may vary, besides `block_size`, `items_per_thread` and `size_limit`. */
enum {
  WF_KNOB_ANY_SHAPE = 1, /* the first two need not be powers of two */
  WF_KNOB_LOAD_METHOD = 2,
  WF_KNOB_STORE_METHOD = 4,
  WF_KNOB_PIPELINE_DEPTH = 8,
  WF_KNOB_PREFETCH = 16,
  WF_KNOB_USE_VENDOR = 32,
  WF_KNOB_BINS = 64 /* cache_bytes, slab_bins and split_bins */
};

/* What wf_primitive_describe tells of a primitive. */
typedef struct wf_primitive_info {
  size_t struct_size;
  uint32_t knobs;
  wf_type only_type; /* its table entries are all under this type; 0: each type has its own */
} wf_primitive_info;

/* Primitives are numbered from 1, up to the last for which wf_primitive_name is not NULL. */
wf_status wf_primitive_describe(wf_primitive primitive, wf_primitive_info *info);
/* The config that serves a type on an architecture where no table has an entry. */
wf_status wf_primitive_config(wf_primitive primitive, const char *arch, wf_type type, wf_config *config);

/* One architecture's configs. Entries are sorted by primitive, type and `up_to`. */
typedef struct wf_table wf_table;

/* What wf_table_describe tells of a table. */
typedef struct wf_table_info {
  size_t struct_size;
  const char *name; /* the file's path, or "built-in sm_90" */
  const char *arch, *basis;
  size_t entry_count;
  uint64_t measured; /* 1: timed on its architecture */
  size_t call_count;
} wf_table_info;

/* The calls to which an entry applies. */
typedef struct wf_table_key {
  size_t struct_size;
  wf_primitive primitive;
  wf_type type;
  uint64_t up_to; /* the most items that the entry serves; 0: any number */
} wf_table_key;

/* One call of a program, as `wavefold tune -- PROGRAM` found it. Its config comes before any entry's. */
typedef struct wf_table_call {
  size_t struct_size;
  uint64_t code;  /* a hash of the call's primitive, types, operator and lambdas */
  uint64_t up_to; /* a power of two; it serves more than half as many items, up to that many */
  wf_primitive primitive;
  wf_type type;     /* the built-in type that its config must fit */
  const char *name; /* for people alone, in UTF-8, of up to 255 bytes; may be NULL */
} wf_table_call;

/* Create a table, read one from a file, and add an entry. These make every check that needs no device. */
wf_status wf_table_create(const char *arch, int measured, const char *basis, wf_table **table);
wf_status wf_table_read(const char *path, wf_table **table);
wf_status wf_table_add(wf_table *table, const wf_table_key *key, const wf_config *config);
/* Writes the table as JSON. The file is replaced whole or not at all, and missing folders are made. */
wf_status wf_table_write(const wf_table *table, const char *path);
/* The strings in `info` last as long as the table. */
wf_status wf_table_describe(const wf_table *table, wf_table_info *info);
/* Reads the entry with this index, which is below `entry_count`. */
wf_status wf_table_entry(const wf_table *table, size_t index, wf_table_key *key, wf_config *config);
/* Calls are sorted by `code` and `up_to`. Adding one that is there replaces it. */
wf_status wf_table_add_call(wf_table *table, const wf_table_call *call, const wf_config *config);
wf_status wf_table_call_at(const wf_table *table, size_t index, wf_table_call *call, wf_config *config);
/* Frees a table from wf_table_create or wf_table_read. */
void wf_table_destroy(wf_table *table);

/* Where this user's tables are looked for when WAVEFOLD_TABLES is not set. */
wf_status wf_table_folder(char *path, size_t capacity);

/* The built-in tables that serve an architecture: its own or its family's, then the generic one. NULL past
 * the last. */
const wf_table *wf_built_in_table(const char *arch, size_t index);
/* A queue's tables, in the order that they are asked; NULL past the last. The queue owns them. */
const wf_table *wf_queue_table(const wf_queue *queue, size_t index);
/* Why each table found by default or through WAVEFOLD_TABLES was passed over; NULL past the last. */
const char *wf_queue_table_problem(const wf_queue *queue, size_t index);
/* The table that answers wf_config_lookup. */
wf_status wf_config_origin(wf_queue *queue, wf_primitive primitive, wf_type type, size_t n,
                           const wf_table **table);

/* Where a call's kernel came from. */
typedef enum wf_kernel_origin {
  WF_KERNEL_NONE = 0, /* the call had nothing to do */
  WF_KERNEL_BUILT_IN,
  WF_KERNEL_CACHED, /* read from the disk cache by this process */
  WF_KERNEL_COMPILED,
  WF_KERNEL_VENDOR,
  WF_KERNEL_PRECOMPILED, /* a user's image, or part of their program */
  WF_KERNEL_BUNDLED
} wf_kernel_origin;

/* What a call did. */
typedef struct wf_call_report {
  size_t struct_size;
  const wf_table *table; /* NULL: the call's own config stood alone */
  wf_kernel_origin kernel_origin;
  uint32_t registers, spill_bytes; /* of a work-item; 0 on the CPU and for the vendor's kernels */
  uint32_t shared_bytes;           /* of a block */
  uint64_t launches;               /* of Wavefold's own kernels */
  uint64_t scratch_bytes;          /* that the queue held afterwards */
  uint32_t allocations, clears;    /* of scratch, by this call: none on a warm queue */
} wf_call_report;

/* The queue's last primitive that returned WF_OK, with `prepare_only` too. `config`, which may be NULL,
 * gets the whole config that it used. */
wf_status wf_queue_last_call(const wf_queue *queue, wf_call_report *report, wf_config *config);

/* What a kernel's speed depends on besides its device and config. The text lasts as the queue does. */
typedef struct wf_build_info {
  size_t struct_size;
  const char *compiler;      /* "NVRTC 13.0" */
  const char *vendor;        /* "CUB 3.0.1"; NULL where there is none */
  const char *kernel_source; /* a hash of the kernels' source and flags */
} wf_build_info;

/* Fills in `info` for the queue's device. */
wf_status wf_build_describe(wf_queue *queue, wf_build_info *info);

/* The kernel cache's folder, or "off", and then any site's. If a folder or a setting is refused, or the
 * folder cannot be written, the reason follows in brackets. */
wf_status wf_cache_describe(char *text, size_t capacity);

/* ---- Private: the steps of `wavefold bundle`, which share a folder. `targets` has one a line, or is NULL
 * for the file's own. Compiling changes the process's folder and environment. `counts` gets the kernels with
 * code, and those that are built in. */
wf_status wf_bundle_check_target_(const char *target);
wf_status wf_bundle_begin_(const char *path, const char *folder, const char *targets);
wf_status wf_bundle_unpack_(const char *path, const char *folder, int all);
wf_status wf_bundle_compile_(const char *record_path);
wf_status wf_bundle_merge_(const char *path, const char *folder, size_t *counts);

#ifdef __cplusplus
}
#endif
#endif
