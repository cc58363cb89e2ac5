#include "check.h"

#include "base/error.h"
#include "base/structs.h"
#include "init.h"
#include "user/parameters.h"
#include "user/types.h"

/* The first that is set, and that the primitive does not take; or NULL. */
static const char *stray_option(const struct wfi_call *call) {
  const wf_options *options = &call->options;
  const struct {
    const char *name;
    bool is_set;
    unsigned flag;
  } all[] = {
      {"init", options->init, WFI_TAKES_INIT},
      {"total", options->total, WFI_TAKES_TOTAL},
      {"map", options->map, WFI_TAKES_MAP},
      {"capacity", options->capacity, WFI_TAKES_CAPACITY},
      {"out_type", options->out_type && options->out_type != call->type, WFI_TAKES_OUT_TYPE},
      {"store", options->store, WFI_TAKES_STORE},
      {"device_n", options->device_n, WFI_TAKES_DEVICE_N},
      {"width", options->width > 1, WFI_TAKES_WIDTH},
      {"accumulate", options->accumulate, WFI_TAKES_ACCUMULATE},
      {"index_base", options->index_base, WFI_TAKES_INDEX_BASE},
      {"reserved", options->reserved, 0},
      {"padding", options->padding, 0},
  };
  for (size_t i = 0; i < sizeof all / sizeof *all; ++i)
    if (all[i].is_set && !(call->primitive->options & all[i].flag))
      return all[i].name;
  return options->config && !call->primitive->tunable ? "config" : NULL;
}

static wf_status check_options(struct wfi_call *call, const wf_options *given) {
  wf_options *options = &call->options;
  WFI_TRY(wfi_struct_in("wf_options", options, sizeof *options, given));
  const char *stray = stray_option(call);
  if (stray)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.%s does not apply to this call; leave it zero", stray);
  if (options->prepare_only > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.prepare_only is %u; it must be 0 or 1",
                    (unsigned)options->prepare_only);
  if (options->allow_fma > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.allow_fma is %u; it must be 0 or 1",
                    (unsigned)options->allow_fma);
  if (options->index_base > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.index_base is %u; it must be 0 or 1",
                    (unsigned)options->index_base);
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
  if (call->op == WF_EXACT_SUM) /* the calls that take it have replaced it */
    return wfi_fail(WF_ERROR_ARGUMENT, "WF_EXACT_SUM serves only reductions and scatters; use WF_SUM");
  if (!wf_op_name(call->op))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "operator %d is unknown; `op` runs from WF_SUM (%d) to WF_EXACT_SUM (%d), or comes from wf_op_create",
        (int)call->op, WF_SUM, WF_EXACT_SUM);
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
                              call->out_type, call->options.total ? wfi_width(call) : 0,
                              WFI_WRITE,      .advice = "and may be out + n"};
}

static wf_status count_rows(const struct wfi_call *call, struct wfi_operand *operand) {
  const size_t rows = operand->count;
  if (__builtin_mul_overflow(rows, wfi_width(call), &operand->count) ||
      operand->count >> WFI_MAX_TILE_INDEX_BITS)
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "`%s` has %zu rows of options.width %zu, a size that overflows; the limit is 2^%d - 1 items",
        operand->name, rows, call->options.width, WFI_MAX_TILE_INDEX_BITS);
  return WF_OK;
}

/* Settles what the table left to the options. */
static wf_status complete(struct wfi_call *call, struct wfi_operand *operand) {
  const bool is_sink = (operand->use & WFI_SINK) == WFI_SINK;
  if (operand->type == WFI_OUT_TYPE)
    operand->type = call->out_type;
  if (operand->use & WFI_UP_TO_CAPACITY && operand->count > call->capacity)
    operand->count = call->capacity;
  if (call->options.width > 1 && (is_sink || operand->use & (WFI_SOURCE | WFI_ROWS)))
    WFI_TRY(count_rows(call, operand));
  if (operand->use & WFI_SOURCE)
    call->in = operand->start;
  if (is_sink) {
    call->out = (void *)operand->start;
    call->outputs = operand->count;
    call->sink_type = operand->type;
  }
  const bool is_replaced = is_sink ? call->store : operand->use & WFI_SOURCE && call->options.map;
  if (is_sink && is_replaced && operand->start)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.store takes the outputs, so `%s` must be NULL",
                    operand->name);
  if (!operand->start && (operand->use & WFI_OPTIONAL || is_replaced))
    operand->count = 0;
  call->has_work |=
      is_sink && is_replaced ? call->outputs > 0 : operand->use & WFI_WRITE && operand->count > 0;
  return WF_OK;
}

