#include "binned_array.h"

#include "base/types.h"
#include <string.h>

/* The planes that real data touch then stay in the L2 cache of a large GPU. */
enum { EXACT_SLAB_BINS = 1 << 20, SLAB_BINS = 1 << 21 };
enum { LEAST_SPLIT_SLAB_BYTES = 32 << 20 };

const struct wfi_form wfi_adding_form = {"add_to_bins", "wfi_adding_arguments", "bins/add.hpp",
                                         "user/histogram.hpp"};

struct wfi_term wfi_source_of(wf_type item_type) {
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
  own->source = wfi_source_of(own->read_type);
}

void wfi_make_binning_step(const struct wfi_call *call, const struct wfi_form *form,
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

void wfi_read_moved_items(const struct wfi_binned_array *own, struct wfi_binning_step *step) {
  step->terms[0] = wfi_source_of(own->read_type);
  step->terms[1] = (struct wfi_term){"by_index", .types = {WF_U32}};
  step->call.function = step->call.options.map = NULL;
  step->call.options.device_n = NULL;
  step->call.lambda = 0;
}

static uint64_t room_to_split_by_slab(const struct wfi_call *call) {
  return call->n * wfi_width(call) + (uint64_t)WFI_BLOCK_BUCKETS * WFI_ALIGNED_ITEMS;
}

static wf_status plan_split_by_slab(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_split *split = &own->splits[0];
  uint32_t bits = __builtin_ctzll(own->bins.slab_bins);
  while ((own->bins.count - 1) >> bits >= WFI_BLOCK_BUCKETS)
    ++bits;
  wfi_make_binning_step(call, &wfi_splitting_form, &split->step);
  split->buckets = (struct wfi_buckets){
      .room = room_to_split_by_slab(call), .count = ((own->bins.count - 1) >> bits) + 1, .bits = bits};
  split->aligns_buckets = true;
  wfi_read_moved_items(own, &own->adding);
  return wfi_plan_split(call, split, own->read_type);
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
  struct wfi_split *split = &own->splits[0];
  if (split->step.call.kernel) {
    if (slab.first_bin == 0)
      WFI_TRY(wfi_launch_split(split, own->bins.finder));
    const uint64_t bucket = slab.first_bin >> split->buckets.bits;
    arguments.span.in = split->step.call.out;
    arguments.span.n = split->buckets.room;
    arguments.slab.first_bin = (uint32_t)slab.first_bin;
    arguments.finder = (struct wfi_finder){split->buckets.bins, split->buckets.item_ranges + 2 * bucket,
                                           .count = UINT64_MAX, .width = 1};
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

/* Below this, a block's cache catches most items, or they are too few to repay the launches of a split. */
static uint64_t bins_worth_buckets(const struct wfi_call *call, uint64_t slab_bins) {
  enum { CACHED_BINS = 1 << 10, MANY_ITEMS = 1 << 21 };
  const struct wfi_bins *bins = call->details;
  if (call->config.split_bins)
    return call->config.split_bins;
  if (call->config.slab_bins)
    return UINT64_MAX;
  if (bins->is_exact && call->n * wfi_width(call) >= MANY_ITEMS)
    return CACHED_BINS + 1;
  return 2 * slab_bins + 1;
}

/* Splitting costs about as much as reading the items for two more slabs. */
wf_status wfi_plan_binned_array(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_bins *bins = &own->bins;
  bins->add = add_items;
  own->splits[0] = own->splits[1] = (struct wfi_split){0};
  wfi_choose_rule(call);
  const uint64_t usual = bins->is_exact ? EXACT_SLAB_BINS : SLAB_BINS;
  const uint64_t all = wfi_bins_budget(call, input_bytes(call));
  const uint64_t for_slabs = bins->are_shared ? wfi_bins_budget(call, 0) : all;
  const uint64_t slab_bins = wfi_slab_bins_within(call, for_slabs, usual);
  const bool may_split = own->has_any_order && call->n > 0;
  own->holds_buckets = may_split && !bins->are_shared && bins->count >= bins_worth_buckets(call, slab_bins) &&
                       wfi_buckets_fit(call, all);
  if (own->holds_buckets)
    return wfi_plan_buckets(call);

  const uint64_t split_bytes = wfi_split_bytes(room_to_split_by_slab(call), own->read_type);
  const uint64_t beside_split = split_bytes + (bins->are_shared ? for_slabs : LEAST_SPLIT_SLAB_BYTES);
  const bool splits = may_split && beside_split <= all && bins->count >> 31 < WFI_BLOCK_BUCKETS &&
                      bins->count > 2 * slab_bins;
  WFI_TRY(wfi_plan_slabs(call, splits && !bins->are_shared ? all - split_bytes : for_slabs, usual));
  wfi_make_binning_step(call, &wfi_adding_form, &own->adding);
  if (splits)
    WFI_TRY(plan_split_by_slab(call));
  return plan_adding(call);
}

wf_status wfi_launch_binned_array(struct wfi_call *call) {
  const struct wfi_binned_array *own = call->details;
  return own->holds_buckets ? wfi_launch_buckets(call) : wfi_launch_slabs(call);
}
