/* The six typed scans from one source, which is compiled as C11 and as C++. */
#pragma once
#include <wavefold/wavefold.h>

/* Scan k of the header's six writes from out + k * n. */
#define SIX_TYPED_SCANS(queue, in, out, n) \
  (wf_exclusive_sum(queue, in, out, n) || wf_exclusive_min(queue, in, (out) + (n), n) || \
   wf_exclusive_max(queue, in, (out) + 2 * (n), n) || wf_inclusive_sum(queue, in, (out) + 3 * (n), n) || \
   wf_inclusive_min(queue, in, (out) + 4 * (n), n) || wf_inclusive_max(queue, in, (out) + 5 * (n), n))

#define TYPED_SCANS_OF(in_item, in_type, out_item, out_type) \
  if (from == (in_type) && to == (out_type)) \
  return SIX_TYPED_SCANS(queue, (const in_item *)in, (out_item *)out, n) /* NOLINT(*-macro-parentheses) */

/* Nonzero on failure. */
static inline int typed_scans(wf_queue *queue, wf_type from, wf_type to, const void *in, void *out,
                              size_t n) {
  TYPED_SCANS_OF(int8_t, WF_I8, int8_t, WF_I8);
  TYPED_SCANS_OF(uint8_t, WF_U8, uint8_t, WF_U8);
  TYPED_SCANS_OF(int16_t, WF_I16, int16_t, WF_I16);
  TYPED_SCANS_OF(uint16_t, WF_U16, uint16_t, WF_U16);
  TYPED_SCANS_OF(int32_t, WF_I32, int32_t, WF_I32);
  TYPED_SCANS_OF(uint32_t, WF_U32, uint32_t, WF_U32);
  TYPED_SCANS_OF(int64_t, WF_I64, long long, WF_I64);
  TYPED_SCANS_OF(unsigned long long, WF_U64, uint64_t, WF_U64);
  TYPED_SCANS_OF(float, WF_F32, float, WF_F32);
  TYPED_SCANS_OF(double, WF_F64, double, WF_F64);
  TYPED_SCANS_OF(int, WF_I32, int64_t, WF_I64);
  return 1;
}
