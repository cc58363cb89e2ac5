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

typedef enum wf_order { WF_ASCENDING = 0, WF_DESCENDING } wf_order;

/* In every sort, an output is its own input or overlaps nothing. */
wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options);
/* `keys_out` may be NULL. With `values_in` NULL the values, 32- or 64-bit integers, are the items' places. */
wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options);
/* The same for each segment, in which places count from 0. With `values_out` NULL, keys alone. Outputs
 * outside all segments are left as they were. */
wf_status wf_segmented_sort(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                            const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                            size_t n, const wf_segments *segments, const wf_options *options);
/* Any type, by `less`: (T a, T b, ...). One that is no strict weak order still ends, inside the arrays. */
wf_status wf_sort_by(wf_queue *queue, wf_type type, const wf_function *less, const void *in, void *out,
                     size_t n, const wf_options *options);

/* The first k items of each segment's sort (NULL: the whole array's), at out + s * k, and their places in
 * it. Past a short segment's end, `out` is left as it was and the index is WF_NO_INDEX. Either may be NULL.
 */
wf_status wf_top_k(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out,
                   uint64_t *indices, size_t n, size_t k, const wf_segments *segments,
                   const wf_options *options);

/* Two sorted arrays into one, a's items before b's equal ones. With `values_out` NULL, keys alone. With both
 * inputs' values NULL they are places, and b's follow a's. The outputs overlap nothing. */
wf_status wf_merge(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order, const void *a_keys,
                   const void *a_values, size_t a_n, const void *b_keys, const void *b_values, size_t b_n,
                   void *keys_out, void *values_out, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