static wf_status check_operands(struct wfi_call *call) {
  WFI_TRY(wfi_check_count("n", call->n));
  WFI_TRY(wfi_check_count("options.width", call->options.width));
  call->capacity =
      call->options.capacity > 0 && call->options.capacity < call->n ? call->options.capacity : call->n;
  for (size_t i = 0; i < call->operand_count; ++i) {
    WFI_TRY(complete(call, &call->operands[i]));
    WFI_TRY(wfi_check_operand(call->queue, call->operands, i, &call->operands[i]));
  }
  const struct wfi_operand total = total_of(call);
  call->has_work |= total.count > 0;
  return wfi_check_operand(call->queue, call->operands, call->operand_count, &total);
}

/* Blocks read it for as long as any is to start. Only a count is written late enough, and is never larger. */
static wf_status check_device_n(const struct wfi_call *call) {
  const struct wfi_operand device_n = {"options.device_n", call->options.device_n, WF_U64, 1,
                                       .same_as = "count"};
  const struct wfi_operand total = total_of(call);
  WFI_TRY(wfi_check_operand(call->queue, call->operands, call->operand_count, &device_n));
  return total.count > 0 ? wfi_check_operand(call->queue, &total, 1, &device_n) : WF_OK;
}

static wf_status check_arrays(struct wfi_call *call) {
  WFI_TRY(check_types(call));
  if (call->primitive->op != WFI_NO_OP)
    WFI_TRY(check_op(call));
  WFI_TRY(wfi_read_init(&call->options, call->out_type, call->op, &call->init));
  return check_operands(call);
}

wf_status wfi_check_call(struct wfi_call *call, const wf_options *options) {
  const struct wfi_primitive *primitive = call->primitive;
  if (options)
    WFI_TRY(check_options(call, options));
  call->out_type = call->options.out_type ? call->options.out_type : call->type;
  if (primitive->check)
    WFI_TRY(primitive->check(call));
  if (call->function && !call->kernel)
    WFI_TRY(wfi_define_lambda(WFI_LAMBDA, call->function_name, call->function, &call->lambda));
  if (call->options.store)
    WFI_TRY(wfi_define_lambda(WFI_STORE, "store", call->options.store, &call->store));
  if (call->operand_count > 0)
    WFI_TRY(check_arrays(call));
  if (call->options.width > 1 && primitive->by_columns)
    call->primitive = primitive->by_columns;
  return call->options.device_n ? check_device_n(call) : WF_OK;
}

static wf_status check_lambdas(const struct wfi_call *call) {
  const struct wfi_parameters *parameters = &call->kernel->parameters;
  const struct wfi_parameter_types *types = &parameters->types;
  const size_t before_store = parameters->count - types->stored_values;
  if (call->function) {
    const char *name = call->options.map ? "options.map" : call->function_name;
    WFI_TRY(wfi_blame(
        name, wfi_check_item_and_index(types->item, types->index, call->type, call->n * wfi_width(call))));
    WFI_TRY(wfi_blame(name, wfi_check_values(parameters, 0, before_store, call->function)));
  }
  if (!call->store)
    return WF_OK;
  WFI_TRY(wfi_blame("options.store", wfi_check_item_and_index(types->stored_item, types->stored_index,
                                                              call->sink_type, call->outputs)));
  return wfi_blame("options.store",
                   wfi_check_values(parameters, before_store, types->stored_values, call->options.store));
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
  return check_lambdas(call);
}

wf_status wfi_watch_for(struct wfi_call *call, const char *rule) {
  WFI_TRY(wfi_watch_faults(&call->queue->faults, call->queue->stream));
  call->reporter = (struct wfi_reporter){&call->queue->faults->mistake, call->name, rule};
  call->has_work = true;
  return WF_OK;
}
