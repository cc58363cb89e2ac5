#include "base/error.h"
#include "call/arrays.h"
#include "call/call.h"
#include "user/registry.h"
#include "user/types.h"
#include <wavefold/select.h>

static size_t room(const struct wfi_call *call) {
  return call->options.capacity > 0 && call->options.capacity < call->n ? call->options.capacity : call->n;
}

static struct wfi_array rest_of(const struct wfi_call *call) {
  return (struct wfi_array){"rest", call->selection.rest, call->variant ? room(call) : 0, call->type};
}

static wf_status check_arrays(const struct wfi_call *call) {
  const struct wfi_selection *selection = &call->selection;
  const bool takes_indices = !call->in && wfi_is_integer(call->type);
  enum { IN, FLAGS, OUT, REST, COUNT, ARRAYS };
  const struct wfi_array arrays[ARRAYS] = {
      [IN] = {"in", call->in, takes_indices ? 0 : call->n, call->type},
      [FLAGS] = {"flags", selection->flags, selection->rule == WFI_KEEP_FLAGGED ? call->n : 0, WF_U8},
      [OUT] = {"out", call->out, room(call), call->type},
      [REST] = rest_of(call),
      [COUNT] = {"count", selection->count, 1, WF_U64},
  };
  for (int i = 0; i < ARRAYS; ++i)
    WFI_TRY(wfi_check_array(call->queue, arrays[i]));
  for (int written = OUT; written < ARRAYS; ++written)
    for (int other = 0; other < written; ++other)
      WFI_TRY((other == IN && written == OUT ? wfi_check_apart_or_same : wfi_check_apart)(arrays[other],
                                                                                          arrays[written]));
  return WF_OK;
}

static wf_status check(struct wfi_call *call, const wf_options *options) {
  WFI_TRY(wfi_check_plain_options(call, options, call->type));
  WFI_TRY(wfi_check_type("type", call->type));
  call->out_type = call->type;
  if (call->selection.rule == WFI_KEEP_CHOSEN) {
    if (!call->function)
      return wfi_fail(WF_ERROR_ARGUMENT, "`keep` is NULL");
    WFI_TRY(wfi_define_lambda("keep", call->function, &call->lambda));
  }
  WFI_TRY(wfi_check_count("n", call->n));
  return check_arrays(call);
}

static wf_status launch(struct wfi_call *call) {
  if (wfi_is_created(call->type))
    WFI_TRY(wfi_check_alignment(rest_of(call), call->kernel->parameters.out_alignment));
  struct wfi_select_arguments arguments = {
      .flags = call->selection.flags,
      .rest = call->selection.rest,
      .count = (unsigned long long *)call->selection.count,
      .capacity = room(call),
  };
  WFI_TRY(wfi_lease_slots(call, &arguments.slots));
  return wfi_launch_tiles(call, call->tiles, &arguments.span, sizeof arguments);
}

static wf_status run(struct wfi_call *call, const wf_options *options) {
  call->primitive = WF_PRIMITIVE_SELECT;
  return wfi_run(call, options, check, launch);
}

/* NOLINTBEGIN(readability-non-const-parameter): the kernel writes `count` */
wf_status wf_select(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out, size_t n,
                    uint64_t *count, const wf_options *options) {
  return run(&(struct wfi_call){__func__, queue, .type = type, .in = in, .out = out, .n = n,
                                .selection = {WFI_KEEP_FLAGGED, flags, .count = count}},
             options);
}

wf_status wf_select_if(wf_queue *queue, wf_type type, const void *in, const wf_function *keep, void *out,
                       size_t n, uint64_t *count, const wf_options *options) {
  return run(&(struct wfi_call){__func__, queue, .type = type, .in = in, .out = out, .n = n, .function = keep,
                                .selection = {WFI_KEEP_CHOSEN, .count = count}},
             options);
}

wf_status wf_partition(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out,
                       void *rest, size_t n, uint64_t *count, const wf_options *options) {
  return run(&(struct wfi_call){__func__, queue, .variant = true, .type = type, .in = in, .out = out, .n = n,
                                .selection = {WFI_KEEP_FLAGGED, flags, rest, count}},
             options);
}

wf_status wf_unique(wf_queue *queue, wf_type type, const void *in, void *out, size_t n, uint64_t *count,
                    const wf_options *options) {
  return run(&(struct wfi_call){__func__, queue, .type = type, .in = in, .out = out, .n = n,
                                .selection = {WFI_KEEP_UNIQUE, .count = count}},
             options);
}
/* NOLINTEND(readability-non-const-parameter) */
