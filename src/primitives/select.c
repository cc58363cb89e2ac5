#include "call/call.h"
#include <primitives/select_arguments.h>

static const struct wfi_form form = {"select", "wfi_select_arguments", "primitives/select.hpp",
                                     "user/select.hpp"};

/* Kept items are packed there. */
static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return wfi_tile_bytes(config, type);
}

/* Items move as bits, and only the rule may need their type. */
static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  static const char *const rules[] = {"keep_flagged", "keep_flagged", "keep_unique", "keep_chosen"};
  const wf_type moved = wfi_as_bits(call->type);
  const bool judges_bits =
      call->variant < WFI_UNIQUE || (call->variant == WFI_UNIQUE && wfi_is_integer(call->type));
  key->terms[0].types[0] = moved;
  key->terms[1] = wfi_sink_term(call, moved);
  key->terms[2] = (struct wfi_term){rules[call->variant], {judges_bits ? moved : call->type}, call->lambda};
}

/* Tables are tuned on flags. Unique compares neighbours, which a transposing load leaves in one lane. With no
 * flags to load, a block of narrow items that has a unit to itself idles through its wait. */
static void adapt_entry(const struct wfi_call *call, wf_config *entry) {
  enum { LONE_TILE_BYTES = 128 << 10 };
  if (call->variant != WFI_UNIQUE || entry->block_size == 1)
    return;
  entry->load_method = entry->store_method = WF_WARP_TRANSPOSE;
  if (wf_type_size(call->type) < 8 && wfi_tile_bytes(entry, call->type) >= LONE_TILE_BYTES) {
    entry->block_size /= 2;
    entry->prefetch = WF_ON;
  }
}

static void list_built_ins(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type) {
    add((struct wfi_everyday_call){type, type, .variant = WFI_SELECT_FLAGGED});
    add((struct wfi_everyday_call){type, type, .variant = WFI_UNIQUE});
  }
}

static wf_status check(struct wfi_call *call) {
  if (call->variant == WFI_SELECT_IF && !call->function)
    return wfi_fail(WF_ERROR_ARGUMENT, "`keep` is NULL");
  if (call->operands[WFI_SELECT_IN].start || !wfi_is_integer(call->type) || call->n == 0)
    return WF_OK;
  const size_t last = call->n - 1 + call->options.index_base;
  if (last > wfi_largest(call->type))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "`in` is NULL, so the items are indices up to %zu, which %s does not hold; use a wider type", last,
        wf_type_name(call->type));
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_select_arguments arguments = {
      .slots = wfi_slots(call),
      .flags = call->operands[WFI_SELECT_FLAGS].start,
      .rest = (void *)call->operands[WFI_SELECT_REST].start,
      .count = (void *)call->operands[WFI_SELECT_COUNT].start,
      .capacity = call->capacity,
  };
  if (!call->out && !call->store && call->variant == WFI_SELECT_FLAGGED) /* a count of flags needs no items */
    call->in = NULL;
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_SELECT,
    .name = "select",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 64,
    .shared_bytes = shared_bytes,
    .has_tree = true,
};

wfi_twin wfi_select_twin;

const struct wfi_primitive wfi_select = {
    .tunable = &tunable,
    .options = WFI_TAKES_CAPACITY | WFI_TAKES_STORE | WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE,
    .form = &form,
    .choose_kernel = choose_kernel,
    .adapt_entry = adapt_entry,
    .list_built_ins = list_built_ins,
    .twin = wfi_select_twin,
    .check = check,
    .plan = wfi_plan_tree,
    .launch = launch,
};

struct selection {
  enum wfi_selection variant;
  const uint8_t *flags;
  const wf_function *keep;
  void *rest;
};

static wf_status run(const char *name, struct selection how, wf_queue *queue, wf_type type, const void *in,
                     void *out, size_t n, const uint64_t *count, const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_SELECT_IN] = {"in", in, type, n, .use = WFI_SOURCE | (wfi_is_integer(type) ? WFI_OPTIONAL : 0)},
      [WFI_SELECT_FLAGS] = {"flags", how.flags, WF_U8, how.variant < WFI_UNIQUE ? n : 0, .use = WFI_READ},
      [WFI_SELECT_OUT] = {"out", out, type, n,
                          WFI_SINK | WFI_UP_TO_CAPACITY | (how.variant == WFI_PARTITION ? 0 : WFI_OPTIONAL),
                          .same_as = "in"},
      [WFI_SELECT_REST] = {"rest", how.rest, type, how.variant == WFI_PARTITION ? n : 0,
                           .use = WFI_WRITE | WFI_UP_TO_CAPACITY},
      [WFI_SELECT_COUNT] = {"count", count, WF_U64, 1, .use = WFI_WRITE},
  };
  return wfi_run(&(struct wfi_call){&wfi_select, name, queue, type, .n = n, WFI_OPERANDS(operands),
                                    .variant = how.variant, .function = how.keep, .function_name = "keep"},
                 options);
}

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `count` */
wf_status wf_select(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out, size_t n,
                    uint64_t *count, const wf_options *options) {
  return run(__func__, (struct selection){WFI_SELECT_FLAGGED, .flags = flags}, queue, type, in, out, n, count,
             options);
}

wf_status wf_select_if(wf_queue *queue, wf_type type, const void *in, const wf_function *keep, void *out,
                       size_t n, uint64_t *count, const wf_options *options) {
  return run(__func__, (struct selection){WFI_SELECT_IF, .keep = keep}, queue, type, in, out, n, count,
             options);
}

wf_status wf_partition(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out,
                       void *rest, size_t n, uint64_t *count, const wf_options *options) {
  return run(__func__, (struct selection){WFI_PARTITION, flags, .rest = rest}, queue, type, in, out, n, count,
             options);
}

wf_status wf_unique(wf_queue *queue, wf_type type, const void *in, void *out, size_t n, uint64_t *count,
                    const wf_options *options) {
  return run(__func__, (struct selection){.variant = WFI_UNIQUE}, queue, type, in, out, n, count, options);
}
/* NOLINTEND(readability-non-const-parameter) */
