#include "exact_sum.h"

#include "base/structs.h"
#include "base/types.h"

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_EXACT_SUM,
    .name = "exact_sum",
    .knobs = WF_KNOB_BINS,
    .block_size = 256,
    .thread_bytes = 64,
    .stores_no_tiles = true,
};

static void list_built_ins(wfi_build_in *add) {
  static const struct wfi_primitive adding = {&tunable, .form = &wfi_adding_form,
                                              .choose_kernel = wfi_take_given_terms};
  for (wf_type type = WF_F32; type <= WF_F64; ++type) {
    const struct wfi_term terms[WFI_TERMS] = {
        {"array_source", .types = {type}}, {.name = "one_bin"}, {"exact_rule", .types = {type}}};
    add((struct wfi_everyday_call){type, .details = terms, .step = &adding});
  }
}

static wf_status check(struct wfi_call *call) {
  struct wfi_exact_reduction *own = call->details;
  call->details = own->plain_details;
  const wf_status status = own->plain->check ? own->plain->check(call) : WF_OK;
  call->details = own;
  return status;
}

static wf_status plan(struct wfi_call *call) {
  struct wfi_exact_reduction *own = call->details;
  const wf_segments *segments = own->segments ? own->segments : &(const wf_segments){.count = 1};
  own->array.bins.finder = (struct wfi_finder){
      segments->offsets,
      .count = segments->count,
      .segment_rows = segments->count > 0 ? call->n / segments->count : 0,
      .is_wide = wf_type_size(segments->offset_type) == sizeof(uint64_t),
      .is_signed = segments->offset_type != wfi_unsigned(segments->offset_type),
      .base = segments->base,
      .has_offsets = segments->offsets != NULL,
  };
  own->array.finder.name = own->segments || wfi_width(call) > 1 ? "by_segment" : "one_bin";
  wfi_take_items(call, true);
  return wfi_plan_binned_array(call);
}

const struct wfi_primitive wfi_exact_sum = {
    .tunable = &tunable,
    .options = WFI_COMBINING_OPTIONS | WFI_TAKES_WIDTH,
    .op = WFI_ASSOCIATIVE_OP,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_slabs,
};

/* Options that cannot be read are left for the spine to refuse. */
bool wfi_make_exact(struct wfi_call *call, const wf_segments *segments, const wf_options *options,
                    struct wfi_exact_reduction *own) {
  if (call->op != WF_EXACT_SUM)
    return false;
  call->op = WF_SUM;
  wf_options given = {0};
  if (options && wfi_struct_in("wf_options", &given, sizeof given, options) != WF_OK)
    return false;
  if (!wfi_is_float(given.out_type ? given.out_type : call->type))
    return false;
  *own = (struct wfi_exact_reduction){
      .plain = call->primitive, .plain_details = call->details, .segments = segments};
  call->primitive = &wfi_exact_sum;
  call->details = own;
  return true;
}

wf_status wfi_run_reduction(struct wfi_call *call, const wf_segments *segments, const wf_options *options) {
  struct wfi_exact_reduction own;
  wfi_make_exact(call, segments, options, &own);
  return wfi_run(call, options);
}
