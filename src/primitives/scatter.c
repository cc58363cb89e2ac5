#include "scatter.h"

#include "base/types.h"
#include <wavefold/scatter.h>

enum { INDICES, IN, OUT };

const struct wfi_tunable wfi_scatter_tunable = {
    .id = WF_PRIMITIVE_SCATTER,
    .name = "scatter",
    .knobs = WF_KNOB_BINS,
    .block_size = 512,
    .thread_bytes = 32,
    .stores_no_tiles = true,
};

static void list_built_ins(wfi_build_in *add) {
  static const struct wfi_primitive adding = {&wfi_scatter_tunable, .form = &wfi_adding_form,
                                              .choose_kernel = wfi_take_given_terms};
  for (wf_type type = WF_F32; type <= WF_F64; ++type) {
    const struct wfi_term terms[WFI_TERMS] = {
        {"array_source", .types = {type}}, {"by_index", .types = {WF_U32}}, {"exact_rule", .types = {type}}};
    add((struct wfi_everyday_call){type, .details = terms, .step = &adding});
  }
  wfi_list_finishing_kernels(add);
  wfi_list_bucket_kernels(add);
}

static wf_status check(struct wfi_call *call) {
  WFI_TRY(wfi_check_bins(call));
  WFI_TRY(wfi_check_index_type("index_type", call->operands[INDICES].type));
  WFI_TRY(wfi_check_count("bins", call->operands[OUT].count));
  ((struct wfi_bins *)call->details)->finder.base = call->options.index_base;
  return wfi_watch_for(call, call->options.index_base ? "each index must lie from 1 to bins"
                                                      : "each index must lie from 0 to bins - 1");
}

static wf_status plan(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  own->finder = wfi_width(call) > 1
                    ? (struct wfi_term){.name = "by_index_of_row"}
                    : (struct wfi_term){"by_index", .types = {wfi_unsigned(call->operands[INDICES].type)}};
  wfi_take_items(call, call->in);
  return wfi_plan_binned_array(call);
}

const struct wfi_primitive wfi_scatter = {
    .tunable = &wfi_scatter_tunable,
    .options = WFI_COMBINING_OPTIONS | WFI_TAKES_ACCUMULATE | WFI_TAKES_INDEX_BASE,
    .op = WFI_ASSOCIATIVE_OP,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_binned_array,
};

struct wfi_call wfi_scatter_call(struct wfi_scatter *own, wf_type type, wf_op op, wf_type index_type,
                                 const void *indices, const void *in, size_t n, void *out, size_t bins) {
  *own = (struct wfi_scatter){
      .array = {.bins.finder = {indices, .count = bins,
                                .is_wide = wf_type_size(index_type) == sizeof(uint64_t),
                                .is_signed = index_type != wfi_unsigned(index_type)},
                .has_any_order = true},
      .operands = {[INDICES] = {"indices", indices, index_type, n, .use = WFI_READ},
                   [IN] = {"in", in, type, n, .use = WFI_SOURCE | WFI_OPTIONAL},
                   [OUT] = {"out", out, WFI_OUT_TYPE, bins, .use = WFI_SINK}},
  };
  return (struct wfi_call){&wfi_scatter,  .type = type, .op = op, .n = n, WFI_OPERANDS(own->operands),
                           .details = own};
}

wf_status wf_scatter_reduce(wf_queue *queue, wf_type type, wf_op op, wf_type index_type, const void *indices,
                            const void *in, size_t n, void *out, size_t bins, const wf_options *options) {
  struct wfi_scatter own;
  struct wfi_call call = wfi_scatter_call(&own, type, op, index_type, indices, in, n, out, bins);
  call.name = __func__;
  call.queue = queue;
  return wfi_run(&call, options);
}
