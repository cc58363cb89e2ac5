/* Searches. Numbers compare as in wf_sort: -0 equals +0, and NaNs are equal and last. An index type is an
 * integer of 32 or 64 bits. */
#ifndef WAVEFOLD_SEARCH_H
#define WAVEFOLD_SEARCH_H

#include <wavefold/segments.h>

#ifdef __cplusplus
extern "C" {
#endif

/* out[j] = how many of `sorted` are below needles[j]; for the upper bound, not above it. With `needles` NULL
 * and an integer type, they are 0 to m - 1, which turns sorted cell numbers into offsets. `out` may be
 * `needles`. options.map gives the needles, and options.device_n limits n. */
wf_status wf_lower_bound(wf_queue *queue, wf_type type, wf_type index_type, const void *sorted, size_t n,
                         const void *needles, void *out, size_t m, const wf_options *options);
wf_status wf_upper_bound(wf_queue *queue, wf_type type, wf_type index_type, const void *sorted, size_t n,
                         const void *needles, void *out, size_t m, const wf_options *options);

/* Finds each segment's first NaN, or else its first smallest (WF_MIN) or largest (WF_MAX) item, and that
 * item's index in the segment. If `segments` is NULL, the whole array is one segment. An empty segment gives
 * the identity and WF_NO_INDEX. Either output may be NULL. */
wf_status wf_arg_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, uint64_t *indices,
                        size_t n, const wf_segments *segments, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
