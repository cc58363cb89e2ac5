#include "bins.h"

#include "base/types.h"
#include "config/config.h"
#include <string.h>

enum {
  CACHE_BYTES = 50 << 10,
  LEAST_CACHE_BYTES = 64,
  MOST_SLAB_WORDS = 1 << 30,
  MOST_COPIES = 32,
  FREE_BYTES = 60 << 20
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t power_of_two_within(uint64_t x) { return UINT64_C(1) << (63 - __builtin_clzll(x | 1)); }

wf_status wfi_check_bins(struct wfi_call *call) {
  const wf_options *options = &call->options;
  if (call->op == WF_EXACT_SUM)
    call->op = WF_SUM;
  if (wfi_definition(WFI_OP, call->op))
    return wfi_fail(WF_ERROR_ARGUMENT, "the order of the items might change what a created operator gives; "
                                       "use a built-in one");
  if (call->op == WF_PRODUCT && wfi_is_float(call->out_type))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the order of the items would change a product of floats; use WF_SUM, WF_MIN or WF_MAX");
  if (options->accumulate > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.accumulate is %u; it must be 0 or 1",
                    (unsigned)options->accumulate);
  if (options->accumulate && (options->init || options->store))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.accumulate starts each bin from `out`, so options.%s must be NULL",
                    options->init ? "init" : "store");
  return WF_OK;
}

/* Only `min` and `max` read a sign. */
static struct wfi_term wrapping_rule(wf_op op, wf_type type) {
  static const char *const names[] = {"sum_rule", "min_rule", "max_rule", "product_rule",
                                      "and_rule", "or_rule",  "xor_rule"};
  return (struct wfi_term){names[op - WF_SUM],
                           .types = {op == WF_MIN || op == WF_MAX ? type : wfi_unsigned(type)}};
}

static bool may_start_from_minus_zero(const struct wfi_call *call) {
  return call->options.accumulate || call->init.bytes[0] == UINT64_C(1)
                                                                << (8 * wf_type_size(call->out_type) - 1);
}

void wfi_choose_rule(struct wfi_call *call) {
  struct wfi_bins *bins = call->details;
  bins->finder.width = wfi_width(call);
  bins->count = call->queue->pretended_outputs ? call->queue->pretended_outputs
                                               : bins->finder.count * bins->finder.width;
  bins->is_exact = call->op == WF_SUM && bins->item_type && wfi_is_float(call->out_type);
  if (bins->is_exact) {
    const bool is_narrow = wfi_is_float(bins->item_type) && bins->item_type != WF_F64;
    bins->rule = (struct wfi_term){"exact_rule", .types = {is_narrow ? WF_F32 : WF_F64}};
    bins->first_digit = is_narrow ? WFI_NARROW_FIRST_DIGIT : WFI_WIDE_FIRST_DIGIT;
    bins->digits = is_narrow ? WFI_NARROW_DIGITS : WFI_WIDE_DIGITS;
    bins->planes = bins->digits + WFI_EXTRA_PLANES;
    bins->cached_word_bytes = sizeof(uint64_t);
    bins->marks_hits = may_start_from_minus_zero(call);
    return;
  }
  /* A block's count fits 32 bits, whatever the output's type. */
  const wf_type type = call->op == WF_SUM && !bins->item_type ? WF_U32 : call->out_type;
  bins->rule = wrapping_rule(call->op, type);
  bins->digits = 1;
  bins->planes = call->op == WF_PRODUCT ? 2 : 1;
  bins->cached_word_bytes = call->op == WF_PRODUCT ? sizeof(uint64_t) : wfi_accumulator_size(type);
}

uint64_t wfi_bins_budget(const struct wfi_call *call, uint64_t input_bytes) {
  const struct wfi_bins *bins = call->details;
  return FREE_BYTES + 3 * (input_bytes + bins->count * wf_type_size(call->out_type)) -
         call->plan->bytes[WFI_PLAIN];
}

