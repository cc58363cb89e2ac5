/* What the shared code knows of each primitive. */
#pragma once
#include <stdbool.h>
#include <wavefold/config.h>

struct wfi_primitive {
  const char *name;      /* also of its kernel */
  const char *arguments; /* the kernel's struct */
  bool combines;         /* by a tree: it takes `init`, an associative operator and a power-of-two shape */
  bool stores_tiles;     /* `out` has an item for each of the input's */
  bool has_pipeline;     /* a second kernel, pipelined_<name>, serves depths above 1 */
  bool has_total, has_segments;
  wf_type only_type; /* it moves no items of its own, so its table entries are all under this type */
};

enum { WFI_LAST_PRIMITIVE = WF_PRIMITIVE_SEGMENTED_REDUCE };

/* NULL if unknown. */
const struct wfi_primitive *wfi_primitive(wf_primitive primitive);
