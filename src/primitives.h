/* What the shared code knows of each primitive. */
#pragma once
#include <stdbool.h>
#include <wavefold/config.h>

struct wfi_primitive {
  const char *name;  /* also of its kernel; its arguments are struct wfi_<name>_arguments */
  bool combines;     /* by a tree: it takes `init`, an associative operator and a power-of-two shape */
  bool stores_tiles; /* `out` has n items, not one */
  bool has_pipeline; /* a second kernel, pipelined_<name>, serves depths above 1 */
  bool has_total;
  wf_type only_type; /* it moves no items of its own, so its table entries are all under this type */
};

enum { WFI_LAST_PRIMITIVE = WF_PRIMITIVE_RANDOM };

/* NULL if unknown. */
const struct wfi_primitive *wfi_primitive(wf_primitive primitive);
