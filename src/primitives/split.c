#include "split.h"

const struct wfi_form wfi_splitting_form = {"split_by_bucket", "wfi_splitting_arguments", "bins/split.hpp",
                                            "user/histogram.hpp"};

static uint64_t bytes_to_split(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return wfi_bytes_to_split((uint64_t)config->block_size * config->items_per_thread, wf_type_size(type));
}

/* These are in no table. Each run of a bucket's items that a tile stores ends in parts of two memory sectors,
 * which cost an H100 as much as 150 bytes. So a tile is as large as can be, unless its runs are long anyway:
 * then two blocks on a compute unit are faster. */
#define SHAPE(bytes) \
  { \
    .name = "split_by_bucket", .knobs = WF_KNOB_ANY_SHAPE, .block_size = 1024, .thread_bytes = (bytes), \
    .shared_bytes = bytes_to_split \
  }
static const struct wfi_tunable large = SHAPE(80), small = SHAPE(32);

void wfi_list_splitting_kernels(wfi_build_in *add) {
  static const struct wfi_primitive steps[] = {
      {&small, .form = &wfi_splitting_form, .choose_kernel = wfi_take_given_terms},
      {&large, .form = &wfi_splitting_form, .choose_kernel = wfi_take_given_terms}};
  struct wfi_term terms[WFI_TERMS] = {{"array_source", .types = {WF_F32}}, {"by_index", .types = {WF_U32}}};
  add((struct wfi_everyday_call){WF_F32, .details = terms, .step = &steps[0]});
  add((struct wfi_everyday_call){WF_F32, .details = terms, .step = &steps[1]});
  terms[0].types[0] = WF_F64;
  add((struct wfi_everyday_call){WF_F64, .details = terms, .step = &steps[1]});
}

/* Wide keys take as many registers as wide items. */
static void choose_shape(const struct wfi_call *call, struct wfi_split *split, wf_type item_type) {
  enum { FEW_BUCKETS = 64 };
  const bool is_narrow = !split->step.call.lambda && wf_type_size(item_type) <= sizeof(float) &&
                         wf_type_size(split->step.terms[1].types[0]) == sizeof(uint32_t);
  const uint32_t in_a_tile = split->group_bits ? 1U << split->group_bits : split->buckets.count;
  wfi_shape_binning_step(call, &split->step, is_narrow && in_a_tile <= FEW_BUCKETS ? &small : &large,
                         is_narrow ? WF_F32 : WF_F64);
}

uint64_t wfi_split_bytes(uint64_t room, wf_type item_type) {
  return room * (sizeof(uint32_t) + wf_type_size(item_type));
}

wf_status wfi_plan_split(const struct wfi_call *call, struct wfi_split *split, wf_type item_type) {
  struct wfi_call *step = &split->step.call;
  const wf_type staged_type = item_type ? item_type : WF_U32;
  choose_shape(call, split, staged_type);
  WFI_TRY(wfi_plan_step(call, step));
  step->shared_bytes = bytes_to_split(&step->config, staged_type, true);
  const uint64_t buckets = split->buckets.count;
  wfi_reserve(step, WFI_COUNTERS, buckets * sizeof(uint64_t));
  split->at.total = wfi_reserve(step, WFI_PLAIN, sizeof(uint64_t));
  split->at.item_ranges = wfi_reserve(step, WFI_PLAIN, buckets * 2 * sizeof(uint64_t));
  split->at.bins = wfi_reserve(step, WFI_PLAIN, split->buckets.room * sizeof(uint32_t));
  split->at.items = wfi_reserve(step, WFI_PLAIN, split->buckets.room * wf_type_size(item_type));
  return WF_OK;
}

/* A block that counts hands over up to a thousand counts, which several tiles should share. */
static uint32_t tiles_to_count_at_once(const struct wfi_call *step, uint64_t tiles) {
  enum { BLOCKS_A_UNIT = 4, MOST = 2 };
  const uint64_t even_share = tiles / ((uint64_t)BLOCKS_A_UNIT * step->queue->device.info.compute_units) + 1;
  return even_share < MOST ? even_share : MOST;
}

wf_status wfi_launch_split(struct wfi_split *split, struct wfi_finder finder) {
  struct wfi_call *step = &split->step.call;
  split->buckets.item_ranges = wfi_plain_at(step, split->at.item_ranges);
  split->buckets.total = wfi_plain_at(step, split->at.total);
  split->buckets.bins = wfi_plain_at(step, split->at.bins);
  step->out = wfi_plain_at(step, split->at.items);
  const uint64_t tiles = (step->n * finder.width - 1) / step->tile_items + 1;
  struct wfi_splitting_arguments arguments = {
      .finder = finder,
      .reporter = step->reporter,
      .buckets = split->buckets,
      .crowded = split->crowded,
      .counts = (void *)wfi_slots(step).counters,
      .group_bits = split->group_bits,
      .padding = split->aligns_buckets ? WFI_ALIGNED_ITEMS - 1 : 0,
      .tiles_a_block = tiles_to_count_at_once(step, tiles),
  };
  const uint64_t blocks[] = {[WFI_COUNT_BUCKETS] = (tiles - 1) / arguments.tiles_a_block + 1,
                             [WFI_PLACE_BUCKETS] = (split->buckets.count - 1) / WFI_BLOCK_BUCKETS + 1,
                             [WFI_MOVE_ITEMS] = tiles};
  struct wfi_call each = *step;
  for (; arguments.phase <= WFI_MOVE_ITEMS; ++arguments.phase) {
    each.shared_bytes = arguments.phase == WFI_MOVE_ITEMS ? step->shared_bytes : wfi_bytes_to_split(0, 0);
    WFI_TRY(wfi_launch_tiles(&each, blocks[arguments.phase], &arguments.span, sizeof arguments));
  }
  return WF_OK;
}
