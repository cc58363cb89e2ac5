/* The call's n is the number of needles, and its variant tells the upper bound from the lower. */
#include "call/call.h"
#include <primitives/bound_arguments.h>

static wf_type index_type_of(const struct wfi_call *call) { return *(const wf_type *)call->details; }
static uint64_t sorted_count(const struct wfi_call *call) { return call->operands[WFI_BOUND_SORTED].count; }

static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  const unsigned bytes = (unsigned)wf_type_size(type);
  return (uint64_t)bytes << wfi_sample_levels((uint64_t)config->block_size * config->items_per_thread, bytes);
}

/* Without a map the kernel holds integers with no sign, and `flip` gives them their order. */
static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  if (!call->lambda)
    key->terms[0].types[0] = wfi_unsigned(call->type);
  key->terms[1] = wfi_sink_term(call, wfi_unsigned(index_type_of(call)));
}

static void list_built_ins(wfi_build_in *add) {
  static const wf_type index_types[] = {WF_U32, WF_U64};
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    for (size_t i = 0; i < sizeof index_types / sizeof *index_types; ++i)
      add((struct wfi_everyday_call){type, type, .details = &index_types[i]});
}

static wf_status check(struct wfi_call *call) {
  WFI_TRY(wfi_check_index_type("index_type", index_type_of(call)));
  WFI_TRY(wfi_check_count("n", sorted_count(call)));
  WFI_TRY(wfi_check_count("m", call->n));
  if (sorted_count(call) + call->options.index_base > wfi_largest(index_type_of(call)))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "n%s is %zu, which the index_type %s does not hold; use one of 64 bits",
                    call->options.index_base ? " + 1" : "",
                    (size_t)sorted_count(call) + call->options.index_base, wf_type_name(index_type_of(call)));
  return WF_OK;
}

/* They pay where the items outgrow a tile's sample, and the needles are enough to use them all. The kernel
 * reads them and the items in packs. */
static uint64_t milestones(const struct wfi_call *call) {
  enum { LEAST_ITEMS = 1 << 15, LEAST_NEEDLES = 1 << 17, PACK_BYTES = 16 };
  const uint64_t count = sorted_count(call);
  const bool pay = count >= LEAST_ITEMS && call->n >= LEAST_NEEDLES && call->n >= count >> WFI_LEAF_BITS &&
                   (call->in || call->lambda);
  const bool fit = count <= INT32_MAX && call->type >= WF_I32 && call->type <= WF_F64 &&
                   (uintptr_t)call->operands[WFI_BOUND_SORTED].start % PACK_BYTES == 0;
  return pay && fit ? wfi_milestones_below(count, WFI_MILESTONE_LEVELS) : 0;
}

static wf_status plan(struct wfi_call *call) {
  wfi_reserve(call, WFI_PLAIN, milestones(call) * wf_type_size(call->type));
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  const bool had_sign = !call->lambda && call->type != wfi_unsigned(call->type);
  struct wfi_bound_arguments arguments = {
      .sorted = call->operands[WFI_BOUND_SORTED].start,
      .count = sorted_count(call),
      .flip = had_sign ? wfi_largest(call->type) + 1 : 0,
      .last_needle =
          wfi_is_integer(call->type) ? (wfi_largest(call->type) & INT64_MAX) - call->options.index_base : 0,
      .is_upper = call->variant,
  };
  if (milestones(call) > 0) {
    arguments.milestones = wfi_plain(call);
    arguments.sets_milestones = 1;
    WFI_TRY(wfi_launch_tiles(call, (milestones(call) - 1) / call->config.block_size + 1, &arguments.span,
                             sizeof arguments));
    arguments.sets_milestones = 0;
  }
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_BOUND,
    .name = "bound",
    .knobs = WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 128,
    .thread_bytes = 128,
    .shared_bytes = shared_bytes,
};

wfi_twin wfi_bound_twin;

const struct wfi_primitive wfi_bound = {
    .tunable = &tunable,
    .options = WFI_TAKES_MAP | WFI_TAKES_STORE | WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE,
    .form = &(const struct wfi_form){"bound", "wfi_bound_arguments", "primitives/bound.hpp",
                                     "user/comparisons.hpp"},
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .twin = wfi_bound_twin,
    .check = check,
    .plan = plan,
    .launch = launch,
};

static wf_status run(const char *name, bool is_upper, wf_queue *queue, wf_type type, wf_type index_type,
                     const void *sorted, size_t n, const void *needles, void *out, size_t m,
                     const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_BOUND_SORTED] = {"sorted", sorted, type, n, .use = WFI_READ},
      [WFI_BOUND_NEEDLES] = {"needles", needles, type, m,
                             .use = WFI_SOURCE | (wfi_is_integer(type) ? WFI_OPTIONAL : 0)},
      [WFI_BOUND_OUT] = {"out", out, index_type, m, WFI_SINK, .same_as = "needles"},
  };
  return wfi_run(&(struct wfi_call){&wfi_bound, name, queue, type, .n = m, WFI_OPERANDS(operands),
                                    .variant = is_upper, .details = &index_type},
                 options);
}

wf_status wf_lower_bound(wf_queue *queue, wf_type type, wf_type index_type, const void *sorted, size_t n,
                         const void *needles, void *out, size_t m, const wf_options *options) {
  return run(__func__, false, queue, type, index_type, sorted, n, needles, out, m, options);
}

wf_status wf_upper_bound(wf_queue *queue, wf_type type, wf_type index_type, const void *sorted, size_t n,
                         const void *needles, void *out, size_t m, const wf_options *options) {
  return run(__func__, true, queue, type, index_type, sorted, n, needles, out, m, options);
}
