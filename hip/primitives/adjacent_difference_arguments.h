/* What adjacent_difference.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

enum wfi_difference_phase {
  WFI_DIFFERENCES,
  WFI_SAVE_EDGES,     /* in place: each tile's neighbouring item, before any is overwritten */
  WFI_SAVE_LAST_ITEM, /* of a share, as the output's type, for the next share */
  WFI_MEND_FIRST_ITEM /* of a share, which was copied, with the last item of the share before */
};

struct wfi_adjacent_difference_arguments {
  struct wfi_launch_span span;
  void *edges;
  unsigned phase, right;
};
