/* Many bins, by way of buckets that each fit a block's shared memory, as hip/bins/buckets.hpp describes. */
#include "binned_array.h"

enum {
  LEAST_SLOT_BITS = 8,    /* for all the planes of one bin */
  LEAST_BUCKETS_BITS = 5, /* or a wave's lanes would queue at their counts */
  MOST_BUCKETS = WFI_BLOCK_BUCKETS * WFI_BLOCK_BUCKETS / 2,
  PARTS_A_BLOCK = 4, /* that a bucket may have before it is crowded */
  LEAST_PART_TILES = 2,
  NARROW_PLANE_BITS = 2, /* ordinary floats reach 4 planes, */
  WIDE_PLANE_BITS = 3,   /* and doubles 8 */
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }
static uint32_t bits_to_count(uint64_t count) { return count > 1 ? 64 - __builtin_clzll(count - 1) : 0; }

static const struct wfi_form holding_form = {"add_buckets", "wfi_holding_arguments", "bins/buckets.hpp",
                                             "user/user_code.hpp"};

/* So that a block is no larger than the bucket that it can hold. */
static uint64_t a_wide_bin_each(const wf_config *config, wf_type type, bool is_aligned) {
  (void)type;
  (void)is_aligned;
  return wfi_bytes_to_hold((uint64_t)config->block_size << WIDE_PLANE_BITS, sizeof(uint64_t),
                           config->block_size);
}

/* It is in no table. A block has a compute unit to itself, since the fewer the buckets, the faster the split.
 */
static const struct wfi_tunable tunable = {.name = "add_buckets",
                                           .only_type = WF_F32,
                                           .block_size = 1024,
                                           .thread_bytes = 16,
                                           .shared_bytes = a_wide_bin_each};

void wfi_list_bucket_kernels(wfi_build_in *add) {
  static const struct wfi_primitive holding = {&tunable, .form = &holding_form,
                                               .choose_kernel = wfi_take_given_terms};
  wfi_list_splitting_kernels(add);
  for (wf_type type = WF_F32; type <= WF_F64; ++type) {
    const struct wfi_term terms[WFI_TERMS] = {{"array_sink", .types = {type}},
                                              {"array_source", .types = {type}},
                                              {"exact_rule", .types = {type}},
                                              {.name = "rounding_rule"}};
    add((struct wfi_everyday_call){type, .details = terms, .step = &holding});
  }
}

static uint32_t usual_plane_bits(const struct wfi_bins *bins) {
  return !bins->is_exact                     ? bits_to_count(bins->planes)
         : bins->digits == WFI_NARROW_DIGITS ? NARROW_PLANE_BITS
                                             : WIDE_PLANE_BITS;
}

static uint64_t held_bytes(const struct wfi_bins *bins, uint32_t slot_bits, uint32_t bucket_bits) {
  return wfi_bytes_to_hold(UINT64_C(1) << slot_bits, bins->cached_word_bytes,
                           bins->is_exact ? UINT64_C(1) << bucket_bits : 0);
}

static void shape_buckets(const struct wfi_call *call, struct wfi_held_buckets *held) {
  const struct wfi_bins *bins = call->details;
  const uint64_t room = least(call->config.cache_bytes ? call->config.cache_bytes : UINT32_MAX,
                              call->queue->device.limits.shared_bytes);
  const uint32_t plane_bits = usual_plane_bits(bins);
  uint32_t slot_bits = LEAST_SLOT_BITS;
  while (held_bytes(bins, slot_bits + 1, slot_bits + 1 - plane_bits) <= room)
    ++slot_bits;
  const uint32_t bin_bits = most(bits_to_count(bins->count), LEAST_BUCKETS_BITS);
  held->bits = least(slot_bits - plane_bits, bin_bits - LEAST_BUCKETS_BITS);
  held->slot_bits = least(slot_bits, held->bits + bits_to_count(bins->planes));
  held->count = ((bins->count - 1) >> held->bits) + 1;
}

static uint64_t slab_words(const struct wfi_binned_array *own) {
  return (uint64_t)own->bins.planes << own->held.bits;
}

static void make_holding_step(const struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_binning_step *step = &own->adding;
  step->primitive = (struct wfi_primitive){.form = &holding_form, .choose_kernel = wfi_take_given_terms};
  step->call = wfi_finishing_step(call, &step->primitive, step->terms);
  step->terms[3] = step->terms[1];
  step->terms[1] = wfi_source_of(own->read_type);
  step->terms[2] = own->bins.rule;
  wfi_shape_binning_step(call, step, &tunable, WF_F32);
}

/* Each crowded bucket takes a slab, so the scratch limits how many there may be. */
bool wfi_buckets_fit(struct wfi_call *call, uint64_t budget) {
  enum { BYTES_A_BUCKET = 3 * sizeof(uint64_t) };
  struct wfi_binned_array *own = call->details;
  struct wfi_held_buckets *held = &own->held;
  const uint64_t items = call->n * wfi_width(call);
  make_holding_step(call);
  shape_buckets(call, held);
  const uint64_t split_bytes =
      wfi_split_bytes(items, own->read_type) * (held->count > WFI_BLOCK_BUCKETS ? 2 : 1) +
      held->count * BYTES_A_BUCKET;
  if (held->count > MOST_BUCKETS || held->count << held->bits > INT32_MAX || split_bytes > budget)
    return false;
  const uint64_t slabs = (budget - split_bytes) / (slab_words(own) * sizeof(uint64_t));
  const wf_config *shape = &own->adding.call.config;
  const uint64_t tile = most((uint64_t)shape->block_size * shape->items_per_thread, WFI_ALIGNED_ITEMS);
  const uint64_t even_share = items / call->queue->device.info.compute_units;
  const uint64_t part_tiles = least(even_share * 2 / 3, WFI_MOST_CACHED_ITEMS) / PARTS_A_BLOCK / tile;
  held->part_items = most(part_tiles, LEAST_PART_TILES) * tile;
  held->most_for_a_block =
      most(PARTS_A_BLOCK * held->part_items, slabs < held->count ? items / (slabs + 1) : 0);
  held->most_crowded = least(held->count, items / (held->most_for_a_block + 1));
  held->most_parts = held->most_crowded > 0 ? items / held->part_items + 2 * held->most_crowded : 0;
  return held->most_for_a_block <= WFI_MOST_CACHED_ITEMS;
}

