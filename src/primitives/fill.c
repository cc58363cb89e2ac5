/* Fill and sequence. The kernel stores unsigned units, so it serves every type, and users' need no compiler.
 */
#include "call/call.h"
#include <primitives/fill_arguments.h>
#include <string.h>
#include <wavefold/moving.h>

static size_t unit_bytes(const struct wfi_call *call) {
  const uintptr_t places = (uintptr_t)call->out | wf_type_size(call->type) | sizeof(uint64_t);
  return places & -places;
}

static uint64_t period(const struct wfi_call *call) { return wf_type_size(call->type) / unit_bytes(call); }

static uint64_t packs_per_thread(const struct wfi_call *call) {
  return (call->config.items_per_thread * wf_type_size(call->type) - 1) / WFI_FILL_PACK_BYTES + 1;
}

static void choose_kernel(const struct wfi_call *call, struct wfi_key *key) {
  key->items_per_thread = 1;
  key->terms[0] = (struct wfi_term){.types = {wfi_unsigned_of_size(unit_bytes(call))}};
  key->terms[1] = (struct wfi_term){0};
}

static void list_built_ins(wfi_build_in *add) {
  for (wf_type type = WF_I8; type <= WFI_LAST_TYPE; ++type)
    add((struct wfi_everyday_call){type, type, .stores_vectors = true});
}

/* `details` is the value, or else the first and the step. */
static wf_status check(struct wfi_call *call) {
  WFI_TRY(wfi_check_type("type", call->type));
  if (!call->details)
    return wfi_fail(WF_ERROR_ARGUMENT, "`host_value` is NULL");
  if (call->variant == WFI_SEQUENCE && !wfi_is_integer(call->type))
    return wfi_fail(WF_ERROR_ARGUMENT, "the type is %s; a sequence needs an integer type",
                    wf_type_name(call->type));
  return WF_OK;
}

static wf_status launch(struct wfi_call *call) {
  struct wfi_fill_arguments arguments = {.period = (unsigned)period(call),
                                         .packs_per_thread = (unsigned)packs_per_thread(call)};
  const size_t bytes = wf_type_size(call->type);
  if (call->variant == WFI_SEQUENCE) {
    arguments.first = ((const int64_t *)call->details)[0];
    arguments.step = ((const int64_t *)call->details)[1];
  } else if (arguments.period == 1) {
    memcpy(&arguments.first, call->details, bytes);
  } else {
    for (size_t i = 0; i < sizeof arguments.pattern; ++i)
      ((char *)arguments.pattern)[i] = ((const char *)call->details)[i % bytes];
  }
  const uint64_t covered = (uintptr_t)call->out % WFI_FILL_PACK_BYTES + call->n * bytes;
  const uint64_t tile_bytes = call->config.block_size * packs_per_thread(call) * WFI_FILL_PACK_BYTES;
  return wfi_launch_tiles(call, (covered - 1) / tile_bytes + 1, &arguments.span, sizeof arguments);
}

static const struct wfi_tunable tunable = {
    .id = WF_PRIMITIVE_FILL,
    .name = "fill",
    .knobs = WF_KNOB_ANY_SHAPE | WF_KNOB_PREFETCH | WF_KNOB_USE_VENDOR,
    .block_size = 256,
    .thread_bytes = 64,
};

wfi_twin wfi_fill_twin;

const struct wfi_primitive wfi_fill = {
    .tunable = &tunable,
    .options = WFI_TAKES_DEVICE_N,
    .form = &(const struct wfi_form){"fill", "wfi_fill_arguments", .header = "primitives/fill.hpp"},
    .choose_kernel = choose_kernel,
    .list_built_ins = list_built_ins,
    .twin = wfi_fill_twin,
    .check = check,
    .launch = launch,
};

static wf_status run(const char *name, enum wfi_filling variant, wf_queue *queue, wf_type type,
                     const void *details, void *out, size_t n, const wf_options *options) {
  struct wfi_operand operands[] = {{"out", out, type, n, .use = WFI_SINK}};
  return wfi_run(&(struct wfi_call){&wfi_fill, name, queue, type, .n = n, WFI_OPERANDS(operands),
                                    .variant = variant, .details = (void *)details},
                 options);
}

wf_status wf_fill(wf_queue *queue, wf_type type, const void *host_value, void *out, size_t n,
                  const wf_options *options) {
  return run(__func__, WFI_ONE_VALUE, queue, type, host_value, out, n, options);
}

wf_status wf_sequence(wf_queue *queue, wf_type type, int64_t first, int64_t step, void *out, size_t n,
                      const wf_options *options) {
  return run(__func__, WFI_SEQUENCE, queue, type, (const int64_t[]){first, step}, out, n, options);
}
