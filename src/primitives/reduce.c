#include "columns.h"
#include "exact_sum.h"
#include <primitives/reduce_arguments.h>

static const struct wfi_form form = {"reduce", "wfi_reduce_arguments", "primitives/reduce.hpp",
                                     "user/user_code.hpp"};

static wf_status launch(struct wfi_call *call) {
  struct wfi_reduce_arguments arguments = {.slots = wfi_slots(call), .init = call->init};
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_REDUCE,
    .name = "reduce",
    .knobs = WF_KNOB_LOAD_METHOD | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 128,
    .shared_bytes = wfi_bytes_to_load,
    .stores_no_tiles = true,
};

wfi_twin wfi_reduce_twin;

const struct wfi_primitive wfi_reduce = {
    .tunable = &tunable,
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .form = &form,
    .list_built_ins = wfi_list_everyday_combinations,
    .twin = wfi_reduce_twin,
    .by_columns = &wfi_column_reduce,
    .plan = wfi_plan_gathering,
    .launch = launch,
};

wf_status wf_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                    const wf_options *options) {
  struct wfi_operand operands[] = {
      {"in", in, type, n, .use = WFI_SOURCE},
      {"out", out, WFI_OUT_TYPE, 1, WFI_SINK, .same_as = "in"},
  };
  return wfi_run_reduction(
      &(struct wfi_call){&wfi_reduce, __func__, queue, type, op, n, WFI_OPERANDS(operands)}, NULL, options);
}
