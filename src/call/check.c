#include "check.h"

#include "base/error.h"
#include "base/structs.h"
#include "init.h"
#include "user/parameters.h"
#include "user/types.h"

static wf_status check_options(struct wfi_call *call, const wf_options *given) {
  wf_options *options = &call->options;
  WFI_TRY(wfi_struct_in("wf_options", options, sizeof *options, given));
  const unsigned takes = call->primitive->options;
  const char *stray = options->config && !call->primitive->tunable         ? "config"
                      : options->init && !(takes & WFI_TAKES_INIT)         ? "init"
                      : options->total && !(takes & WFI_TAKES_TOTAL)       ? "total"
                      : options->map && !(takes & WFI_TAKES_MAP)           ? "map"
                      : options->capacity && !(takes & WFI_TAKES_CAPACITY) ? "capacity"
                      : options->out_type && options->out_type != call->type && !(takes & WFI_TAKES_OUT_TYPE)
                          ? "out_type"
                      : options->reserved ? "reserved"
                                          : NULL;
  if (stray)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.%s does not apply to this call; leave it zero", stray);
  if (options->prepare_only > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.prepare_only is %u; it must be 0 or 1",
                    (unsigned)options->prepare_only);
  if (options->map) {
    call->function = options->map;
    call->function_name = "map";
  }
  return WF_OK;
}

static wf_status check_types(struct wfi_call *call) {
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

static wf_status check_op(const struct wfi_call *call) {
  const bool combines = call->primitive->op == WFI_ASSOCIATIVE_OP;
  const struct wfi_definition *created = wfi_definition(WFI_OP, call->op);
  if (created && created->facts.type != call->out_type)
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "the operator was created for the type %s, and this call's output has another, %s",
                    wf_type_name(created->facts.type), wf_type_name(call->out_type));
  if (created && combines && !created->facts.has_identity)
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
  if (call->op == WF_SUBTRACT && combines)
    return wfi_fail(WF_ERROR_ARGUMENT, "WF_SUBTRACT is not associative; use WF_SUM, WF_MIN, WF_MAX, "
                                       "WF_PRODUCT, or a bitwise operator on integers");
  if (call->op >= WF_AND && call->op <= WF_XOR && !wfi_is_integer(call->out_type))
    return wfi_fail(WF_ERROR_ARGUMENT, "the bitwise operator `%s` needs an integer type, not %s",
                    wf_op_name(call->op), wf_type_name(call->out_type));
  return WF_OK;
}

static struct wfi_operand total_of(const struct wfi_call *call) {
  return (struct wfi_operand){"total",        call->options.total,
                              call->out_type, call->options.total != NULL,
                              WFI_WRITE,      .advice = "and may be out + n"};
}

/* Settles what the table left to the options. */
static void complete(struct wfi_call *call, struct wfi_operand *operand) {
  if (operand->type == WFI_OUT_TYPE)
    operand->type = call->out_type;
  if (operand->use & WFI_UP_TO_CAPACITY && operand->count > call->capacity)
    operand->count = call->capacity;
  if (!operand->start && (operand->use & WFI_OPTIONAL || (operand->use & WFI_SOURCE && call->options.map)))
    operand->count = 0;
  if (operand->use & WFI_SOURCE)
    call->in = operand->start;
  if ((operand->use & WFI_SINK) == WFI_SINK)
    call->out = (void *)operand->start;
  call->has_work |= operand->use & WFI_WRITE && operand->count > 0;
}

static wf_status check_operands(struct wfi_call *call) {
  WFI_TRY(wfi_check_count("n", call->n));
  call->capacity =
      call->options.capacity > 0 && call->options.capacity < call->n ? call->options.capacity : call->n;
  for (size_t i = 0; i < call->operand_count; ++i) {
    complete(call, &call->operands[i]);
    WFI_TRY(wfi_check_operand(call->queue, call->operands, i, &call->operands[i]));
  }
  const struct wfi_operand total = total_of(call);
  call->has_work |= total.count > 0;
  return wfi_check_operand(call->queue, call->operands, call->operand_count, &total);
}

wf_status wfi_check_call(struct wfi_call *call, const wf_options *options) {
  const struct wfi_primitive *primitive = call->primitive;
  if (options)
    WFI_TRY(check_options(call, options));
  call->out_type = call->options.out_type ? call->options.out_type : call->type;
  if (primitive->check)
    WFI_TRY(primitive->check(call));
  if (call->function && !call->kernel)
    WFI_TRY(wfi_define_lambda(call->function_name, call->function, &call->lambda));
  if (call->operand_count == 0)
    return WF_OK;
  WFI_TRY(check_types(call));
  if (primitive->op != WFI_NO_OP)
    WFI_TRY(check_op(call));
  WFI_TRY(wfi_read_init(&call->options, call->out_type, call->op, &call->init));
  return check_operands(call);
}

wf_status wfi_check_against_kernel(const struct wfi_call *call, const struct wfi_user_code *code) {
  const struct wfi_parameters *parameters = &call->kernel->parameters;
  const struct wfi_operand total = total_of(call);
  for (size_t t = 0; t < WFI_MAX_CREATED_TYPES && code->types[t]; ++t) {
    for (size_t i = 0; i <= call->operand_count; ++i) {
      const struct wfi_operand *operand = i < call->operand_count ? &call->operands[i] : &total;
      if (operand->type == code->types[t])
        WFI_TRY(wfi_check_alignment(operand, parameters->types.alignments[t]));
    }
  }
  WFI_TRY(wfi_check_operands(&parameters->types, call->out_type));
  if (call->primitive->op == WFI_ASSOCIATIVE_OP)
    WFI_TRY(wfi_check_result(&parameters->types, call->out_type));
  if (!call->function)
    return WF_OK;
  const char *name = call->options.map ? "options.map" : call->function_name;
  WFI_TRY(wfi_blame(name, wfi_check_item_and_index(&parameters->types, call->type, call->n)));
  return wfi_blame(name, wfi_check_values(parameters, call->function->args, call->function->arg_count));
}

wf_status wfi_watch_for(struct wfi_call *call, const char *rule) {
  WFI_TRY(wfi_watch_faults(&call->queue->faults, call->queue->stream));
  call->reporter = (struct wfi_reporter){&call->queue->faults->mistake, call->name, rule};
  call->has_work = true;
  return WF_OK;
}