/* Devices that share bins may have different tables. */
uint64_t wfi_slab_bins_within(const struct wfi_call *call, uint64_t budget, uint64_t usual_bins) {
  const struct wfi_bins *bins = call->details;
  const uint64_t most = call->config.slab_bins && !bins->are_shared ? call->config.slab_bins : usual_bins;
  const uint64_t fitting = least(most, least(MOST_SLAB_WORDS, budget / sizeof(uint64_t)) / bins->planes);
  return bins->count <= fitting ? bins->count : power_of_two_within(fitting);
}

/* By default, two blocks fit a compute unit. */
static uint64_t room_for_cache(const struct wfi_call *call) {
  const uint64_t limit = call->queue->device.limits.shared_bytes;
  const uint64_t wished = call->config.cache_bytes;
  return wished == 0                  ? least(CACHE_BYTES, limit / 2)
         : wished < LEAST_CACHE_BYTES ? LEAST_CACHE_BYTES
                                      : least(wished, limit);
}

/* A slot without a tag cannot tell items that cancel from none. */
static void shape_cache(const struct wfi_call *call, struct wfi_bins *bins) {
  const uint64_t room = room_for_cache(call);
  const uint64_t words = (bins->slab_bins + 1) * (bins->is_exact ? bins->digits : bins->planes);
  const uint64_t fitting = room / bins->cached_word_bytes;
  struct wfi_cache_shape *cache = &bins->cache;
  cache->has_tags = words > fitting || bins->marks_hits;
  const uint32_t slot_bytes = bins->cached_word_bytes + cache->has_tags * sizeof(uint32_t);
  if (cache->has_tags) {
    cache->slots = power_of_two_within(room / slot_bytes);
  } else {
    cache->copy_bits = __builtin_ctzll(
        power_of_two_within(least(fitting / words, least(call->config.block_size, MOST_COPIES))));
    cache->slots = words << cache->copy_bits;
  }
  bins->cache_bytes = cache->slots * slot_bytes;
}

void wfi_take_given_terms(const struct wfi_call *step, struct wfi_key *key) {
  memcpy(key->terms, step->details, sizeof key->terms);
}

void wfi_shape_binning_step(const struct wfi_call *call, struct wfi_binning_step *step,
                            const struct wfi_tunable *tunable, wf_type type) {
  const struct wfi_limits *limits = call->queue->tables.limits;
  const bool is_given = call->options.config && call->options.config->block_size;
  step->primitive.tunable = tunable;
  step->call.report.table = NULL;
  step->call.config = is_given ? call->config : wfi_default_config(tunable, type, limits);
  wfi_config_shrink(&step->call.config, tunable, type, limits);
}

/* It is in no table: a work-item for each bin serves every GPU. */
static const struct wfi_primitive finishing = {
    .tunable =
        &(const struct wfi_tunable){
            .name = "finish_bins", .only_type = WF_F32, .block_size = 256, .thread_bytes = 4},
    .form = &(const struct wfi_form){"finish_bins", "wfi_finishing_arguments", "bins/finish.hpp",
                                     "user/user_code.hpp"},
    .choose_kernel = wfi_take_given_terms,
};

static void choose_finishing(const struct wfi_call *call, struct wfi_term terms[WFI_TERMS]) {
  const bool rounds = call->op == WF_SUM && wfi_is_float(call->out_type);
  terms[1] = rounds ? (struct wfi_term){.name = "rounding_rule"} : wrapping_rule(call->op, call->out_type);
  terms[0] = wfi_sink_term(call, rounds ? call->out_type : terms[1].types[0]);
}

void wfi_list_finishing_kernels(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type) {
    struct wfi_term terms[WFI_TERMS] = {0};
    choose_finishing(&(struct wfi_call){.op = WF_SUM, .out_type = type}, terms);
    add((struct wfi_everyday_call){type, .details = terms, .step = &finishing});
  }
}

