#include "binned_array.h"

#include "base/types.h"
#include <string.h>

/* The planes that real data touch then stay in the L2 cache of a large GPU. */
enum { EXACT_SLAB_BINS = 1 << 20, SLAB_BINS = 1 << 21 };
enum { LEAST_SPLIT_SLAB_BYTES = 32 << 20 };

uint64_t wfi_most_bytes_to_split(const wf_config *config, wf_type type, bool is_aligned) {
  (void)type; /* a map's items are doubles, whatever the type */
  (void)is_aligned;
  return wfi_bytes_to_split((uint64_t)config->block_size * config->items_per_thread, sizeof(double));
}

const struct wfi_form wfi_adding_form = {"add_to_bins", "wfi_adding_arguments", "bins/add.hpp",
                                         "user/histogram.hpp"};
static const struct wfi_form splitting_form = {"split_by_bucket", "wfi_splitting_arguments", "bins/split.hpp",
                                               "user/histogram.hpp"};

static struct wfi_term source_of(wf_type item_type) {
  return item_type ? (struct wfi_term){"array_source", .types = {item_type}}
                   : (struct wfi_term){.name = "ones"};
}

/* A map's result is not narrowed before an exact sum. */
void wfi_take_items(struct wfi_call *call, bool has_items) {
  struct wfi_binned_array *own = call->details;
  const bool rounds = call->op == WF_SUM && wfi_is_float(call->out_type);
  if (call->options.map && !own->mapped_type) {
    own->bins.item_type = own->read_type = rounds ? WF_F64 : call->out_type;
    own->source = (struct wfi_term){"mapped_source", {call->type, own->bins.item_type}, call->lambda};
    return;
  }
  const bool moves_bits =
      call->op != WF_MIN && call->op != WF_MAX && wfi_unsigned(call->type) == wfi_unsigned(call->out_type);
  own->read_type = !has_items ? 0 : moves_bits ? wfi_unsigned(call->type) : call->type;
  /* A share with no items may have no array, and must still have the others' kind of bins. */
  own->bins.item_type = own->bins.are_shared ? call->type : own->read_type;
  own->source = source_of(own->read_type);
}

/* A step that reads the caller's items, with any map. */
static void make_step(const struct wfi_call *call, const struct wfi_form *form,
                      struct wfi_binning_step *step) {
  const struct wfi_binned_array *own = call->details;
  *step = (struct wfi_binning_step){
      {call->primitive->tunable, .form = form, .choose_kernel = wfi_take_given_terms},
      {own->source, own->finder},
      *call};
  step->call.primitive = &step->primitive;
  step->call.details = step->terms;
  step->call.type = own->mapped_type ? own->mapped_type : call->type;
  step->call.options.store = NULL;
  step->call.store = 0;
  step->call.starts_early = true;
}

static uint64_t split_bytes(const struct wfi_binned_array *own) {
  return own->split_room * (sizeof(uint32_t) + wf_type_size(own->read_type));
}

static wf_status plan_splitting(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  own->bucket_bits = __builtin_ctzll(own->bins.slab_bins);
  while ((own->bins.count - 1) >> own->bucket_bits >= WFI_MOST_BUCKETS)
    ++own->bucket_bits;
  own->buckets = ((own->bins.count - 1) >> own->bucket_bits) + 1;
  make_step(call, &splitting_form, &own->splitting);
  struct wfi_call *step = &own->splitting.call;
  WFI_TRY(wfi_plan_step(call, step));
  step->shared_bytes =
      wfi_bytes_to_split(step->tile_items, own->read_type ? wf_type_size(own->read_type) : sizeof(uint32_t));
  wfi_reserve(step, WFI_COUNTERS, own->buckets * sizeof(uint64_t));
  own->at.item_ranges = wfi_reserve(step, WFI_PLAIN, own->buckets * 2 * sizeof(uint64_t));
  own->at.bins_in_bucket = wfi_reserve(step, WFI_PLAIN, own->split_room * sizeof(uint32_t));
  own->at.items = wfi_reserve(step, WFI_PLAIN, own->split_room * wf_type_size(own->read_type));

  own->adding.terms[0] = source_of(own->read_type);
  own->adding.terms[1] = (struct wfi_term){"by_index", .types = {WF_U32}};
  struct wfi_call *adding = &own->adding.call;
  adding->function = adding->options.map = NULL;
  adding->options.device_n = NULL;
  adding->lambda = 0;
  return WF_OK;
}

