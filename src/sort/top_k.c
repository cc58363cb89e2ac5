/* Rounds of selection shorten each row, a sort orders what is left, and the first k are taken from that. With
 * offsets, or a k that is near a tile, there are no such rounds. */
#include "base/structs.h"
#include "primitives/segments.h"
#include "radix.h"

enum { IN, OUT, INDICES }; /* among the operands */
enum { SELECT, TAKE };     /* a call's variant */

struct top_k {
  wf_segments segments; /* first, for the segmented calls' parts */
  bool is_segmented;
  wf_order order;
  uint64_t k;

  /* Found by planning. Rounds fill the two places in turn, and so does the sort after them. */
  unsigned rounds;
  struct {
    size_t keys_at, places_at, n_at;
  } kept[2];
  struct wfi_radix radix;
  struct wfi_call sort;
  struct wfi_kernel *take;
};

static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  (void)is_aligned;
  return wfi_top_k_shared_bytes((uint64_t)config->block_size * config->items_per_thread, config->block_size,
                                (unsigned)wf_type_size(type));
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  static const struct wfi_form take = {"take_first", "wfi_take_first_arguments", "sort/top_k.hpp", NULL};
  key->terms[0] = key->terms[1] = (struct wfi_term){0};
  if (call->variant == SELECT) {
    key->terms[0].types[0] = wfi_as_bits(call->type);
  } else {
    key->form = &take;
    key->items_per_thread = 1;
  }
}

static void list_built_ins(wfi_build_in *add) {
  add((struct wfi_everyday_call){WF_F32, .variant = SELECT});
  add((struct wfi_everyday_call){WF_F32, .variant = TAKE});
}

static wf_status check(struct wfi_call *call) {
  const struct top_k *top = call->details;
  size_t outputs = 0;
  WFI_TRY(wfi_check_keys("type", call->type, top->order));
  if (top->is_segmented)
    WFI_TRY(wfi_check_segments(call));
  WFI_TRY(wfi_check_count("k", top->k));
  if (__builtin_mul_overflow(top->k, top->segments.count, &outputs))
    outputs = SIZE_MAX;
  call->operands[OUT].count = call->operands[INDICES].count = outputs;
  return wfi_check_count("k times segments.count", outputs);
}

static uint64_t row_after_round(const struct wfi_call *call, uint64_t row) {
  const uint64_t k = ((const struct top_k *)call->details)->k;
  return row / call->tile_items * k + (row % call->tile_items < k ? row % call->tile_items : k);
}

static void reserve(struct wfi_call *call, unsigned round, uint64_t items) {
  struct top_k *top = call->details;
  if (round > 1) /* the first two are the largest */
    return;
  top->kept[round].keys_at = wfi_reserve(call, WFI_PLAIN, items * wf_type_size(call->type));
  top->kept[round].places_at =
      wfi_reserve(call, WFI_PLAIN, call->operands[INDICES].start ? items * sizeof(uint64_t) : 0);
  top->kept[round].n_at = wfi_reserve(call, WFI_PLAIN, sizeof(uint64_t));
}

static wf_status plan(struct wfi_call *call) {
  struct top_k *top = call->details;
  const uint64_t rows = top->segments.count;
  const bool has_places = call->operands[INDICES].start;
  const bool selects =
      !top->segments.offsets && rows > 0 && top->k > 0 && top->k <= call->tile_items / WFI_TILE_TO_K;
  uint64_t left = call->n;
  top->rounds = 0;
  while (selects && left / rows > call->tile_items / 2) {
    left = row_after_round(call, left / rows) * rows;
    reserve(call, top->rounds++, left);
  }
  reserve(call, top->rounds, left);

  struct wfi_call take = *call;
  struct wfi_user_code none;
  take.variant = TAKE;
  take.report.table = NULL; /* the config is settled, so it may not fall back on another */
  WFI_TRY(wfi_pick_kernel(&take, &none));
  top->take = take.kernel;
  call->starts_early = true;

  top->radix =
      (struct wfi_radix){{top->segments, top->order, NULL}, .value_size = {sizeof(uint64_t), has_places}};
  top->sort = (struct wfi_call){&wfi_segmented_sort,
                                .type = call->type,
                                .n = left,
                                .variant = has_places ? WFI_VALUES_OF_8 : WFI_NO_VALUES,
                                .details = &top->radix,
                                .out_type = call->type,
                                .reporter = call->reporter};
  return wfi_plan_step(call, &top->sort);
}

