#include "base/types.h"
#include "scatter.h"
#include <string.h>
#include <wavefold/scatter.h>

enum { MAX_BOX_UNITS = 1 << 30, BLOCKS_A_UNIT = 4 };

/* The body runs again for each slab, so slabs are as large as can be afforded. */
#define MOST_SLAB_BYTES (UINT64_C(2) << 30)

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_PARALLEL_SCATTER,
    .name = "parallel_scatter",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_BINS,
    .only_type = WF_F32,
    .block_size = 512,
    .thread_bytes = 32,
};

/* Of its shape, the kernel knows only a bound. */
static void choose_kernel(const struct wfi_call *step, struct wfi_key *key) {
  wfi_take_given_terms(step, key);
  if (step->queue->device.limits.serial_items)
    key->block_size = (int32_t)step->queue->device.limits.max_block_size;
  key->items_per_thread = key->lanes = 1;
}

static const struct wfi_primitive emitting = {
    .tunable = &tunable,
    .form = &(const struct wfi_form){"parallel_scatter", "wfi_emitting_arguments", "bins/cache.hpp",
                                     "user/parallel_scatter.hpp"},
    .choose_kernel = choose_kernel,
};

static wf_status check(struct wfi_call *call) {
  struct wfi_parallel_scatter *own = call->details;
  if (!own->given || !call->function)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL", own->given ? "body" : "range");
  WFI_TRY(wfi_check_bins(call));
  WFI_TRY(wfi_check_count("bins", own->out.count));
  WFI_TRY(wfi_check_range(own->given, &call->queue->device.limits, &own->range));
  if (own->range.box.grouped)
    return wfi_fail(WF_ERROR_ARGUMENT, "the range has `local` sizes; it must be a plain one");
  if (call->options.device_n && own->range.dimensions > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.device_n needs a range of one dimension");
  call->n = own->range.items;
  return wfi_watch_for(call, call->options.index_base ? "each emitted bin must lie from 1 to bins"
                                                      : "each emitted bin must lie from 0 to bins - 1");
}

static uint32_t next_box(void *details, void *arguments) {
  struct wfi_parallel_scatter *own = details;
  const struct wfi_box *box = &own->range.box;
  if (own->has_box && !wfi_next_box(&own->range))
    return 0;
  own->has_box = true;
  memcpy(arguments, box, sizeof *box);
  return (box->units - 1) / (box->block_size * box->items_per_thread) + 1;
}

static wf_status emit_items(struct wfi_call *call, struct wfi_slab slab) {
  struct wfi_parallel_scatter *own = call->details;
  struct wfi_box *box = &own->range.box;
  if (call->n == 0)
    return WF_OK;
  /* Long blocks spread the cost of their caches, but there must be enough of them. */
  const uint64_t turns =
      call->n / ((uint64_t)BLOCKS_A_UNIT * call->queue->device.info.compute_units * call->config.block_size) +
      1;
  box->block_size = call->config.block_size;
  box->items_per_thread = turns < call->config.items_per_thread ? turns : call->config.items_per_thread;
  box->device_n = wfi_device_n(call);
  box->fault = &call->queue->faults->stop;
  const uint64_t tile_units = (uint64_t)box->block_size * box->items_per_thread;
  const uint64_t tiles = wfi_tiles_per_launch(&own->emitting);
  wfi_first_box(&own->range, tiles < MAX_BOX_UNITS / tile_units ? tiles * tile_units : MAX_BOX_UNITS);
  own->has_box = false;
  struct wfi_emitting_arguments arguments = {.slab = slab,
                                             .cache = own->bins.cache,
                                             .reporter = call->reporter,
                                             .bins = own->bins.count,
                                             .index_base = call->options.index_base};
  return wfi_launch_each(&own->emitting, &arguments, sizeof arguments, next_box, own);
}

static wf_status plan(struct wfi_call *call) {
  static const char *const ranges[] = {"range_form<1, range_kind::plain>", "range_form<2, range_kind::plain>",
                                       "range_form<3, range_kind::plain>"};
  struct wfi_parallel_scatter *own = call->details;
  own->bins.item_type = call->type == WF_F16 || call->type == WF_BF16 ? WF_F32 : call->type;
  own->bins.add = emit_items;
  wfi_choose_rule(call);
  WFI_TRY(wfi_plan_slabs(call, MOST_SLAB_BYTES, UINT32_MAX));
  own->terms[0].name = ranges[own->range.dimensions - 1];
  own->terms[1] = (struct wfi_term){"emitting_body", {own->bins.item_type}, call->lambda};
  own->terms[2] = (struct wfi_term){own->bins.rule.name, .types = {own->bins.item_type}};
  own->emitting = (struct wfi_call){&emitting,
                                    .type = call->type,
                                    .n = call->n,
                                    .details = own->terms,
                                    .function = call->function,
                                    .function_name = call->function_name,
                                    .out_type = call->type,
                                    .lambda = call->lambda,
                                    .starts_early = true,
                                    .config = call->config};
  WFI_TRY(wfi_plan_step(call, &own->emitting));
  call->kernel = own->emitting.kernel;
  call->shared_bytes = own->emitting.shared_bytes = own->bins.cache_bytes;
  return WF_OK;
}

const struct wfi_primitive wfi_parallel_scatter = {
    .tunable = &tunable,
    .options = WFI_BIN_OPTIONS | WFI_TAKES_ACCUMULATE | WFI_TAKES_INDEX_BASE,
    .op = WFI_ASSOCIATIVE_OP,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_slabs,
};

struct wfi_call wfi_parallel_scatter_call(struct wfi_parallel_scatter *own, const wf_range *range,
                                          const wf_function *body, wf_type type, wf_op op, void *out,
                                          size_t bins) {
  *own = (struct wfi_parallel_scatter){
      .bins.finder.count = bins, .out = {"out", out, type, bins, .use = WFI_SINK}, .given = range};
  return (struct wfi_call){&wfi_parallel_scatter, .type = type,   .op = op,         .operands = &own->out,
                           .operand_count = 1,    .details = own, .function = body, .function_name = "body"};
}

wf_status wf_parallel_scatter(wf_queue *queue, const wf_range *range, const wf_function *body, wf_type type,
                              wf_op op, void *out, size_t bins, const wf_options *options) {
  struct wfi_parallel_scatter own;
  struct wfi_call call = wfi_parallel_scatter_call(&own, range, body, type, op, out, bins);
  call.name = __func__;
  call.queue = queue;
  return wfi_run(&call, options);
}
