/* The first step of a call. Nothing has been written when it refuses. */
#include "base/error.h"
#include "base/structs.h"
#include "call.h"
#include "primitives/list.h"
#include "user/parameters.h"
#include "user/registry.h"
#include "user/types.h"

wf_status wfi_check_options(struct wfi_call *call, const wf_options *given) {
  const struct wfi_primitive *primitive = wfi_primitive(call->primitive);
  wf_options *options = &call->options;
  if (given)
    WFI_TRY(wfi_struct_in("wf_options", options, sizeof *options, given));
  if (options->init && !primitive->combines)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.init does not apply to this call; leave it NULL");
  if (options->total && !primitive->has_total)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "options.total applies to scans alone, without segments; leave it NULL");
  if (options->capacity && !call->selection.rule)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.capacity does not apply to this call; leave it zero");
  if (options->reserved)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.reserved is set, which Wavefold %s does not know",
                    wf_version());
  if (options->prepare_only > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.prepare_only is %u; it must be 0 or 1",
                    (unsigned)options->prepare_only);
  return WF_OK;
}

wf_status wfi_check_plain_options(struct wfi_call *call, const wf_options *given, wf_type type) {
  WFI_TRY(wfi_check_options(call, given));
  if (call->options.map || (call->options.out_type && call->options.out_type != type))
    return wfi_fail(WF_ERROR_ARGUMENT, "options.%s does not apply to this call; leave it zero",
                    call->options.map ? "map" : "out_type");
  return WF_OK;
}

static wf_status check_types(struct wfi_call *call) {
  call->out_type = call->options.out_type ? call->options.out_type : call->type;
  WFI_TRY(wfi_check_type("type", call->type));
  WFI_TRY(wfi_check_type("out_type", call->out_type));
  if (call->lambda) /* its result converts, not its input */
    return WF_OK;
  if (wfi_is_float(call->type) && wfi_is_integer(call->out_type))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "out_type is %s, and floats (%s) do not convert to integers; use a float type",
                    wf_type_name(call->out_type), wf_type_name(call->type));
  if (call->type != call->out_type && (wfi_is_created(call->type) || wfi_is_created(call->out_type)))
    return wfi_fail(WF_ERROR_ARGUMENT, "%s does not convert to the out_type %s; give options.map to do it",
                    wf_type_name(call->type), wf_type_name(call->out_type));
  return WF_OK;
}

static wf_status check_op(const struct wfi_call *call, const struct wfi_primitive *primitive) {
  const struct wfi_definition *created = wfi_definition(WFI_OP, call->op);
  if (created && created->facts.type != call->out_type)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the operator was created for the type %s, and this call's output has another, %s",
                    wf_type_name(created->facts.type), wf_type_name(call->out_type));
  if (created && primitive->combines && !created->facts.has_identity)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the operator was created with no identity, which scans and reductions need");
  if (!created && wfi_is_created(call->out_type))
    return wfi_fail(WF_ERROR_ARGUMENT, "the type %s needs an operator from wf_op_create",
                    wf_type_name(call->out_type));
  if (!wf_op_name(call->op))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "operator %d is unknown; `op` runs from WF_SUM (%d) to WF_SUBTRACT (%d), or comes from wf_op_create",
        (int)call->op, WF_SUM, WF_SUBTRACT);
  if (call->op == WF_SUBTRACT && primitive->combines)
    return wfi_fail(WF_ERROR_ARGUMENT, "WF_SUBTRACT is not associative; use WF_SUM, WF_MIN, WF_MAX, "
                                       "WF_PRODUCT, or a bitwise operator on integers");
  if (call->op >= WF_AND && call->op <= WF_XOR && !wfi_is_integer(call->out_type))
    return wfi_fail(WF_ERROR_ARGUMENT, "the bitwise operator `%s` needs an integer type, not %s",
                    wf_op_name(call->op), wf_type_name(call->out_type));
  return WF_OK;
}

struct wfi_array wfi_input_of(const struct wfi_call *call) {
  const bool is_made_up = !call->in && (call->lambda || call->primitive == WF_PRIMITIVE_SELECT);
  return (struct wfi_array){"in", call->in, is_made_up ? 0 : call->n, call->type};
}

struct wfi_array wfi_output_of(const struct wfi_call *call) {
  const size_t count = call->primitive == WF_PRIMITIVE_REDUCE             ? 1
                       : call->primitive == WF_PRIMITIVE_SEGMENTED_REDUCE ? call->segments.count
                                                                          : call->n;
  return (struct wfi_array){"out", call->out, count, call->out_type};
}

static struct wfi_array total_of(const struct wfi_call *call) {
  return (struct wfi_array){"total", call->options.total, call->options.total != NULL, call->out_type};
}

static wf_status check_arrays(const struct wfi_call *call) {
  WFI_TRY(wfi_check_count("n", call->n));
  const struct wfi_array in = wfi_input_of(call);
  const struct wfi_array out = wfi_output_of(call);
  const struct wfi_array total = total_of(call);
  WFI_TRY(wfi_check_array(call->queue, in));
  WFI_TRY(wfi_check_array(call->queue, out));
  WFI_TRY(wfi_check_array(call->queue, total));
  WFI_TRY((call->primitive == WF_PRIMITIVE_SEGMENTED_REDUCE ? wfi_check_apart
                                                            : wfi_check_apart_or_same)(in, out));
  if (wfi_overlap(total, in) || wfi_overlap(total, out))
    return wfi_fail(WF_ERROR_ARGUMENT, "`total` overlaps `%s`; it must be apart, and may be out + n",
                    wfi_overlap(total, out) ? "out" : "in");
  return WF_OK;
}

wf_status wfi_check_arguments(struct wfi_call *call, const wf_options *options) {
  const struct wfi_primitive *primitive = wfi_primitive(call->primitive);
  WFI_TRY(wfi_check_options(call, options));
  call->function = call->options.map;
  if (call->function)
    WFI_TRY(wfi_define_lambda("map", call->function, &call->lambda));
  WFI_TRY(check_types(call));
  WFI_TRY(check_op(call, primitive));
  WFI_TRY(wfi_read_init(&call->options, call->out_type, call->op, &call->init));
  return check_arrays(call);
}

wf_status wfi_check_against_kernel(const struct wfi_call *call) {
  const struct wfi_parameters *parameters = &call->kernel->parameters;
  if (!parameters->out_alignment)
    return WF_OK;
  WFI_TRY(wfi_check_alignment(wfi_input_of(call), parameters->in_alignment));
  WFI_TRY(wfi_check_alignment(wfi_output_of(call), parameters->out_alignment));
  WFI_TRY(wfi_check_alignment(total_of(call), parameters->out_alignment));
  WFI_TRY(wfi_check_operands(&parameters->types, call->out_type));
  if (!call->function)
    return WF_OK;
  const char *name = call->options.map ? "options.map" : "keep";
  WFI_TRY(wfi_blame(name, wfi_check_item_and_index(&parameters->types, call->type, call->n)));
  return wfi_blame(name, wfi_check_values(parameters, call->function->args, call->function->arg_count));
}
