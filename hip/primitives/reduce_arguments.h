/* What reduce.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

/* A block combines this many published totals a work-item. */
enum { WFI_TOTALS_PER_THREAD = 4 };

struct wfi_reduce_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_init init;
};
