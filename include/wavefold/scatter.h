/* Scatters and histograms: items are combined into bins, and no order of the items changes a bit of any bin.
 * Arrays and options are as in primitives.h. Each bin starts from init or, with options.accumulate, from its
 * value in `out`. A bin that gets no item keeps those bits. */
#ifndef WAVEFOLD_SCATTER_H
#define WAVEFOLD_SCATTER_H

#include <wavefold/kernels.h>
#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* out[b] = init and every in[i] whose indices[i] is b, combined. The operators are the built-in ones that no
 * order changes, so not a float product, and WF_SUM is the exact sum here. With `in` NULL and no map, every
 * item is 1. With options.width, an index moves a row. Indices are integers of 32 or 64 bits. One outside
 * [0, bins) is reported: the next wf_queue_wait or wf_copy, or an earlier call, gives WF_ERROR_ARGUMENT. */
wf_status wf_scatter_reduce(wf_queue *queue, wf_type type, wf_op op, wf_type index_type, const void *indices,
                            const void *in, size_t n, void *out, size_t bins, const wf_options *options);
/* The same for items that are never stored, as in particle deposition and matrix assembly. `body` is
 * (wf::item it, wf::emitter<T> emit, ...), and calls emit(bin, value) any number of times. It may run more
 * than once for an item, so it must have no other effect. The range has no `local` sizes. */
wf_status wf_parallel_scatter(wf_queue *queue, const wf_range *range, const wf_function *body, wf_type type,
                              wf_op op, void *out, size_t bins, const wf_options *options);

/* Bin b holds edge[b] <= x < edge[b + 1], and the last holds its upper edge too, with x as a double. Without
 * `edges`, they are numpy.linspace(low, high, count + 1). Other items and NaNs are left out. */
typedef struct wf_bins {
  size_t struct_size;
  size_t count;
  double low, high;
  const double *edges; /* count + 1 values in device memory, or NULL; ones that fall are reported */
} wf_bins;

/* In C, bins in place: WF_BINS(.count = 10, .low = 0, .high = 1). */
#define WF_BINS(...) (&(const wf_bins){.struct_size = sizeof(wf_bins), __VA_ARGS__})

/* `out` has `weight_type`, and gets each bin's exact sum of weights; with `weights` NULL, its count. */
wf_status wf_histogram(wf_queue *queue, wf_type type, wf_type weight_type, const void *in,
                       const void *weights, size_t n, const wf_bins *bins, void *out,
                       const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
