/* The first step of a call. Nothing has been written when it refuses. */
#include "call.h"
#include "definitions.h"
#include "error.h"
#include "primitives.h"
#include "structs.h"
#include "types.h"

#define MAX_ITEMS ((UINT64_C(1) << WFI_MAX_TILE_INDEX_BITS) - 1)

wf_status wfi_check_options(struct wfi_call *call, const wf_options *given) {
  const struct wfi_primitive *primitive = wfi_primitive(call->primitive);
  wf_options *options = &call->options;
  if (given)
    WFI_TRY(wfi_struct_in("wf_options", options, sizeof *options, given));
  if (options->init && !primitive->combines)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.init does not apply to this call; leave it NULL");
  if (options->total && !primitive->has_total)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.total applies to scans alone; leave it NULL");
  if (options->prepare_only > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "options.prepare_only is %u; it must be 0 or 1",
                    (unsigned)options->prepare_only);
  return WF_OK;
}

static wf_status check_types(struct wfi_call *call) {
  call->out_type = call->options.out_type ? call->options.out_type : call->type;
  WFI_TRY(wfi_check_type("type", call->type));
  WFI_TRY(wfi_check_type("out_type", call->out_type));
  if (call->map) /* its result converts, not its input */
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

struct array {
  const char *name;
  const void *start;
  size_t count;
  wf_type type;
};

static uintptr_t end_of(struct array array) {
  return (uintptr_t)array.start + array.count * wf_type_size(array.type);
}

static bool overlap(struct array a, struct array b) {
  return a.count > 0 && b.count > 0 && (uintptr_t)a.start < end_of(b) && (uintptr_t)b.start < end_of(a);
}

static wf_status check_alignment(struct array array, size_t alignment) {
  if (array.count > 0 && (uintptr_t)array.start % alignment != 0)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` (%p) is misaligned; %s must be aligned to %zu bytes", array.name,
                    array.start, wf_type_name(array.type), alignment);
  return WF_OK;
}

static struct array in_of(const struct wfi_call *call) {
  return (struct array){"in", call->in, call->map && !call->in ? 0 : call->n, call->type};
}
static struct array out_of(const struct wfi_call *call) {
  return (struct array){"out", call->out, wfi_primitive(call->primitive)->stores_tiles ? call->n : 1,
                        call->out_type};
}
static struct array total_of(const struct wfi_call *call) {
  return (struct array){"total", call->options.total, call->options.total != NULL, call->out_type};
}

static wf_status check_array(const struct wfi_call *call, struct array array) {
  if (array.count == 0)
    return WF_OK;
  if (!array.start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` is NULL; it must be device memory for %zu item%s", array.name,
                    array.count, array.count == 1 ? "" : "s");
  if (!wfi_is_created(array.type))
    WFI_TRY(check_alignment(array, wf_type_size(array.type)));
  if (end_of(array) < (uintptr_t)array.start)
    return wfi_fail(WF_ERROR_ARGUMENT, "`%s` with n = %zu overflows the address space", array.name,
                    array.count);
  if (!wfi_can_reach(&call->queue->device, array.start))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`%s` (%p) is host memory, or another device's, which device %d cannot reach; use "
                    "wf_malloc and wf_copy",
                    array.name, array.start, call->queue->device.index);
  return WF_OK;
}

wf_status wfi_check_output(const struct wfi_call *call, wf_type type) {
  return check_array(call, (struct array){"out", call->out, call->n, type});
}

static wf_status check_arrays(const struct wfi_call *call) {
  if (call->n > MAX_ITEMS)
    return wfi_fail(WF_ERROR_ARGUMENT, "n is %zu, a size that overflows; the limit is 2^%d - 1 items",
                    call->n, WFI_MAX_TILE_INDEX_BITS);
  const struct array in = in_of(call);
  const struct array out = out_of(call);
  const struct array total = total_of(call);
  WFI_TRY(check_array(call, in));
  WFI_TRY(check_array(call, out));
  WFI_TRY(check_array(call, total));
  if (overlap(in, out) && (in.start != out.start || wf_type_size(in.type) != wf_type_size(out.type)))
    return wfi_fail(WF_ERROR_ARGUMENT,
                    "`in` and `out` overlap; they must be apart, or the same array with items of one size");
  if (overlap(total, in) || overlap(total, out))
    return wfi_fail(WF_ERROR_ARGUMENT, "`total` overlaps `%s`; it must be apart, and may be out + n",
                    overlap(total, out) ? "out" : "in");
  return WF_OK;
}

wf_status wfi_check_arguments(struct wfi_call *call, const wf_options *options) {
  const struct wfi_primitive *primitive = wfi_primitive(call->primitive);
  WFI_TRY(wfi_check_options(call, options));
  if (call->options.map)
    WFI_TRY(wfi_define_lambda("map", call->options.map, &call->map));
  WFI_TRY(check_types(call));
  WFI_TRY(check_op(call, primitive));
  return check_arrays(call);
}

wf_status wfi_check_against_kernel(const struct wfi_call *call) {
  const struct wfi_parameters *parameters = &call->kernel->parameters;
  if (!parameters->out_alignment)
    return WF_OK;
  WFI_TRY(check_alignment(in_of(call), parameters->in_alignment));
  WFI_TRY(check_alignment(out_of(call), parameters->out_alignment));
  WFI_TRY(check_alignment(total_of(call), parameters->out_alignment));
  const wf_function *map = call->options.map;
  return map ? wfi_blame("options.map", wfi_check_values(parameters, map->args, map->arg_count)) : WF_OK;
}
