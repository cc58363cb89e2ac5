/* The parts of a scan or reduction of columns, for the calls that are built on one. Its `details` starts with
 * a wf_segments, or is NULL for the whole array. */
#pragma once
#include "call/call.h"
#include <primitives/columns_arguments.h>

extern const struct wfi_primitive wfi_column_scan, wfi_column_reduce;
extern const struct wfi_tunable wfi_column_scan_tunable, wfi_column_reduce_tunable;
extern const struct wfi_form wfi_column_scan_form, wfi_column_reduce_form;

/* The start of such a descriptor. */
#define WFI_COLUMN_PARTS(kind) \
  .tunable = &wfi_column_##kind##_tunable, .op = WFI_ASSOCIATIVE_OP, .form = &wfi_column_##kind##_form, \
  .adapt_entry = wfi_adapt_to_segments
#define WFI_COLUMN_SCAN_PARTS WFI_COLUMN_PARTS(scan)
#define WFI_COLUMN_REDUCE_PARTS WFI_COLUMN_PARTS(reduce)

void wfi_adapt_to_segments(const struct wfi_call *call, wf_config *entry);
/* Builds in a call under each shape that this may give it. */
void wfi_list_column_shapes(wfi_build_in *add, struct wfi_everyday_call call);

/* Teams are sized for the segments in `details`, but the launch may be given others. */
void wfi_plan_columns(struct wfi_call *call, bool has_offsets);
struct wfi_column_arguments wfi_column_arguments_of(const struct wfi_call *call);
/* Checks the offsets first, if the call watches for bad ones. */
wf_status wfi_launch_columns(struct wfi_call *call, struct wfi_column_arguments *arguments);
