/* The part of a primitive that configs and tables know. */
#pragma once
#include <stdbool.h>
#include <wavefold/tuning.h>

struct wfi_tunable {
  wf_primitive id;
  const char *name;
  unsigned knobs;    /* WF_KNOB_ values */
  wf_type only_type; /* it moves no items of its own, so its table entries are all under this type */
  /* A GPU's shape where no table has an entry. It shrinks until it fits. */
  uint32_t block_size, thread_bytes;
  uint32_t serial_bytes; /* the same for a block of one work-item; 0 for the platform's usual tile */
  /* A block's dynamic shared memory; NULL for none. It may depend on the output's alignment. */
  uint64_t (*shared_bytes)(const wf_config *config, wf_type type, bool is_aligned);
  bool stores_no_tiles; /* so its input alone sets its pace, however wide the output's type */
  bool stages_runs;     /* a work-item combines a run of items alone, which is slow unless the run is long */
  bool has_exact_twin;  /* the vendor's kernel gives our bits for floats too */
  bool has_tree;        /* of tiles' totals, in static shared memory */
};

/* NULL if unknown. The list of primitives answers. */
const struct wfi_tunable *wfi_tunable(wf_primitive primitive);
wf_status wfi_check_primitive(wf_primitive primitive);
