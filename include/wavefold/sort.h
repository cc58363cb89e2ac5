/* Sorts, all stable. Keys have any built-in type, and values any type. -0 and +0 count as equal, and so do
 * all NaNs, which lie above +inf. No key's bits change.
 *
 * Of `options`, `config` and `prepare_only` apply, and `device_n` except in a merge or with equal rows. */
#ifndef WAVEFOLD_SORT_H
#define WAVEFOLD_SORT_H

#include <wavefold/segments.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Equal items keep their order in both directions. */
typedef enum wf_order { WF_ASCENDING = 0, WF_DESCENDING } wf_order;

/* Sorts numbers. In every sort, an output must be the same array as its input, or overlap no other array. */
wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options);
/* Sorts keys, and moves their values with them. `keys_out` may be NULL. If `values_in` is NULL, the values
 * are the items' indices, as 32- or 64-bit integers. */
wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options);
/* Like wf_sort_pairs for each segment, with indices that count from the segment's start. If `values_out` is
 * NULL, only keys are sorted. Outputs outside all segments are not changed. */
wf_status wf_segmented_sort(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                            const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                            size_t n, const wf_segments *segments, const wf_options *options);
/* Sorts any type by `less`, a lambda (T a, T b, ...). If that is not a strict weak order, items may be lost,
 * but the call still finishes and stays inside the arrays. */
wf_status wf_sort_by(wf_queue *queue, wf_type type, const wf_function *less, const void *in, void *out,
                     size_t n, const wf_options *options);

/* Gives the first k items of each segment's sorted order at out + s * k, and their indices in the segment. If
 * `segments` is NULL, the whole array is one segment. Past the end of a short segment, `out` is not changed
 * and the index is WF_NO_INDEX. Either output may be NULL. */
wf_status wf_top_k(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out,
                   uint64_t *indices, size_t n, size_t k, const wf_segments *segments,
                   const wf_options *options);

/* Merges two sorted arrays, with a's items before equal ones of b. If `values_out` is NULL, only keys are
 * merged. If both inputs' values are NULL, the values are indices, and b's follow a's. The outputs must not
 * overlap any other array. */
wf_status wf_merge(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order, const void *a_keys,
                   const void *a_values, size_t a_n, const void *b_keys, const void *b_values, size_t b_n,
                   void *keys_out, void *values_out, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
