/* Scans and reductions of many segments at once. Each gets the bits that it would get alone, wherever it
 * lies. Arrays and options are as in primitives.h; `init` starts every segment, and there is no `total`. */
#ifndef WAVEFOLD_SEGMENTS_H
#define WAVEFOLD_SEGMENTS_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Segment s is in[offsets[s] - base] up to in[offsets[s + 1] - base]. Offsets that fall, or leave the array,
 * are reported: the next wf_queue_wait or wf_copy, or an earlier call, gives WF_ERROR_ARGUMENT. Without
 * offsets, a segment is one of `count` equal rows. */
typedef struct wf_segments {
  size_t struct_size;
  size_t count;
  const void *offsets; /* count + 1 values in device memory, or NULL */
  wf_type offset_type; /* a 32- or 64-bit integer */
  uint32_t base;       /* the offset of in[0]: 0, or 1 as in Fortran */
} wf_segments;

/* In C, segments in place: WF_SEGMENTS(.count = rows). */
#define WF_SEGMENTS(...) (&(const wf_segments){.struct_size = sizeof(wf_segments), __VA_ARGS__})

/* Scans each segment. Items of `out` outside all segments are not changed. */
wf_status wf_segmented_inclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options);
wf_status wf_segmented_exclusive_scan(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                                      size_t n, const wf_segments *segments, const wf_options *options);
/* Reduces each segment to one item of `out`, which must not overlap `in`. An empty segment gives init. */
wf_status wf_segmented_reduce(wf_queue *queue, wf_type type, wf_op op, const void *in, void *out, size_t n,
                              const wf_segments *segments, const wf_options *options);

/* Reduces each run of keys that compare ==. `count`, in device memory, gets the number of runs. `keys_out`,
 * which may be NULL, gets the first key of each. The outputs hold n items, or options.capacity. */
wf_status wf_reduce_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op, const void *keys,
                           const void *in, void *keys_out, void *out, size_t n, uint64_t *count,
                           const wf_options *options);
/* Scans each run of keys that compare ==. Every run starts from `init`. `out` may be `in`. */
wf_status wf_inclusive_scan_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op,
                                   const void *keys, const void *in, void *out, size_t n,
                                   const wf_options *options);
wf_status wf_exclusive_scan_by_key(wf_queue *queue, wf_type key_type, wf_type type, wf_op op,
                                   const void *keys, const void *in, void *out, size_t n,
                                   const wf_options *options);
/* Finds the runs of keys that compare ==. `offsets` gets each run's start and then the last run's end, so it
 * holds one item more than the other outputs. `lengths` gets each run's length. Both have `index_type`, an
 * integer of 32 or 64 bits that holds n. Every output but `count` may be NULL. */
wf_status wf_runs(wf_queue *queue, wf_type key_type, wf_type index_type, const void *keys, void *keys_out,
                  void *offsets, void *lengths, size_t n, uint64_t *count, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
