/* The public radix sorts. They differ in their operands and their tables. */
#include "base/structs.h"
#include "base/types.h"
#include "primitives/segments.h"
#include "radix.h"

static bool has_values(const struct wfi_call *call, const struct wfi_radix *sort) {
  return sort->out.values || call->primitive->tunable->id == WF_PRIMITIVE_SORT_PAIRS;
}

static wf_status check(struct wfi_call *call) {
  struct wfi_radix *sort = call->details;
  const wf_segments *segments = &sort->request.segments;
  const bool has_one_type = call->primitive->tunable->id == WF_PRIMITIVE_SORT;
  WFI_TRY(wfi_check_keys(has_one_type ? "type" : "key_type", call->type, sort->request.order));
  if (call->primitive == &wfi_segmented_sort)
    WFI_TRY(wfi_check_segments(call));
  sort->request.arch = call->queue->device.info.arch;
  if (!has_values(call, sort))
    return WF_OK;

  const wf_type type = call->operands[WFI_SORT_VALUES_OUT].type;
  const uint64_t longest = segments->offsets || call->n == 0 ? call->n : call->n / segments->count;
  WFI_TRY(wfi_check_value_type(call, type, sort->in.values ? 0 : longest, "`values_in` is"));
  sort->value_size = wfi_value_size_of(type, (uintptr_t)sort->in.values | (uintptr_t)sort->out.values);
  const size_t word = sort->value_size.count == 1 ? sort->value_size.unit_bytes : 0;
  call->variant = word == 4 ? WFI_VALUES_OF_4 : word == 8 ? WFI_VALUES_OF_8 : WFI_ANY_VALUES;
  sort->drops_keys = !sort->out.keys;
  return WF_OK;
}

static void list_segments(wfi_build_in *add) {
  for (enum wfi_radix_kernel kernel = WFI_SWEEP; kernel < WFI_RADIX_KERNELS; ++kernel)
    wfi_list_radix_kernel(add, kernel, WFI_NO_VALUES, WF_U32);
}

static const struct wfi_tunable keys_tunable = {
    .id = WF_PRIMITIVE_SORT,
    .name = "sort",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_USE_VENDOR,
    .has_exact_twin = true,
    .block_size = 256,
    .thread_bytes = 96,
    .serial_bytes = 32 << 10,
    .shared_bytes = wfi_bytes_to_sort_keys,
};

static const struct wfi_tunable pairs_tunable = {
    .id = WF_PRIMITIVE_SORT_PAIRS,
    .name = "sort_pairs",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_USE_VENDOR,
    .has_exact_twin = true,
    .block_size = 256,
    .thread_bytes = 64,
    .serial_bytes = 16 << 10,
    .shared_bytes = wfi_bytes_to_sort_pairs,
};

static const struct wfi_tunable segments_tunable = {
    .id = WF_PRIMITIVE_SEGMENTED_SORT,
    .name = "segmented_sort",
    .knobs = WF_KNOB_ANY_SHAPE,
    .block_size = 256,
    .thread_bytes = 96,
    .shared_bytes = wfi_bytes_to_sort_keys,
};

static void take_usual_shape(const struct wfi_call *call, wf_config *entry) {
  if (entry->block_size == 1)
    return;
  entry->block_size = call->primitive->tunable->block_size;
  entry->items_per_thread = call->primitive->tunable->thread_bytes / wfi_accumulator_size(call->type);
}

/* Short arrays are tuned to small tiles, which fill the device. But one block is quicker than any sweeps. */
static void keep_to_one_block(const struct wfi_call *call, wf_config *entry) {
  const bool names_a_kernel = call->variant >= WFI_KINDS_OF_VALUES;
  wf_config usual = *entry;
  take_usual_shape(call, &usual);
  if (!names_a_kernel && !wfi_radix_fits_a_block(call, entry) && wfi_radix_fits_a_block(call, &usual))
    *entry = usual;
}

static void list_whole_sorts(wfi_build_in *add, enum wfi_carried values) {
  static const struct wfi_primitive in_usual_shape[] = {
      {&keys_tunable, .choose_kernel = wfi_choose_radix_kernel, .adapt_entry = take_usual_shape},
      {&pairs_tunable, .choose_kernel = wfi_choose_radix_kernel, .adapt_entry = take_usual_shape}};
  wfi_list_radix_kernel(add, WFI_SWEEP, values, WF_F64);
  wfi_list_radix_kernel(add, WFI_IN_BLOCK, values, WF_F64);
  wfi_list_radix_kernel(add, WFI_COUNT_DIGITS, values, WF_F64);
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, .variant = WFI_IN_BLOCK * WFI_KINDS_OF_VALUES + values,
                                   .step = &in_usual_shape[values != WFI_NO_VALUES]});
}

