/* A whole array goes through the kernel of a plain reduction, and segments or columns through that of
 * columns. */
#include "base/structs.h"
#include "columns.h"
#include "segment_list.h"

enum { IN, OUT, INDICES, OFFSETS }; /* operands */
enum { CANDIDATE_BYTES = 16 };      /* a key and a place */

/* Then the kernel holds integers with no sign, and `flip` gives them their order. */
static bool drops_sign(const struct wfi_call *call) {
  return !call->lambda && !call->store && call->type == call->out_type;
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  if (drops_sign(call))
    key->terms[0].types[0] = key->terms[1].types[0] = wfi_unsigned(call->type);
}

static uint64_t flip_of(const struct wfi_call *call) {
  const bool had_sign = drops_sign(call) && call->type != wfi_unsigned(call->type);
  return (had_sign ? wfi_largest(call->type) + 1 : 0) ^ (call->op == WF_MIN ? UINT64_MAX : 0);
}

static void list_whole(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    add((struct wfi_everyday_call){type, type, .op = WF_MAX});
}

static void list_columns(wfi_build_in *add) {
  for (wf_type type = WF_I32; type <= WF_F64; ++type)
    wfi_list_column_shapes(add, (struct wfi_everyday_call){type, type, .op = WF_MAX});
}

static wf_status check(struct wfi_call *call) {
  if (call->op != WF_MIN && call->op != WF_MAX)
    return wfi_fail(WF_ERROR_ARGUMENT, "`op` is %s; it must be WF_MIN or WF_MAX",
                    wf_op_name(call->op) ? wf_op_name(call->op) : "unknown");
  if (wfi_is_created(call->out_type) && wf_type_name(call->out_type))
    return wfi_fail(
        WF_ERROR_ARGUMENT,
        "the type %s has no order; give options.map to make a number of each item, and an out_type",
        wf_type_name(call->out_type));
  call->total_bytes = CANDIDATE_BYTES;
  return call->details ? wfi_check_segments(call) : WF_OK;
}

static wf_status launch_whole(struct wfi_call *call) {
  struct wfi_column_arguments arguments = {.slots = wfi_slots(call),
                                           .teams.width = 1,
                                           .indices = (void *)call->operands[INDICES].start,
                                           .flip = flip_of(call)};
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static wf_status plan_columns(struct wfi_call *call) {
  wfi_plan_columns(call, call->operands[OFFSETS].start);
  return WF_OK;
}

static wf_status launch_columns(struct wfi_call *call) {
  struct wfi_column_arguments arguments = wfi_column_arguments_of(call);
  arguments.indices = (void *)call->operands[INDICES].start;
  arguments.flip = flip_of(call);
  return wfi_launch_columns(call, &arguments);
}

static void choose_whole_kernel(const struct wfi_call *call, struct wfi_key *key) {
  choose_kernel(call, key);
  if (key->block_size > 1)
    key->load_method = WF_VECTORIZE;
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_ARG_REDUCE,
    .name = "arg_reduce",
    .knobs = WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 128,
    .stores_no_tiles = true,
};

enum { OPTIONS = (WFI_COMBINING_OPTIONS & ~WFI_TAKES_INIT) | WFI_TAKES_INDEX_BASE };

const struct wfi_primitive wfi_column_arg_reduce = {
    .tunable = &wfi_column_reduce_tunable,
    .options = OPTIONS,
    .form = &(const struct wfi_form){"column_arg_reduce", "wfi_column_arguments", "primitives/arg_reduce.hpp",
                                     "user/user_code.hpp"},
    .choose_kernel = choose_kernel,
    .adapt_entry = wfi_adapt_to_segments,
    .list_built_ins = list_columns,
    .check = check,
    .plan = plan_columns,
    .launch = launch_columns,
};

wfi_twin wfi_arg_reduce_twin;

const struct wfi_primitive wfi_arg_reduce = {
    .tunable = &tunable,
    .options = OPTIONS,
    .form = &(const struct wfi_form){"arg_reduce", "wfi_column_arguments", "primitives/arg_reduce.hpp",
                                     "user/user_code.hpp"},
    .choose_kernel = choose_whole_kernel,
    .list_built_ins = list_whole,
    .twin = wfi_arg_reduce_twin,
    .by_columns = &wfi_column_arg_reduce,
    .check = check,
    .plan = wfi_plan_gathering,
    .launch = launch_whole,
};

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `indices` */
wf_status wf_arg_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, uint64_t *indices,
                        size_t n, const wf_segments *segments, const wf_options *options) {
  wf_segments own = {.count = 1};
  if (segments)
    WFI_TRY(wfi_blame(__func__, wfi_struct_in("wf_segments", &own, sizeof own, segments)));
  struct wfi_operand operands[] = {
      [IN] = {"in", in, type, n, .use = WFI_SOURCE},
      [OUT] = {"out", out, WFI_OUT_TYPE, own.count, .use = WFI_SINK | WFI_OPTIONAL},
      [INDICES] = {"indices", indices, WF_U64, own.count, .use = WFI_WRITE | WFI_OPTIONAL | WFI_ROWS},
      [OFFSETS] = {"offsets", own.offsets, own.offset_type, own.count + 1, .use = WFI_OPTIONAL},
  };
  return wfi_run(&(struct wfi_call){segments ? &wfi_column_arg_reduce : &wfi_arg_reduce, __func__, queue,
                                    type, op, n, WFI_OPERANDS(operands), .details = segments ? &own : NULL},
                 options);
}
/* NOLINTEND(readability-non-const-parameter) */
