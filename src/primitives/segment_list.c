#include "segment_list.h"

wf_status wfi_check_segments(struct wfi_call *call) {
  const wf_segments *segments = call->details;
  if (segments->base > 1)
    return wfi_fail(WF_ERROR_ARGUMENT, "segments.base is %u; it must be 0 or 1", (unsigned)segments->base);
  WFI_TRY(wfi_check_count("segments.count", segments->count));
  if (!segments->offsets) {
    if (call->options.device_n)
      return wfi_fail(WF_ERROR_ARGUMENT, "options.device_n does not apply to equal rows; give offsets");
    if (segments->count > 0 ? call->n % segments->count != 0 : call->n > 0)
      return wfi_fail(WF_ERROR_ARGUMENT, "n is %zu, which does not divide into %zu equal rows; give offsets",
                      (size_t)call->n, segments->count);
    return WF_OK;
  }
  WFI_TRY(wfi_check_index_type("segments.offset_type", segments->offset_type));
  return wfi_watch_for(call, "segments.offsets must not fall, and must lie from `base` to n + `base`");
}

struct wfi_segment_list wfi_segment_list_of(const struct wfi_call *call) {
  const wf_segments *segments = call->details;
  return (struct wfi_segment_list){segments->offsets,
                                   segments->count,
                                   segments->count > 0 ? call->n / segments->count : 0,
                                   segments->offsets &&
                                       wf_type_size(segments->offset_type) == sizeof(uint64_t),
                                   segments->offset_type == WF_I32 || segments->offset_type == WF_I64,
                                   segments->base};
}