static void list_keys(wfi_build_in *add) { list_whole_sorts(add, WFI_NO_VALUES); }

static void list_pairs(wfi_build_in *add) {
  list_whole_sorts(add, WFI_VALUES_OF_4);
  list_whole_sorts(add, WFI_VALUES_OF_8);
}

wfi_twin wfi_sort_twin;

#define RADIX_SORT \
  .form = &(const struct wfi_form){0} /* one of several */, .choose_kernel = wfi_choose_radix_kernel, \
  .check = check, .plan = wfi_plan_radix, .launch = wfi_launch_radix

enum { WITH_PLACES = WFI_TAKES_DEVICE_N | WFI_TAKES_INDEX_BASE };

const struct wfi_primitive wfi_sort = {&keys_tunable,
                                       WFI_TAKES_DEVICE_N,
                                       .list_built_ins = list_keys,
                                       .twin = wfi_sort_twin,
                                       .adapt_entry = keep_to_one_block,
                                       RADIX_SORT};
const struct wfi_primitive wfi_sort_pairs = {&pairs_tunable,
                                             WITH_PLACES,
                                             .list_built_ins = list_pairs,
                                             .twin = wfi_sort_twin,
                                             .adapt_entry = keep_to_one_block,
                                             RADIX_SORT};
const struct wfi_primitive wfi_segmented_sort = {&segments_tunable, WITH_PLACES,
                                                 .list_built_ins = list_segments, RADIX_SORT};

wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options) {
  struct wfi_operand operands[] = {
      [WFI_SORT_KEYS_IN] = {"in", in, type, n, .use = WFI_READ},
      [WFI_SORT_KEYS_OUT] = {"out", out, type, n, WFI_WRITE, .same_as = "in"},
  };
  struct wfi_radix sort = {{.segments.count = 1, .order = order}, .in.keys = (void *)in, .out.keys = out};
  return wfi_run(
      &(struct wfi_call){&wfi_sort, __func__, queue, type, .n = n, WFI_OPERANDS(operands), .details = &sort},
      options);
}

static wf_status run(struct wfi_call call, wf_type value_type, struct wfi_radix *sort,
                     const wf_options *options) {
  const wf_segments *segments = &sort->request.segments;
  const size_t values = has_values(&call, sort) ? call.n : 0;
  struct wfi_operand operands[] = {
      [WFI_SORT_KEYS_IN] = {"keys_in", sort->in.keys, call.type, call.n, .use = WFI_READ},
      [WFI_SORT_KEYS_OUT] = {"keys_out", sort->out.keys, call.type, call.n,
                             WFI_WRITE | (values ? WFI_OPTIONAL : 0), .same_as = "keys_in"},
      [WFI_SORT_VALUES_IN] = {"values_in", sort->in.values, value_type, values, .use = WFI_OPTIONAL},
      [WFI_SORT_VALUES_OUT] = {"values_out", sort->out.values, value_type, values, WFI_WRITE,
                               .same_as = "values_in"},
      {"offsets", segments->offsets, segments->offset_type, segments->count + 1, .use = WFI_OPTIONAL},
  };
  call.operands = operands;
  call.operand_count = sizeof operands / sizeof *operands;
  call.details = sort;
  return wfi_run(&call, options);
}

wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options) {
  struct wfi_radix sort = {{.segments.count = 1, .order = order},
                           .in = {(void *)keys_in, (void *)values_in},
                           .out = {keys_out, values_out}};
  return run((struct wfi_call){&wfi_sort_pairs, __func__, queue, key_type, .n = n}, value_type, &sort,
             options);
}

wf_status wf_segmented_sort(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                            const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                            size_t n, const wf_segments *segments, const wf_options *options) {
  WFI_REQUIRE(segments);
  struct wfi_radix sort = {
      {.order = order}, .in = {(void *)keys_in, (void *)values_in}, .out = {keys_out, values_out}};
  WFI_TRY(
      wfi_blame(__func__, wfi_struct_in("wf_segments", &sort.request.segments, sizeof *segments, segments)));
  return run((struct wfi_call){&wfi_segmented_sort, __func__, queue, key_type, .n = n}, value_type, &sort,
             options);
}
