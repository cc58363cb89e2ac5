/* Gather, fill and sequence. Of the options, `config`, `device_n` and `prepare_only` apply. */
#ifndef WAVEFOLD_MOVING_H
#define WAVEFOLD_MOVING_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One array of a gather. */
typedef struct wf_column {
  const void *in; /* n items, at any address */
  void *out;      /* m items, apart from every other array */
  size_t item_bytes;
} wf_column;

/* out[j] = in[indices[j]] for each of up to 64 columns. The indices are integers of 32 or 64 bits. One
 * outside [0, n) is reported, as bad offsets are. options.device_n limits m. */
wf_status wf_gather(wf_queue *queue, wf_type index_type, const void *indices, size_t m,
                    const wf_column *columns, size_t column_count, size_t n, const wf_options *options);
/* Sets every item to `host_value`, which is one item of `type` and is copied during the call. */
wf_status wf_fill(wf_queue *queue, wf_type type, const void *host_value, void *out, size_t n,
                  const wf_options *options);
/* out[i] = first + i * step, in an integer type, which wraps. */
wf_status wf_sequence(wf_queue *queue, wf_type type, int64_t first, int64_t step, void *out, size_t n,
                      const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
