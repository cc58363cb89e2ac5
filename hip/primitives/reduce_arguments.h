/* What reduce.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

struct wfi_reduce_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  struct wfi_init init;
};
