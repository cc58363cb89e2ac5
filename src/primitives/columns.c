/* Scans and reductions with options.width. The public functions are those of the plain and segmented calls.
 */
#include "columns.h"

#include "range.h"
#include "segment_list.h"

enum { LINE_BYTES = 128 };

static uint64_t mean_rows(const struct wfi_call *call) {
  const wf_segments *segments = call->details;
  return !segments ? call->n : segments->count > 0 ? call->n / segments->count : UINT64_MAX;
}

/* A work-item pays for all of its items, even where a segment has few. A lone one is a CPU's, whose cache
 * must keep its rows until the next column's turn. */
void wfi_adapt_to_segments(const struct wfi_call *call, wf_config *entry) {
  enum { FEW = 4, SERIAL = 64 };
  const uint64_t mean = mean_rows(call);
  const bool is_serial = entry->block_size == 1 && (wfi_width(call) > 1 || mean <= (uint64_t)8 * SERIAL);
  const uint32_t most = mean <= (uint64_t)2 * FEW ? FEW : is_serial ? SERIAL : UINT32_MAX;
  if (entry->items_per_thread > most)
    entry->items_per_thread = most;
}

void wfi_list_column_shapes(wfi_build_in *add, struct wfi_everyday_call call) {
  static const wf_segments endless = {.count = 0};
  static const wf_segments empty = {.count = UINT64_MAX};
  for (call.width = 1, call.details = &endless; call.width <= 2; ++call.width)
    add(call);
  call.width = 1;
  call.details = &empty;
  add(call);
}

static void list_sums(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    wfi_list_column_shapes(add, (struct wfi_everyday_call){type, type, .op = WF_SUM});
}

static struct wfi_teams teams_of(const struct wfi_call *call) {
  const uint64_t width = wfi_width(call);
  const uint64_t block_size = call->config.block_size;
  const uint64_t item_bytes = wf_type_size(call->type);
  const uint64_t wave_size = call->queue->device.limits.wave_size;
  const uint64_t line = wave_size * item_bytes < LINE_BYTES ? LINE_BYTES / item_bytes : wave_size;
  const uint64_t wanted = width <= 2 * line ? width : line;
  const uint64_t across = wanted < block_size ? wanted : block_size;
  const struct wfi_divisor by_across = wfi_divisor((uint32_t)across);
  unsigned down_bits = 0;
  while (across << (down_bits + 1) <= block_size &&
         (uint64_t)call->config.items_per_thread << down_bits < mean_rows(call))
    ++down_bits;
  return (struct wfi_teams){width,
                            (width - 1) / by_across.divisor + 1,
                            by_across,
                            down_bits,
                            (unsigned)(block_size / by_across.divisor >> down_bits),
                            .transposes = down_bits > 0 && width * item_bytes < LINE_BYTES / 2};
}

static unsigned chunk_bits(const struct wfi_call *call, const struct wfi_teams *teams) {
  return (unsigned)__builtin_ctz(call->config.items_per_thread) + teams->down_bits;
}

/* A total for each work-item, and then the rows that teams exchange. */
static uint64_t most_shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return (uint64_t)config->block_size * (config->items_per_thread + 2) * wfi_accumulator_size(type);
}

/* The slots start with a word for the check of the offsets. */
void wfi_plan_columns(struct wfi_call *call, bool has_offsets) {
  const struct wfi_teams teams = teams_of(call);
  const uint64_t chunk_rows = UINT64_C(1) << chunk_bits(call, &teams);
  const bool exchanges = teams.transposes && call->total_bytes == 0;
  call->shared_bytes = (uint32_t)(exchanges ? most_shared_bytes(&call->config, call->out_type, false)
                                            : call->config.block_size * wfi_total_bytes(call));
  if (!has_offsets && (call->n == 0 || mean_rows(call) <= chunk_rows))
    return;
  const uint64_t chunks = call->n / chunk_rows;
  const uint64_t nodes = chunks + 2 * (chunks >> WFI_COLUMN_GROUP_BITS);
  wfi_reserve(call, WFI_COUNTERS, sizeof(uint32_t));
  wfi_reserve(call, WFI_SLOTS,
              (WFI_MIN_SLOT_WORDS + nodes * teams.width * ((wfi_total_bytes(call) + 3) / 4)) *
                  sizeof(uint64_t));
}

struct wfi_column_arguments wfi_column_arguments_of(const struct wfi_call *call) {
  struct wfi_tagged_slots slots = wfi_slots(call);
  slots.words = slots.words ? slots.words + WFI_MIN_SLOT_WORDS : NULL;
  return (struct wfi_column_arguments){
      .slots = slots,
      .teams = teams_of(call),
      .segments = call->details ? wfi_segment_list_of(call)
                                : (struct wfi_segment_list){.count = 1, .row_items = call->n},
      .reporter = call->reporter,
      .total = call->options.total,
      .exclusive = call->variant,
      .init = call->init,
  };
}

wf_status wfi_launch_columns(struct wfi_call *call, struct wfi_column_arguments *arguments) {
  const struct wfi_segment_list *segments = &arguments->segments;
  const struct wfi_teams *teams = &arguments->teams;
  if (segments->count == 0)
    return WF_OK;
  if (call->reporter.to) {
    arguments->bad_block = wfi_slots(call).words;
    arguments->phase = WFI_CHECK;
    WFI_TRY(wfi_launch_tiles(call,
                             (segments->count - 1) / wfi_checked_by_a_block(call->config.block_size) + 1,
                             &arguments->span, sizeof *arguments));
  }
  const uint64_t places =
      wfi_chunk_places(segments->offsets != NULL, segments->count,
                       segments->offsets ? call->n : segments->row_items, chunk_bits(call, teams));
  arguments->phase = WFI_CHUNKS;
  return wfi_launch_tiles(call, (places * teams->strips - 1) / teams->in_block + 1, &arguments->span,
                          sizeof *arguments);
}

static wf_status plan(struct wfi_call *call) {
  wfi_plan_columns(call, call->details && ((const wf_segments *)call->details)->offsets);
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_column_arguments arguments = wfi_column_arguments_of(call);
  return wfi_launch_columns(call, &arguments);
}

const struct wfi_tunable wfi_column_scan_tunable = {
    .id = WF_PRIMITIVE_COLUMN_SCAN,
    .name = "column_scan",
    .knobs = WF_KNOB_PREFETCH,
    .block_size = 256,
    .thread_bytes = 128,
    .shared_bytes = most_shared_bytes,
};

const struct wfi_tunable wfi_column_reduce_tunable = {
    .id = WF_PRIMITIVE_COLUMN_REDUCE,
    .name = "column_reduce",
    .knobs = WF_KNOB_PREFETCH,
    .block_size = 256,
    .thread_bytes = 128,
    .shared_bytes = most_shared_bytes,
};

const struct wfi_form wfi_column_scan_form = {"column_scan", "wfi_column_arguments", "primitives/columns.hpp",
                                              "user/user_code.hpp"};
const struct wfi_form wfi_column_reduce_form = {"column_reduce", "wfi_column_arguments",
                                                "primitives/columns.hpp", "user/user_code.hpp"};

const struct wfi_primitive wfi_column_scan = {WFI_COLUMN_SCAN_PARTS, .list_built_ins = list_sums,
                                              .plan = plan, .launch = launch};
const struct wfi_primitive wfi_column_reduce = {WFI_COLUMN_REDUCE_PARTS, .list_built_ins = list_sums,
                                                .plan = plan, .launch = launch};
