/* What adjacent_difference.hpp, row_difference.hpp and the host all know. */
#pragma once
#include "core/arguments.h"

enum wfi_difference_phase {
  WFI_DIFFERENCES,
  WFI_SAVE_EDGES,   /* in place: each tile's neighbouring item, before any is overwritten */
  WFI_SAVE_LAST_ROW /* of a share, into `edges` */
};

/* `edges` and `before` hold items as the source gives them. */
struct wfi_adjacent_difference_arguments {
  struct wfi_launch_span span;
  void *edges;
  const void *before; /* the last row of the share before this one; or NULL */
  unsigned long long width;
  unsigned phase, right;
};