static struct wfi_split *last_split(struct wfi_binned_array *own) {
  return &own->splits[own->held.count > WFI_BLOCK_BUCKETS];
}

static wf_status plan_splits(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  const struct wfi_held_buckets *held = &own->held;
  struct wfi_split *first = &own->splits[0];
  struct wfi_split *last = last_split(own);
  const uint64_t items = call->n * wfi_width(call);
  wfi_make_binning_step(call, &wfi_splitting_form, &last->step);
  last->buckets = (struct wfi_buckets){.room = items, .count = held->count, .bits = held->bits};
  if (last != first) {
    last->group_bits = bits_to_count(held->count) / 2;
    wfi_read_moved_items(own, &last->step);
    last->step.call.n = items;
    wfi_make_binning_step(call, &wfi_splitting_form, &first->step);
    first->buckets = (struct wfi_buckets){.room = items,
                                          .count = ((held->count - 1) >> last->group_bits) + 1,
                                          .bits = held->bits + last->group_bits};
    WFI_TRY(wfi_plan_split(call, first, own->read_type));
  }
  return wfi_plan_split(call, last, own->read_type);
}

wf_status wfi_plan_buckets(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  struct wfi_binning_step *step = &own->adding;
  WFI_TRY(plan_splits(call));
  WFI_TRY(wfi_plan_step(call, &step->call));
  call->kernel = step->call.kernel;
  call->config.block_size = step->call.config.block_size;
  call->config.items_per_thread = step->call.config.items_per_thread;
  call->shared_bytes = step->call.shared_bytes = held_bytes(&own->bins, own->held.slot_bits, own->held.bits);
  struct wfi_held_buckets *held = &own->held;
  held->at.count_and_parts = wfi_reserve(&step->call, WFI_PLAIN, sizeof(uint64_t));
  held->at.crowded = wfi_reserve(&step->call, WFI_PLAIN, held->most_crowded * sizeof(uint32_t));
  held->at.parts = wfi_reserve(&step->call, WFI_PLAIN, held->most_parts * sizeof(struct wfi_part));
  return wfi_plan_finishing(call, held->most_crowded << held->bits, 1);
}

static struct wfi_crowded_buckets crowded_buckets(const struct wfi_call *call) {
  const struct wfi_binned_array *own = call->details;
  const struct wfi_held_buckets *held = &own->held;
  return (struct wfi_crowded_buckets){wfi_plain_at(call, held->at.crowded),
                                      wfi_plain_at(call, held->at.parts),
                                      wfi_plain_at(call, held->at.count_and_parts),
                                      slab_words(own),
                                      held->most_for_a_block,
                                      held->part_items};
}

static wf_status launch_splits(struct wfi_binned_array *own) {
  struct wfi_split *first = &own->splits[0];
  struct wfi_split *last = last_split(own);
  WFI_TRY(wfi_launch_split(first, own->bins.finder));
  if (last == first)
    return WF_OK;
  last->step.call.in = first->step.call.out;
  last->step.call.options.device_n = (const void *)first->buckets.total;
  return wfi_launch_split(last,
                          (struct wfi_finder){first->buckets.bins, .count = own->bins.count, .width = 1});
}

static wf_status launch_holding(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  const struct wfi_held_buckets *held = &own->held;
  const struct wfi_split *split = last_split(own);
  struct wfi_call *step = &own->adding.call;
  struct wfi_holding_arguments arguments = {
      .finishing = wfi_finishing_arguments_of(call, wfi_slab_at(call, 0)),
      .finder.keys = split->buckets.bins,
      .buckets = split->buckets,
      .slots = 1U << held->slot_bits,
      .most_parts = held->most_parts,
  };
  struct wfi_finishing_arguments *finishing = &arguments.finishing;
  finishing->slab.bins = 1U << held->bits;
  finishing->crowded = split->crowded;
  step->in = split->step.call.out;
  WFI_TRY(wfi_launch_tiles(step, held->most_parts + held->count, &arguments.span, sizeof arguments));
  const uint64_t tiles_a_slab = (finishing->slab.bins - 1) / own->bins.finishing.tile_items + 1;
  return wfi_launch_tiles(&own->bins.finishing, held->most_crowded * tiles_a_slab, &finishing->span,
                          sizeof *finishing);
}

wf_status wfi_launch_buckets(struct wfi_call *call) {
  last_split(call->details)->crowded = crowded_buckets(call);
  wf_status status = launch_splits(call->details);
  if (status == WF_OK)
    status = launch_holding(call);
  if (status != WF_OK)
    wfi_scratch_distrust(&call->queue->scratch);
  return status;
}
