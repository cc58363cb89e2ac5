#include "exact_sum.h"

#include "base/structs.h"
#include "base/types.h"
#include "runs.h"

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
    .options = WFI_COMBINING_OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_slabs,
};

/* Runs are segments whose offsets a first step finds. They end where options.device_n said. */
static wf_status plan_by_key(struct wfi_call *call) {
  struct wfi_exact_reduction *own = call->details;
  const bool is_wide = call->n > UINT32_MAX;
  WFI_TRY(wfi_plan_runs(call, &own->find_runs));
  wfi_reserve(call, WFI_PLAIN, (call->capacity + 1) * (is_wide ? sizeof(uint64_t) : sizeof(uint32_t)));
  call->options.device_n = NULL;
  own->array.bins.finder = (struct wfi_finder){.live_count = call->operands[WFI_RUNS_COUNT].start,
                                               .count = call->capacity,
                                               .is_wide = is_wide,
                                               .has_offsets = true};
  own->array.finder.name = "by_segment";
  wfi_take_items(call, true);
  return wfi_plan_binned_array(call);
}

static wf_status launch_by_key(struct wfi_call *call) {
  struct wfi_exact_reduction *own = call->details;
  struct wfi_finder *finder = &own->array.bins.finder;
  finder->keys = wfi_plain(call);
  WFI_TRY(wfi_launch_runs(
      &own->find_runs, &(struct wfi_runs_arguments){.offsets = wfi_plain(call), .is_wide = finder->is_wide}));
  return wfi_launch_slabs(call);
}

static const struct wfi_primitive exact_sum_by_key = {
    .tunable = &tunable,
    .options = WFI_COMBINING_OPTIONS | WFI_TAKES_CAPACITY,
    .op = WFI_ASSOCIATIVE_OP,
    .check = check,
    .plan = plan_by_key,
    .launch = launch_by_key,
};

void wfi_reduce_in_bins(struct wfi_call *call, const wf_segments *segments, struct wfi_exact_reduction *own) {
  *own = (struct wfi_exact_reduction){
      .plain = call->primitive, .plain_details = call->details, .segments = segments};
  call->primitive = &wfi_exact_sum;
  call->op = WF_SUM;
  call->details = own;
}

/* Options that cannot be read are left for the spine to refuse. */
static bool gives_floats(const struct wfi_call *call, const wf_options *options) {
  wf_options given = {0};
  if (options && wfi_struct_in("wf_options", &given, sizeof given, options) != WF_OK)
    return false;
  return wfi_is_float(given.out_type ? given.out_type : call->type);
}

static wf_status run(struct wfi_call *call, const struct wfi_primitive *exact, const wf_segments *segments,
                     const wf_options *options) {
  if (call->op != WF_EXACT_SUM)
    return wfi_run(call, options);
  call->op = WF_SUM;
  if (!gives_floats(call, options))
    return wfi_run(call, options);
  struct wfi_exact_reduction own;
  struct wfi_call in_bins = *call;
  wfi_reduce_in_bins(&in_bins, segments, &own);
  in_bins.primitive = exact;
  return wfi_run(&in_bins, options);
}

wf_status wfi_run_reduction(struct wfi_call *call, const wf_segments *segments, const wf_options *options) {
  return run(call, &wfi_exact_sum, segments, options);
}

wf_status wfi_run_reduction_by_key(struct wfi_call *call, const wf_options *options) {
  return run(call, &exact_sum_by_key, NULL, options);
}