/* As many blocks as run at once, since each clears and flushes a cache. */
static wf_status plan_adding(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  own->adding.terms[2] = own->bins.rule;
  WFI_TRY(wfi_plan_step(call, &own->adding.call));
  call->kernel = own->adding.call.kernel;
  call->config = own->adding.call.config;
  call->report.table = own->adding.call.report.table;
  call->shared_bytes = own->adding.call.shared_bytes = own->bins.cache_bytes;
  WFI_TRY(wfi_blocks_at_once(&own->adding.call, &own->blocks));
  const uint64_t items = call->n * wfi_width(call);
  const uint64_t tiles = (items + own->adding.call.tile_items - 1) / own->adding.call.tile_items;
  const uint64_t fewest = items / (WFI_MOST_CACHED_ITEMS / 2) + 1;
  own->blocks = fewest > own->blocks ? fewest : own->blocks;
  own->blocks = tiles < own->blocks ? tiles : own->blocks;
  return WF_OK;
}

static wf_status split_items(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_call *step = &own->splitting.call;
  struct wfi_splitting_arguments arguments = {
      .finder = own->bins.finder,
      .reporter = call->reporter,
      .counts = (void *)wfi_slots(step).counters,
      .item_ranges = wfi_plain_at(call, own->at.item_ranges),
      .bins_in_bucket = wfi_plain_at(call, own->at.bins_in_bucket),
      .room = own->split_room,
      .buckets = own->buckets,
      .bucket_bits = own->bucket_bits,
  };
  step->out = wfi_plain_at(call, own->at.items);
  const uint64_t tiles = (call->n * wfi_width(call) - 1) / step->tile_items + 1;
  for (; arguments.phase <= WFI_MOVE_ITEMS; ++arguments.phase)
    WFI_TRY(wfi_launch_tiles(step, arguments.phase == WFI_PLACE_BUCKETS ? 1 : tiles, &arguments.span,
                             sizeof arguments));
  return WF_OK;
}

static uint32_t launch_once(void *blocks, void *arguments) {
  (void)arguments;
  const uint32_t count = *(uint32_t *)blocks;
  *(uint32_t *)blocks = 0;
  return count;
}

static wf_status add_items(struct wfi_call *call, struct wfi_slab slab) {
  struct wfi_binned_array *own = call->details;
  struct wfi_adding_arguments arguments = {
      {call->in, .device_n = wfi_device_n(&own->adding.call), .n = call->n, .blocks = own->blocks},
      slab,
      own->bins.cache,
      own->bins.finder,
      call->reporter};
  if (own->splitting.call.kernel) {
    if (slab.first_bin == 0)
      WFI_TRY(split_items(call));
    const uint64_t bucket = slab.first_bin >> own->bucket_bits;
    const unsigned long long *item_ranges = wfi_plain_at(call, own->at.item_ranges);
    arguments.span.in = own->splitting.call.out;
    arguments.span.n = own->split_room;
    arguments.slab.first_bin -= bucket << own->bucket_bits;
    arguments.finder = (struct wfi_finder){wfi_plain_at(call, own->at.bins_in_bucket),
                                           item_ranges + 2 * bucket, .count = UINT64_MAX, .width = 1};
  }
  return wfi_launch_each(&own->adding.call, &arguments, sizeof arguments, launch_once,
                         &(uint32_t){own->blocks});
}

static uint64_t input_bytes(const struct wfi_call *call) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < call->operand_count; ++i)
    if (!(call->operands[i].use & WFI_WRITE))
      bytes += call->operands[i].count * wf_type_size(call->operands[i].type);
  return bytes;
}

/* Splitting costs about as much as reading the items for two more slabs. */
wf_status wfi_plan_binned_array(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_bins *bins = &own->bins;
  bins->add = add_items;
  wfi_choose_rule(call);
  own->split_room = call->n * wfi_width(call) + (uint64_t)WFI_MOST_BUCKETS * WFI_ALIGNED_ITEMS;
  const uint64_t usual = bins->is_exact ? EXACT_SLAB_BINS : SLAB_BINS;
  const uint64_t all = wfi_bins_budget(call, input_bytes(call));
  const uint64_t for_slabs = bins->are_shared ? wfi_bins_budget(call, 0) : all;
  const uint64_t beside_split = split_bytes(own) + (bins->are_shared ? for_slabs : LEAST_SPLIT_SLAB_BYTES);
  const bool splits = own->has_any_order && call->n > 0 && beside_split <= all &&
                      bins->count >> 32 < WFI_MOST_BUCKETS &&
                      bins->count > 2 * wfi_slab_bins_within(call, for_slabs, usual);
  WFI_TRY(wfi_plan_slabs(call, splits && !bins->are_shared ? all - split_bytes(own) : for_slabs, usual));
  make_step(call, &wfi_adding_form, &own->adding);
  if (splits)
    WFI_TRY(plan_splitting(call));
  return plan_adding(call);
}
