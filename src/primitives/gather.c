/* The call's n is the number of indices. Its operands are those, and then each column's two arrays as bytes.
 */
#include "call/call.h"
#include "range.h"
#include <primitives/gather_arguments.h>
#include <pthread.h>
#include <stdio.h>
#include <wavefold/moving.h>

enum { MAX_COLUMNS = 64, MAX_ITEM_BYTES = 1 << 30, WIDEST_UNIT = 16 };

struct details {
  uint64_t items;
  const wf_column *columns;
  size_t count;
};

static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)type, (void)is_aligned;
  return (uint64_t)config->block_size * config->items_per_thread * sizeof(uint64_t);
}

static void list_built_ins(wfi_build_in *add) { add((struct wfi_everyday_call){0}); }

static wf_status check(struct wfi_call *call) {
  WFI_TRY(wfi_check_index_type("index_type", call->type));
  WFI_TRY(wfi_check_count("m", call->n));
  const char *rule = call->options.index_base ? "each of `indices` must lie from 1 to n"
                                              : "each of `indices` must lie from 0 to n - 1";
  return call->n > 0 ? wfi_watch_for(call, rule) : WF_OK;
}

/* A tile of large items has fewer, or a few blocks would be left with all the work. */
static wf_status plan(struct wfi_call *call) {
  const struct details *own = call->details;
  uint64_t widest = WFI_MAX_ITEM_BYTES;
  for (size_t i = 0; i < own->count; ++i)
    widest = own->columns[i].item_bytes > widest ? own->columns[i].item_bytes : widest;
  call->tile_items = (call->tile_items * WFI_MAX_ITEM_BYTES - 1) / widest + 1;
  call->tiles = (call->n + call->tile_items - 1) / call->tile_items;
  return WF_OK;
}

static struct wfi_gathered_column as_units(wf_column column) {
  const uintptr_t places = (uintptr_t)column.in | (uintptr_t)column.out | column.item_bytes | WIDEST_UNIT;
  const unsigned unit_bytes = (unsigned)(places & -places);
  return (struct wfi_gathered_column){column.in, column.out,
                                      wfi_divisor((uint32_t)(column.item_bytes / unit_bytes)), unit_bytes};
}

static wf_status launch(struct wfi_call *call) {
  const struct details *own = call->details;
  struct wfi_gather_arguments arguments = {
      .reporter = call->reporter,
      .items = own->items,
      .tile_items = (unsigned)call->tile_items,
      .is_wide = wf_type_size(call->type) == sizeof(uint64_t),
      .is_signed = call->type != wfi_unsigned(call->type),
  };
  size_t done = 0;
  do {
    for (arguments.count = 0; arguments.count < WFI_COLUMNS_A_LAUNCH && done < own->count; ++done)
      arguments.columns[arguments.count++] = as_units(own->columns[done]);
    WFI_TRY(wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments));
  } while (done < own->count);
  return WF_OK;
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_GATHER,
    .name = "gather",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .only_type = WF_F32,
    .block_size = 256,
    .thread_bytes = 16,
    .shared_bytes = shared_bytes,
};

wfi_twin wfi_gather_twin;

const struct wfi_primitive wfi_gather = {
    .tunable = &tunable,
    .options = WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE,
    .form = &(const struct wfi_form){"gather", "wfi_gather_arguments", .header = "primitives/gather.hpp"},
    .list_built_ins = list_built_ins,
    .twin = wfi_gather_twin,
    .check = check,
    .plan = plan,
    .launch = launch,
};

static char names[MAX_COLUMNS][2][sizeof "columns[64].out"];

static void write_names(void) {
  for (unsigned i = 0; i < MAX_COLUMNS; ++i) {
    snprintf(names[i][0], sizeof names[i][0], "columns[%u].in", i);
    snprintf(names[i][1], sizeof names[i][1], "columns[%u].out", i);
  }
}

static wf_status list_columns(const struct details *own, size_t m, struct wfi_operand *operands) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, write_names);
  WFI_TRY(wfi_check_count("n", own->items));
  if (own->count > MAX_COLUMNS)
    return wfi_fail(WF_ERROR_ARGUMENT, "column_count is %zu; the limit is %d", own->count, MAX_COLUMNS);
  if (own->count > 0 && !own->columns)
    return wfi_fail(WF_ERROR_ARGUMENT, "`columns` is NULL, and column_count is %zu", own->count);
  for (size_t i = 0; i < own->count; ++i) {
    const wf_column *column = &own->columns[i];
    if (column->item_bytes < 1 || column->item_bytes > MAX_ITEM_BYTES)
      return wfi_fail(WF_ERROR_ARGUMENT, "columns[%zu].item_bytes is %zu; it must be from 1 to 2^30", i,
                      column->item_bytes);
    if ((m > own->items ? m : own->items) > SIZE_MAX / column->item_bytes)
      return wfi_fail(WF_ERROR_ARGUMENT, "the bytes of columns[%zu] overflow the address space", i);
    *operands++ = (struct wfi_operand){names[i][0], column->in, WF_U8, own->items * column->item_bytes,
                                       .use = WFI_READ};
    *operands++ =
        (struct wfi_operand){names[i][1], column->out, WF_U8, m * column->item_bytes, .use = WFI_WRITE};
  }
  return WF_OK;
}

wf_status wf_gather(wf_queue *queue, wf_type index_type, const void *indices, size_t m,
                    const wf_column *columns, size_t column_count, size_t n, const wf_options *options) {
  struct details own = {n, columns, column_count};
  struct wfi_operand operands[1 + 2 * MAX_COLUMNS];
  operands[0] = (struct wfi_operand){"indices", indices, index_type, m, .use = WFI_SOURCE};
  WFI_TRY(wfi_blame(__func__, list_columns(&own, m, operands + 1)));
  return wfi_run(&(struct wfi_call){&wfi_gather, __func__, queue, index_type, .n = m, .operands = operands,
                                    .operand_count = 1 + 2 * column_count, .details = &own},
                 options);
}