static struct wfi_sort_arrays kept_by(const struct wfi_call *call, unsigned round) {
  const struct top_k *top = call->details;
  return (struct wfi_sort_arrays){
      wfi_plain_at(call, top->kept[round % 2].keys_at),
      call->operands[INDICES].start ? wfi_plain_at(call, top->kept[round % 2].places_at) : NULL};
}

/* `step` goes from each round's n and device_n to the next one's. */
static wf_status select_first(struct wfi_call *step, unsigned round, struct wfi_sort_arrays in) {
  const struct top_k *top = step->details;
  const uint64_t row = step->n;
  struct wfi_select_first_arguments arguments = {
      .order = wfi_key_order_of(step->type, top->order),
      .in = in,
      .out = kept_by(step, round),
      .out_n = step->options.device_n ? wfi_plain_at(step, top->kept[round % 2].n_at) : NULL,
      .tiles_a_row = (row - 1) / step->tile_items + 1,
      .out_row_items = row_after_round(step, row),
      .k = (unsigned)top->k,
  };
  WFI_TRY(
      wfi_launch_tiles(step, arguments.tiles_a_row * top->segments.count, &arguments.span, sizeof arguments));
  step->n = arguments.out_row_items;
  step->options.device_n = (const void *)arguments.out_n;
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct top_k *top = call->details;
  const uint64_t outputs = top->k * top->segments.count;
  if (top->segments.count == 0)
    return WF_OK;
  struct wfi_call step = *call;
  step.n /= top->segments.count;
  top->radix.in = (struct wfi_sort_arrays){(void *)call->in, NULL};
  for (unsigned round = 0; round < top->rounds; ++round) {
    WFI_TRY(select_first(&step, round, top->radix.in));
    top->radix.in = kept_by(call, round);
  }

  top->radix.out = kept_by(call, top->rounds);
  top->sort.options.device_n = step.options.device_n;
  WFI_TRY(wfi_launch_radix(&top->sort));

  struct wfi_take_first_arguments arguments = {
      .segments = wfi_segment_list_of(&top->sort),
      .in = top->radix.out,
      .out = {(void *)call->operands[OUT].start, (void *)call->operands[INDICES].start},
      .k = top->k,
      .key_bytes = (unsigned)wf_type_size(call->type),
  };
  step.n = top->sort.n;
  step.kernel = top->take;
  step.shared_bytes = 0;
  return wfi_launch_tiles(&step, (outputs + call->config.block_size - 1) / call->config.block_size,
                          &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_TOP_K,
    .name = "top_k",
    .knobs = WF_KNOB_ANY_SHAPE,
    .block_size = 256,
    .thread_bytes = 96,
    .shared_bytes = shared_bytes,
};

const struct wfi_primitive wfi_top_k = {
    .tunable = &tunable,
    .options = WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE,
    .form = &(const struct wfi_form){"select_first", "wfi_select_first_arguments", "sort/top_k.hpp", NULL},
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = launch,
};

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `indices` */
wf_status wf_top_k(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out,
                   uint64_t *indices, size_t n, size_t k, const wf_segments *segments,
                   const wf_options *options) {
  struct top_k top = {{.count = 1}, segments, order, .k = k};
  if (segments)
    WFI_TRY(wfi_blame(__func__, wfi_struct_in("wf_segments", &top.segments, sizeof top.segments, segments)));
  struct wfi_operand operands[] = {
      [IN] = {"in", in, type, n, .use = WFI_SOURCE},
      [OUT] = {"out", out, type, .use = WFI_WRITE | WFI_OPTIONAL},
      [INDICES] = {"indices", indices, WF_U64, .use = WFI_WRITE | WFI_OPTIONAL},
      {"offsets", top.segments.offsets, top.segments.offset_type, top.segments.count + 1,
       .use = WFI_OPTIONAL},
  };
  return wfi_run(
      &(struct wfi_call){&wfi_top_k, __func__, queue, type, .n = n, WFI_OPERANDS(operands), .details = &top},
      options);
}
/* NOLINTEND(readability-non-const-parameter) */
