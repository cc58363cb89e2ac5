/* Stable sorts of 32- and 64-bit integers and floats, with values of 4 or 8 bytes.
 *
 * Each output is its own input, or overlaps nothing. -0 and +0 count as equal, and so do all NaNs,
 * which lie above +inf. Of `options`, `prepare_only` applies. */
#ifndef WAVEFOLD_SORT_H
#define WAVEFOLD_SORT_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wf_order { WF_ASCENDING = 0, WF_DESCENDING } wf_order;

wf_status wf_sort(wf_queue *queue, wf_type type, wf_order order, const void *in, void *out, size_t n,
                  const wf_options *options);
wf_status wf_sort_pairs(wf_queue *queue, wf_type key_type, wf_type value_type, wf_order order,
                        const void *keys_in, void *keys_out, const void *values_in, void *values_out,
                        size_t n, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
