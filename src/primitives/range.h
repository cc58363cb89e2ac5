/* A range, checked, and cut into boxes that one launch each can cover. */
#pragma once
#include "platform/platform.h"
#include <wavefold/device/launch_abi.h>
#include <wavefold/kernels.h>

enum { WFI_MAX_RANGE_BITS = 56 };

struct wfi_range {
  struct wfi_box box; /* the whole range's fields at first, and then each launch's too */
  uint32_t dimensions, shared_bytes;
  uint64_t items;
  uint64_t step[3]; /* a whole box's units */
};

struct wfi_divisor wfi_divisor(uint32_t value);

wf_status wfi_check_range(const wf_range *theirs, const struct wfi_limits *limits, struct wfi_range *range);

/* For a range with items: sets its box to the first of at most `most_units`, and then to each next one. */
void wfi_first_box(struct wfi_range *range, uint64_t most_units);
bool wfi_next_box(struct wfi_range *range);
