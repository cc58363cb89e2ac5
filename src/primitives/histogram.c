/* A scatter whose items' values find their bins. The call's own items are the weights. */
#include "base/structs.h"
#include "base/types.h"
#include "binned_array.h"
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <wavefold/scatter.h>

enum { IN, WEIGHTS, EDGES, OUT };

/* A multiplication finds the nearest edge only if a bin is many floats wide. Otherwise it is searched for. */
static void divide_evenly(struct wfi_finder *finder) {
  finder->step = (finder->high - finder->low) / (double)finder->count;
  const double finest = fmax(fmax(fabs(finder->low), fabs(finder->high)) * 0x1p-46, DBL_MIN);
  if (finder->step >= finest && finder->step <= 0x1p1000 && finder->count <= INT32_MAX)
    finder->scale = 1 / finder->step;
}

static wf_status check_even_bins(struct wfi_finder *finder) {
  if (!(finder->low < finder->high) || !isfinite(finder->high - finder->low))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "bins.low is %g and bins.high is %g; `low` must be below `high`, by a finite amount",
                    finder->low, finder->high);
  divide_evenly(finder);
  return WF_OK;
}

/* With no weights, the values alone set the pace. */
static wf_status pick_config_by_values(struct wfi_call *call) {
  const wf_type weight_type = call->type;
  call->type = call->out_type = call->operands[IN].type;
  const wf_status status = wfi_pick_config(call);
  call->type = call->out_type = weight_type;
  return status;
}

static wf_status check(struct wfi_call *call) {
  struct wfi_finder *finder = &((struct wfi_bins *)call->details)->finder;
  const wf_type type = call->operands[IN].type;
  WFI_TRY(wfi_check_type("type", type));
  WFI_TRY(wfi_check_type("weight_type", call->type));
  if (wfi_is_created(call->type) || (wfi_is_created(type) && !call->options.map))
    return wfi_fail(WF_ERROR_ARGUMENT, "%s",
                    wfi_is_created(call->type) ? "weight_type must be a built-in type"
                                               : "a created `type` needs options.map, to give a number");
  call->options.allow_fma = 0; /* it would reach the bins' edges too, which must round as NumPy's do */
  WFI_TRY(wfi_check_bins(call));
  WFI_TRY(wfi_check_count("bins.count", finder->count));
  if (finder->count == 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "bins.count is 0; a histogram needs a bin");
  if (call->options.map)
    call->operands[IN].use |= WFI_OPTIONAL;
  if (!call->operands[WEIGHTS].start)
    WFI_TRY(pick_config_by_values(call));
  if (finder->edges)
    return wfi_watch_for(
        call, "that is the place of one of bins.edges that is below the one before, or beside a NaN");

  fenv_t callers; /* which may flush denormals, round otherwise, or trap */
  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  const wf_status status = check_even_bins(finder);
  fesetenv(&callers);
  return status;
}

static wf_status plan(struct wfi_call *call) {
  struct wfi_binned_array *own = call->details;
  own->mapped_type = call->operands[IN].type;
  own->finder = (struct wfi_term){call->options.map             ? "by_mapped_value"
                                  : own->bins.finder.scale != 0 ? "by_even_edges"
                                                                : "by_any_edges",
                                  {own->mapped_type},
                                  call->lambda};
  wfi_take_items(call, call->in);
  return wfi_plan_binned_array(call);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_HISTOGRAM,
    .name = "histogram",
    .knobs = WF_KNOB_BINS,
    .block_size = 256,
    .thread_bytes = 64,
    .stores_no_tiles = true,
};

static void list_built_ins(wfi_build_in *add) {
  static const struct wfi_primitive adding = {&tunable, .form = &wfi_adding_form,
                                              .choose_kernel = wfi_take_given_terms};
  const struct wfi_term terms[WFI_TERMS] = {
      {.name = "ones"}, {"by_even_edges", .types = {WF_F32}}, {"sum_rule", .types = {WF_U32}}};
  add((struct wfi_everyday_call){WF_F32, .details = terms, .step = &adding});
}

enum { OPTIONS = WFI_BIN_OPTIONS | WFI_TAKES_MAP | WFI_TAKES_ACCUMULATE };

const struct wfi_primitive wfi_histogram = {
    .tunable = &tunable,
    .options = OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .list_built_ins = list_built_ins,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_binned_array,
};

/* It reads two arrays, as a scatter does. */
static const struct wfi_primitive weighted_histogram = {
    .tunable = &wfi_scatter_tunable,
    .options = OPTIONS,
    .op = WFI_ASSOCIATIVE_OP,
    .check = check,
    .plan = plan,
    .launch = wfi_launch_binned_array,
};

wf_status wf_histogram(wf_queue *queue, wf_type type, wf_type weight_type, const void *in,
                       const void *weights, size_t n, const wf_bins *bins, void *out,
                       const wf_options *options) {
  WFI_REQUIRE(bins);
  wf_bins given;
  WFI_TRY(wfi_blame(__func__, wfi_struct_in("wf_bins", &given, sizeof given, bins)));
  struct wfi_operand operands[] = {
      [IN] = {"in", in, type, n, .use = WFI_READ},
      [WEIGHTS] = {"weights", weights, weight_type, n, .use = WFI_SOURCE | WFI_OPTIONAL},
      [EDGES] = {"bins.edges", given.edges, WF_F64, given.count + 1, .use = WFI_OPTIONAL},
      [OUT] = {"out", out, weight_type, given.count, .use = WFI_SINK},
  };
  struct wfi_binned_array own = {
      .bins.finder = {in, .count = given.count, .edges = given.edges, .low = given.low, .high = given.high},
      .has_any_order = true,
  };
  return wfi_run(&(struct wfi_call){weights ? &weighted_histogram : &wfi_histogram, __func__, queue,
                                    weight_type, WF_SUM, n, WFI_OPERANDS(operands), .details = &own},
                 options);
}
