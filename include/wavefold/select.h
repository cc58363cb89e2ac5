/* Selection: the items that pass a test, side by side and in their order.
 *
 * `count` is device memory, and `out` past it is left as it was. Each output holds `options.capacity` items,
 * or n if that is 0; what does not fit is left out, but still counted. `out` may be `in`; else the arrays do
 * not overlap. With `in` NULL and an integer type, the items are their own indices. With `out` NULL, all but
 * wf_partition only count. The options `store` and `device_n` apply too. */
#ifndef WAVEFOLD_SELECT_H
#define WAVEFOLD_SELECT_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps the items whose flag is not zero. */
wf_status wf_select(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out, size_t n,
                    uint64_t *count, const wf_options *options);
/* Keeps the items for which `keep`, a lambda (T x, uint64_t i, ...), returns true. */
wf_status wf_select_if(wf_queue *queue, wf_type type, const void *in, const wf_function *keep, void *out,
                       size_t n, uint64_t *count, const wf_options *options);
/* As wf_select, and the other n - count items go to `rest`, in their order too. */
wf_status wf_partition(wf_queue *queue, wf_type type, const void *in, const uint8_t *flags, void *out,
                       void *rest, size_t n, uint64_t *count, const wf_options *options);
/* Keeps the first of each run of items that compare ==. */
wf_status wf_unique(wf_queue *queue, wf_type type, const void *in, void *out, size_t n, uint64_t *count,
                    const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
