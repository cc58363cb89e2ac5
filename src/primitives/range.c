#include "range.h"

#include "base/error.h"
#include "base/structs.h"
#include <inttypes.h>
#include <string.h>

struct wfi_divisor wfi_divisor(uint32_t value) {
  if (value <= 1)
    return (struct wfi_divisor){1, 0, 0};
  const unsigned shift = 32 - (unsigned)__builtin_clz(value - 1);
  return (struct wfi_divisor){value, (uint32_t)((((UINT64_C(1) << shift) - value) << 32) / value + 1), shift};
}

static wf_status check_dimension(const wf_range *given, uint32_t d, bool grouped,
                                 const struct wfi_limits *limits) {
  const size_t local = given->local[d];
  if (given->global[d] > 0 && given->offset[d] > SIZE_MAX - (given->global[d] - 1))
    return wfi_fail(WF_ERROR_ARGUMENT, "offset[%" PRIu32 "] plus global[%" PRIu32 "] overflows", d, d);
  if (grouped && local > limits->max_block_size)
    return wfi_fail(WF_ERROR_ARGUMENT, "local[%" PRIu32 "] is %zu, which is too large; the limit is %" PRIu32,
                    d, local, limits->max_block_size);
  if (grouped && (local == 0 || given->global[d] % local != 0))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "local[%" PRIu32 "] is %zu, which does not divide global[%" PRIu32 "], %zu", d, local, d,
                    given->global[d]);
  return WF_OK;
}

wf_status wfi_check_range(const wf_range *theirs, const struct wfi_limits *limits, struct wfi_range *range) {
  wf_range given;
  WFI_TRY(wfi_struct_in("wf_range", &given, sizeof given, theirs));
  if (given.dimensions < 1 || given.dimensions > 3)
    return wfi_fail(WF_ERROR_ARGUMENT, "the range has %" PRIu32 " dimensions; it must have 1 to 3",
                    given.dimensions);
  for (uint32_t d = given.dimensions; d < 3; ++d) {
    given.global[d] = 1;
    given.offset[d] = 0;
    given.local[d] = 0;
  }
  const bool grouped = given.local[0] || given.local[1] || given.local[2];
  if (given.shared_bytes > 0 && !grouped)
    return wfi_fail(WF_ERROR_ARGUMENT, "shared_bytes needs an nd-range; give `local` sizes too");

  *range = (struct wfi_range){.box = {.block_size = 1, .items_per_thread = 1, .grouped = grouped},
                              .dimensions = given.dimensions,
                              .shared_bytes = given.shared_bytes};
  range->items = given.global[0] && given.global[1] && given.global[2];
  for (uint32_t d = 0; d < 3; ++d) {
    const bool has_local = grouped && d < given.dimensions;
    WFI_TRY(check_dimension(&given, d, has_local, limits));
    const uint32_t local = has_local ? (uint32_t)given.local[d] : 1;
    range->box.global[d] = given.global[d];
    range->box.offset[d] = given.offset[d];
    range->box.groups[d] = local > 1 ? given.global[d] / local : given.global[d];
    range->box.local[d] = wfi_divisor(local);
    range->box.block_size *= local;
    if (__builtin_mul_overflow(range->items, given.global[d], &range->items) ||
        range->items >> WFI_MAX_RANGE_BITS)
      return wfi_fail(WF_ERROR_ARGUMENT,
                      "the product of the range's sizes overflows; the limit is 2^%d - 1 items",
                      WFI_MAX_RANGE_BITS);
  }
  if (range->box.block_size > limits->max_block_size)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the `local` sizes make groups of %u, which is too large; the limit is %" PRIu32,
                    range->box.block_size, limits->max_block_size);
  return WF_OK;
}

static void measure_box(struct wfi_range *range) {
  struct wfi_box *box = &range->box;
  box->units = 1;
  for (int d = 0; d < 3; ++d) {
    const uint64_t left = box->groups[d] - box->origin[d];
    const uint32_t extent = (uint32_t)(left < range->step[d] ? left : range->step[d]);
    if (d > 0)
      box->inner_extent[d - 1] = wfi_divisor(extent);
    box->units *= extent;
  }
}

/* Whole planes if they fit, else whole rows, else pieces of a row: kernels then index a box in 32 bits. */
void wfi_first_box(struct wfi_range *range, uint64_t most_units) {
  memset(range->box.origin, 0, sizeof range->box.origin);
  for (int d = 2; d >= 0; --d) {
    range->step[d] = range->box.groups[d] < most_units ? range->box.groups[d] : most_units;
    most_units /= range->step[d];
  }
  measure_box(range);
}

bool wfi_next_box(struct wfi_range *range) {
  for (int d = 2; d >= 0; --d) {
    range->box.origin[d] += range->step[d];
    if (range->box.origin[d] < range->box.groups[d]) {
      measure_box(range);
      return true;
    }
    range->box.origin[d] = 0;
  }
  return false;
}
