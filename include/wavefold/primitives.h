/* Scan, reduce and adjacent difference.
 *
 * `in` and `out` are device memory, aligned to their type alone. They do not overlap, or are the same
 * array with items of one size. With n = 0 they may be NULL. `options` may be NULL; a field that does
 * not apply to the call is refused. */
#ifndef WAVEFOLD_PRIMITIVES_H
#define WAVEFOLD_PRIMITIVES_H

#include <wavefold/config.h>
#include <wavefold/functions.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wf_options {
  size_t struct_size;
  const wf_config *config; /* NULL: the table's */
  const void *init;        /* one host value of the output type; NULL: the identity, +0 for a sum */
  void *total;             /* scans: device memory for what wf_reduce gives, init included; may be out + n */
  const wf_function *map;  /* (T x, uint64_t i, ...) gives the item that is used; with `in` NULL, x is 0 */
  wf_type out_type;        /* items convert to it before `op`; not float to integer; 0: `type` */
  uint32_t prepare_only;   /* 1: compile, load and reserve what this call needs, but run nothing */
} wf_options;

/* In C, options in place: wf_reduce(..., WF_OPTIONS(.out_type = WF_I64)). */
#define WF_OPTIONS(...) (&(const wf_options){.struct_size = sizeof(wf_options), __VA_ARGS__})

/* Every output is op(init, the pairwise combination of its prefix): split at the largest power of two
 * below the length, and again in each part. So its bits depend on the data alone, and a float sum of
 * items >= 0 never steps down. */
wf_status wf_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options);
wf_status wf_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                            const wf_options *options);
/* *out = the inclusive scan's last output, or init if n = 0. */
wf_status wf_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                    const wf_options *options);
/* out[i] = op(in[i], in[i - 1]), and the first item is copied. */
wf_status wf_adjacent_difference(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                                 const wf_options *options);
/* out[i] = op(in[i], in[i + 1]), and the last item is copied. */
wf_status wf_adjacent_difference_right(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                       size_t n, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
