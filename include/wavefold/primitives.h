/* Scan, reduce and adjacent difference.
 *
 * `in` and `out` are device memory, aligned to their type alone. They must not overlap, unless they are the
 * same array with items of the same size. With n = 0 they may be NULL. `options` may be NULL. Setting an
 * option that does not apply to the call is an error. */
#ifndef WAVEFOLD_PRIMITIVES_H
#define WAVEFOLD_PRIMITIVES_H

#include <wavefold/config.h>
#include <wavefold/functions.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The index of an item that does not exist. */
#define WF_NO_INDEX UINT64_MAX

/* The last argument of every primitive. A zero field has its default. */
typedef struct wf_options {
  size_t struct_size;
  const wf_config *config; /* NULL: the table's */
  const void *init;        /* one host value, best set by WF_INIT; NULL: the identity, +0 for a sum */
  void *total;             /* scans: device memory for what wf_reduce gives, init included; may be out + n */
  const wf_function *map;  /* (T x, uint64_t i, ...) gives the item that is used; with `in` NULL, x is 0 */
  wf_type out_type;        /* items convert to it before `op`; not float to integer; 0: `type` */
  uint32_t prepare_only;   /* 1: compile, load and reserve what this call needs, but run nothing */
  size_t capacity;         /* selections: the items that each output holds; 0: n */
  wf_type init_type;       /* of *init, which converts to the output type; a float type rounds it, and an
                              integer type must hold it exactly; 0: it has the output type */
  uint32_t reserved;       /* 0 */
  const wf_function
      *store; /* (T y, uint64_t i, ...) takes output i, once, in place of `out`, which is NULL */
  const uint64_t *device_n; /* device memory: the call takes the first min(*device_n, n) items, as read when
                               it runs; it may be the call's own `count` */
  size_t width; /* `in` is n rows of this many items, and each column is an array of its own; a reduction or
                   `total` is one row. `map` and `store` see row * width + column. 0: 1 */
  uint32_t accumulate; /* scatters and histograms: 1 starts each bin from its value in `out`, not from init */
  uint32_t allow_fma;  /* 1: the compiler may fuse a * b + c in this call's lambdas, whose bits then vary */
  const char *name;    /* the call's name in logs, errors and profilers; NULL: none */
  uint32_t index_base; /* 1: the indices that the call reads or writes count from 1. WF_NO_INDEX stays, and so
                          does a lambda's `i`. Segments' offsets have a `base` of their own */
  uint32_t padding;    /* 0 */
} wf_options;

/* Options in place, as a call's argument: wf_reduce(..., WF_OPTIONS(.out_type = WF_I64, WF_INIT(1))).
 * WF_INIT sets `init` and `init_type` from a value, in C11 and C++. A struct is checked by its size. Use the
 * options before the enclosing block ends, as with any compound literal. */
#define WF_INIT_TYPE_(...) \
  (WF_CODE_OF_(__VA_ARGS__) ? WF_CODE_OF_(__VA_ARGS__) : -WF_INT_OF_(sizeof(__VA_ARGS__)))
/* clang-format off */
#ifdef __cplusplus
/* Assignments, since C++ takes designators only in the order of the fields. */
#define WF_ASSIGN_(to, a, b, c, d, e, f, g, h, i, j, k, l, ...) \
  wf_ignore_(to a, to b, to c, to d, to e, to f, to g, to h, to i, to j, to k, to l)
#define WF_ASSIGN_ALL_(to, ...) \
  WF_ASSIGN_(to, __VA_ARGS__, .reserved, .reserved, .reserved, .reserved, .reserved, .reserved, .reserved, \
             .reserved, .reserved, .reserved, .reserved)
#define WF_OPTIONS(...) \
  wf_address_([&] { \
    wf_options made_ = {}; \
    WF_ASSIGN_ALL_(made_, .struct_size = sizeof made_, __VA_ARGS__); \
    return made_; \
  }())
#define WF_INIT(...) \
  .init = [](auto given_) { thread_local auto kept_ = given_; return &(kept_ = given_); }(__VA_ARGS__), \
  .init_type = WF_INIT_TYPE_(__VA_ARGS__)
#else
#define WF_OPTIONS(...) (&(const wf_options){.struct_size = sizeof(wf_options), __VA_ARGS__})
#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define WF_INIT(...) .init = (__typeof__(__VA_ARGS__)[]){__VA_ARGS__}, .init_type = WF_INIT_TYPE_(__VA_ARGS__)
#endif
#endif
/* clang-format on */

/* Running totals. The inclusive scan's out[i] combines init and in[0] to in[i]. The exclusive scan's stops at
 * in[i - 1]. Items are combined pairwise: a prefix is split at the largest power of two below its length, and
 * so are both parts. The bits therefore depend only on the data, and a float sum of items >= 0 never falls.
 */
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
