#include "columns.h"
#include <primitives/scan_arguments.h>

static const struct wfi_form one_tile = {"scan", "wfi_scan_arguments", "primitives/scan.hpp",
                                         "user/user_code.hpp"};
static const struct wfi_form pipelined = {"pipelined_scan", "wfi_scan_arguments", "primitives/scan.hpp",
                                          "user/user_code.hpp"};

static uint64_t shared_bytes(const wf_config *config, wf_type type, bool is_aligned) {
  return config->pipeline_depth > 1 ? config->pipeline_depth * wfi_tile_bytes(config, type)
                                    : wfi_bytes_to_load_and_store(config, type, is_aligned);
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  if (call->config.pipeline_depth > 1)
    key->form = &pipelined;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_scan_arguments arguments = {
      .slots = wfi_slots(call),
      .total = call->options.total,
      .exclusive = call->variant,
      .pipeline_depth = call->config.pipeline_depth,
      .init = call->init,
  };
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_SCAN,
    .name = "scan",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_STORE_METHOD | WF_KNOB_PIPELINE_DEPTH | WF_KNOB_PREFETCH |
             WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 64,
    .shared_bytes = shared_bytes,
    .has_tree = true,
};

wfi_twin wfi_scan_twin;

const struct wfi_primitive wfi_scan = {
    .tunable = &tunable,
    .options = WFI_COMBINING_OPTIONS | WFI_TAKES_TOTAL,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &one_tile,
    .choose_kernel = choose_kernel,
    .list_built_ins = wfi_list_everyday_combinations,
    .twin = wfi_scan_twin,
    .by_columns = &wfi_column_scan,
    .plan = wfi_plan_tree,
    .launch = launch,
};

static wf_status run(const char *name, bool exclusive, wf_queue *queue, wf_type type, wf_op op,
                     const void *in, void *out, size_t n, const wf_options *options) {
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, WFI_OUT_TYPE, n, WFI_SINK, .same_as = "in"},
  };
  return wfi_run(
      &(struct wfi_call){&wfi_scan, name, queue, type, op, n, WFI_OPERANDS(operands), .variant = exclusive},
      options);
}

wf_status wf_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return run(__func__, false, queue, type, op, in, out, n, options);
}

wf_status wf_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options) {
  return run(__func__, true, queue, type, op, in, out, n, options);
}
