/* What scan.hpp and the host both know. */
#pragma once
#include "core/arguments.h"

struct wfi_scan_arguments {
  struct wfi_launch_span span;
  struct wfi_tagged_slots slots;
  void *total;
  unsigned exclusive, pipeline_depth;
  struct wfi_init init;
};
