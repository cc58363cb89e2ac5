/* A call's `details` is NULL, or the row before its first, on the device. */
#include "call/call.h"
#include <primitives/adjacent_difference_arguments.h>

static const struct wfi_form form = {"adjacent_difference", "wfi_adjacent_difference_arguments",
                                     "primitives/adjacent_difference.hpp", "user/user_code.hpp"};

static void list_built_ins(wfi_build_in *add) {
  for (wf_type type = WF_I8; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_SUBTRACT});
}

/* A tile's neighbouring item may be overwritten before the tile runs, so all of those are saved first. */
static bool saves_edges(const struct wfi_call *call) {
  return call->out && call->in == call->out && call->tiles > 1;
}

static wf_status plan(struct wfi_call *call) {
  if (saves_edges(call))
    wfi_reserve(call, WFI_PLAIN, call->tiles * wf_type_size(call->type));
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_adjacent_difference_arguments arguments = {.before = call->details, .right = call->variant};
  if (saves_edges(call)) {
    arguments.edges = wfi_plain(call);
    arguments.phase = WFI_SAVE_EDGES;
    WFI_TRY(wfi_launch_tiles(call, (call->tiles - 1) / call->config.block_size + 1, &arguments.span,
                             sizeof arguments));
    arguments.phase = WFI_DIFFERENCES;
  }
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

/* In place, rows are read from a copy: an item's neighbour may be in any tile. */
static size_t copied_bytes(const struct wfi_call *call) {
  return call->out && call->in == call->out ? call->n * wfi_width(call) * wf_type_size(call->type) : 0;
}

static wf_status plan_rows(struct wfi_call *call) {
  call->shared_bytes = 0;
  wfi_reserve(call, WFI_PLAIN, copied_bytes(call));
  return WF_OK;
}

static wf_status launch_rows(struct wfi_call *call) {
  struct wfi_adjacent_difference_arguments arguments = {
      .before = call->details, .width = wfi_width(call), .right = call->variant};
  if (copied_bytes(call) > 0) {
    WFI_TRY(wfi_copy_async(call->queue->stream, wfi_plain(call), call->in, copied_bytes(call)));
    call->in = wfi_plain(call);
  }
  return wfi_launch_tiles(call, (call->n * arguments.width - 1) / call->tile_items + 1, &arguments.span,
                          sizeof arguments);
}

static void choose_row_kernel(const struct wfi_call *call, struct wfi_key *key) {
  (void)call;
  key->load_method = key->store_method = WF_DIRECT;
}

static void list_rows(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_SUBTRACT});
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_ADJACENT_DIFFERENCE,
    .name = "adjacent_difference",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_LOAD_METHOD | WF_KNOB_STORE_METHOD | WF_KNOB_PREFETCH |
             WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 32,
    .shared_bytes = wfi_bytes_to_load_and_store,
};

const struct wfi_primitive wfi_row_difference = {
    .tunable = &tunable,
    .op = WFI_ANY_OP,
    .form = &(const struct wfi_form){"row_difference", "wfi_adjacent_difference_arguments",
                                     "primitives/row_difference.hpp", "user/user_code.hpp"},
    .choose_kernel = choose_row_kernel,
    .list_built_ins = list_rows,
    .plan = plan_rows,
    .launch = launch_rows,
};

wfi_twin wfi_adjacent_difference_twin;

const struct wfi_primitive wfi_adjacent_difference = {
    .tunable = &tunable,
    .options = WFI_TAKES_MAP | WFI_TAKES_OUT_TYPE | WFI_TAKES_STORE | WFI_TAKES_DEVICE_N | WFI_TAKES_WIDTH,
    .op = WFI_ANY_OP,
    .form = &form,
    .list_built_ins = list_built_ins,
    .twin = wfi_adjacent_difference_twin,
    .by_columns = &wfi_row_difference,
    .plan = plan,
    .launch = launch,
};

static wf_status run(const char *name, bool right, wf_queue *queue, wf_type type, wf_op op, const void *in,
                     void *out, size_t n, const wf_options *options) {
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, WFI_OUT_TYPE, n, WFI_SINK, .same_as = "in"},
  };
  return wfi_run(&(struct wfi_call){&wfi_adjacent_difference, name, queue, type, op, n,
                                    WFI_OPERANDS(operands), .variant = right},
                 options);
}

wf_status wf_adjacent_difference(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                                 const wf_options *options) {
  return run(__func__, false, queue, type, op, in, out, n, options);
}

wf_status wf_adjacent_difference_right(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                       size_t n, const wf_options *options) {
  return run(__func__, true, queue, type, op, in, out, n, options);
}
