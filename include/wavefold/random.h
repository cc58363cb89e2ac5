/* Random numbers. A descriptor holds `count` engines' states on the device between kernels. */
#ifndef WAVEFOLD_RANDOM_H
#define WAVEFOLD_RANDOM_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The generators. */
typedef enum wf_engine_kind {
  /* oneMKL's streams */
  WF_PHILOX4X32_10 = 1,
  WF_MRG32K3A,
  WF_MCG31M1,
  WF_MCG59,
  /* hipRAND's own states, or cuRAND's on NVIDIA */
  WF_HIPRAND_XORWOW = 32,
  WF_HIPRAND_PHILOX4X32_10,
  WF_HIPRAND_MRG32K3A
} wf_engine_kind;

/* The name, such as "philox4x32_10", or NULL for an unknown kind. */
const char *wf_engine_name(wf_engine_kind kind);

/* A descriptor. It can be used on any queue of its device, from any thread. Calls take effect in the order in
 * which the host made them. */
typedef struct wf_engines wf_engines;

/* Engine i starts from `seed` and skips i * offset outputs, a product that is exact past 2^64. Where there
 * are several engines, an offset or a later call that would make them overlap is refused; 2^40 suits Philox
 * and MRG32k3a. A hipRAND engine i is hiprand_init(seed, i, offset), with any offset. */
wf_status wf_engines_create(wf_queue *queue, wf_engine_kind kind, size_t count, uint64_t seed,
                            uint64_t offset, wf_engines **engines);
/* The same for i from `first` on (a rank's share), with lists. With `first` above 0, even one engine is one
 * of several. An offset's words come least significant first. A seed's are oneMKL's, one an element; MRG32k3a
 * and MCG31m1 refuse any of 2^32 or more. */
wf_status wf_engines_create_wide(wf_queue *queue, wf_engine_kind kind, uint64_t first, size_t count,
                                 const uint64_t *seed, size_t seed_words, const uint64_t *offset,
                                 size_t offset_words, wf_engines **engines);
/* Creates each engine with `make`, a lambda (wf::item it, ...) that returns it. Only for oneMKL's kinds. */
wf_status wf_engines_create_with(wf_queue *queue, wf_engine_kind kind, size_t count, const wf_function *make,
                                 wf_engines **engines);
/* Every engine skips this many outputs, in words as an offset is. They count as drawn. For oneMKL's kinds. */
wf_status wf_engines_skip(wf_queue *queue, wf_engines *engines, const uint64_t *outputs, size_t words);
/* Waits for the device, unless a graph still uses the states and so keeps them. NULL does nothing. */
void wf_engines_destroy(wf_engines *engines);

/* A kernel takes it as a wf::engine_accessor<Engine>; one of another kind is refused. */
typedef struct wf_engine_accessor {
  void *states;
  uint64_t count, kind;
} wf_engine_accessor;

/* The accessor to pass to a kernel with WF_ARG. It is all zero for NULL. */
wf_engine_accessor wf_engines_access(const wf_engines *engines);

/* A value takes a fixed number of an engine's outputs. Gaussian, lognormal, exponential and Poisson values
 * differ between platforms by the maths library's rounding, and the rest have the same bits everywhere.
 * Floats are WF_F32 or WF_F64. A deviation or a scale must be above 0. */
typedef enum wf_distribution_kind {
  WF_BITS = 1,    /* raw outputs, as WF_U32 (WF_U64 for WF_MCG59) */
  WF_UNIFORM,     /* [a, b), as floats, or as integers with bounds within 2^53 */
  WF_BERNOULLI,   /* probability a, as any integer type */
  WF_GAUSSIAN,    /* mean a, standard deviation b; Box-Muller pairs, and an odd n drops the spare */
  WF_LOGNORMAL,   /* exp of that */
  WF_EXPONENTIAL, /* displacement a, scale b */
  WF_POISSON,     /* mean a, as a 32- or 64-bit integer */
  WF_UNIFORM_53,  /* [a, b), as WF_F64 with 53 random bits, where WF_UNIFORM has those of one output */
  WF_INTEGERS     /* from `low` to `high`, both included, which may span the type */
} wf_distribution_kind;

/* The name, such as "gaussian", or NULL for an unknown kind. */
const char *wf_distribution_name(wf_distribution_kind kind);

/* A distribution and its parameters. wf_distribution_kind says what `a` and `b` mean. */
typedef struct wf_distribution {
  size_t struct_size;
  wf_distribution_kind kind;
  double a, b;
  uint64_t low, high; /* of WF_INTEGERS; for a signed type, read as int64_t */
} wf_distribution;

/* In C, a distribution in place: WF_DISTRIBUTION(.kind = WF_GAUSSIAN, .a = 0, .b = 1). */
#define WF_DISTRIBUTION(...) (&(const wf_distribution){.struct_size = sizeof(wf_distribution), __VA_ARGS__})

/* Engine i writes its next n values at out + i * n, and moves on. One engine fills the whole GPU.
 * Of the options, `config` and `prepare_only` apply. */
wf_status wf_generate(wf_queue *queue, wf_engines *engines, const wf_distribution *distribution, wf_type type,
                      void *out, size_t n, const wf_options *options);

/* Checkpoints, in host memory. One of a oneMKL kind imports on any platform, into a descriptor of the
 * same kind and count; a short or damaged one is refused. */
size_t wf_engines_export_size(const wf_engines *engines); /* 0 for NULL */
wf_status wf_engines_export(wf_queue *queue, const wf_engines *engines, void *buffer, size_t bytes);
wf_status wf_engines_import(wf_queue *queue, wf_engines *engines, const void *buffer, size_t bytes);

/* Private: wf::access's way into the library. */
wf_status wf_engines_check_(const wf_engines *engines, int kind, size_t state_bytes);

#ifdef __cplusplus
}
#endif
#endif
