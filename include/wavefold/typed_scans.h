/* The six everyday scans, which take `type` and `out_type` from their pointers, in C11 and in C++:
 *   wf_exclusive_sum(queue, in, out, n)   wf_exclusive_min(...)   wf_exclusive_max(...)
 *   wf_inclusive_sum(queue, in, out, n)   wf_inclusive_min(...)   wf_inclusive_max(...)
 * Names here that end in an underscore are private. */
#ifndef WAVEFOLD_TYPED_SCANS_H
#define WAVEFOLD_TYPED_SCANS_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C++" {

#define WF_TYPE_OVERLOAD_(item, type) \
  constexpr wf_type wf_type_of_(const item *) { return type; }
WF_ITEM_TYPES_(WF_TYPE_OVERLOAD_)

#define WF_TYPED_SCAN_(name, scan, op) \
  template <class In, class Out> wf_status name(wf_queue *queue, const In *in, Out *out, size_t n) { \
    wf_options options = {}; \
    options.struct_size = sizeof options; \
    options.out_type = wf_type_of_(out); \
    return scan(queue, wf_type_of_(in), op, in, out, n, &options); \
  }
WF_TYPED_SCAN_(wf_exclusive_sum, wf_exclusive_scan, WF_SUM)
WF_TYPED_SCAN_(wf_exclusive_min, wf_exclusive_scan, WF_MIN)
WF_TYPED_SCAN_(wf_exclusive_max, wf_exclusive_scan, WF_MAX)
WF_TYPED_SCAN_(wf_inclusive_sum, wf_inclusive_scan, WF_SUM)
WF_TYPED_SCAN_(wf_inclusive_min, wf_inclusive_scan, WF_MIN)
WF_TYPED_SCAN_(wf_inclusive_max, wf_inclusive_scan, WF_MAX)
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L

#define WF_TYPE_OF_(pointer) _Generic(*(pointer)WF_ITEM_TYPES_(WF_TYPE_CASE_))
#define WF_TYPED_SCAN_(scan, op, queue, in, out, n) \
  scan(queue, WF_TYPE_OF_(in), op, in, out, n, WF_OPTIONS(.out_type = WF_TYPE_OF_(out)))

/* In C++ these are function templates. */
#define wf_exclusive_sum(queue, in, out, n) WF_TYPED_SCAN_(wf_exclusive_scan, WF_SUM, queue, in, out, n)
#define wf_exclusive_min(queue, in, out, n) WF_TYPED_SCAN_(wf_exclusive_scan, WF_MIN, queue, in, out, n)
#define wf_exclusive_max(queue, in, out, n) WF_TYPED_SCAN_(wf_exclusive_scan, WF_MAX, queue, in, out, n)
#define wf_inclusive_sum(queue, in, out, n) WF_TYPED_SCAN_(wf_inclusive_scan, WF_SUM, queue, in, out, n)
#define wf_inclusive_min(queue, in, out, n) WF_TYPED_SCAN_(wf_inclusive_scan, WF_MIN, queue, in, out, n)
#define wf_inclusive_max(queue, in, out, n) WF_TYPED_SCAN_(wf_inclusive_scan, WF_MAX, queue, in, out, n)

#endif
#endif