struct wfi_call wfi_finishing_step(const struct wfi_call *call, const struct wfi_primitive *primitive,
                                   struct wfi_term terms[WFI_TERMS]) {
  choose_finishing(call, terms);
  return (struct wfi_call){primitive,
                           .type = call->out_type,
                           .n = call->n,
                           .details = terms,
                           .options = {.store = call->options.store, .device_n = call->options.device_n},
                           .out_type = call->out_type,
                           .store = call->store,
                           .out = call->out,
                           .outputs = call->outputs,
                           .sink_type = call->sink_type,
                           .starts_early = true};
}

/* Words lie among the counters, which every call leaves at zero. So a warm queue never clears them. */
wf_status wfi_plan_finishing(struct wfi_call *call, uint64_t bins_at_once, uint64_t turns) {
  struct wfi_bins *bins = call->details;
  bins->finishing = wfi_finishing_step(call, &finishing, bins->finishing_terms);
  WFI_TRY(wfi_plan_step(call, &bins->finishing));
  wfi_reserve(&bins->finishing, WFI_COUNTERS, bins_at_once * bins->planes * sizeof(uint64_t));
  wfi_reserve(&bins->finishing, WFI_SLOTS, bins->is_exact ? turns * WFI_IN_USE_WORDS * sizeof(uint64_t) : 0);
  return WF_OK;
}

wf_status wfi_plan_slabs(struct wfi_call *call, uint64_t budget, uint64_t usual_slab_bins) {
  struct wfi_bins *bins = call->details;
  bins->slab_bins = wfi_slab_bins_within(call, budget, usual_slab_bins);
  bins->slabs = bins->count > 0 ? (bins->count - 1) / bins->slab_bins + 1 : 1;
  shape_cache(call, bins);
  return wfi_plan_finishing(call, bins->slab_bins, bins->slabs);
}

struct wfi_slab wfi_slab_at(const struct wfi_call *call, uint64_t index) {
  const struct wfi_bins *bins = call->details;
  const struct wfi_tagged_slots slots = wfi_slots(&bins->finishing);
  const uint64_t first = index * bins->slab_bins;
  return (struct wfi_slab){(void *)slots.counters,
                           bins->is_exact ? slots.words + WFI_IN_USE_WORDS * index : NULL,
                           first,
                           (unsigned)least(bins->slab_bins, bins->count - first),
                           slots.tag,
                           bins->marks_hits};
}

struct wfi_finishing_arguments wfi_finishing_arguments_of(const struct wfi_call *call, struct wfi_slab slab) {
  const struct wfi_bins *bins = call->details;
  return (struct wfi_finishing_arguments){
      .span.out = call->out,
      .slab = slab,
      .finder = bins->finder,
      .reporter = call->reporter,
      .init = call->init,
      .first_digit = bins->first_digit,
      .digits = bins->digits,
      .accumulates = call->options.accumulate,
  };
}

wf_status wfi_finish_slab(struct wfi_call *call, struct wfi_slab slab) {
  struct wfi_bins *bins = call->details;
  struct wfi_finishing_arguments arguments = wfi_finishing_arguments_of(call, slab);
  const uint64_t tiles = (slab.bins + bins->finishing.tile_items - 1) / bins->finishing.tile_items;
  return wfi_launch_tiles(&bins->finishing, tiles, &arguments.span, sizeof arguments);
}

wf_status wfi_launch_slabs(struct wfi_call *call) {
  const struct wfi_bins *bins = call->details;
  wf_status status = WF_OK;
  for (uint64_t index = 0; status == WF_OK && index < bins->slabs; ++index) {
    const struct wfi_slab slab = wfi_slab_at(call, index);
    status = bins->add(call, slab);
    if (status == WF_OK)
      status = wfi_finish_slab(call, slab);
  }
  if (status != WF_OK)
    wfi_scratch_distrust(&call->queue->scratch);
  return status;
}
