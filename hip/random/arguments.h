/* The arguments of the random-number kernels. The C host code includes this too. */
#pragma once
#include "core/arguments.h"

enum { WFI_SEED_WORDS = 6, WFI_OFFSET_WORDS = 3 };

/* `span.out` is the states, and `span.n` their number. */
struct wfi_set_up_arguments {
  struct wfi_launch_span span;
  unsigned long long first, seed[WFI_SEED_WORDS], offset[WFI_OFFSET_WORDS];
  unsigned kind, engines_per_thread;
  unsigned only_skips; /* every engine goes on from its state, by `offset` outputs */
};

/* The ways to draw a value: a wf_distribution_kind, or this. */
enum { WFI_LOPSIDED_BERNOULLI = 32 };

/* A work-item stores its values a row at a time. Memory is slow to take a sector in two parts, unless one
 * follows the other at once. */
enum { WFI_ROW_BYTES = 128, WFI_SECTOR_BYTES = 32 };

/* Bound i stands for the value first + i * step. It is the chance of no more than that, in units of an
 * output, plus 1; the last is certain. Before them is a guide for each leading 10 bits. */
enum { WFI_POISSON_GUIDES = 1024, WFI_POISSON_BOUNDS = 2816 };
struct wfi_poisson_table {
  unsigned *words;
  long long first, step;
  unsigned count;
};

enum wfi_generate_phase {
  WFI_DRAW_VALUES,
  WFI_SAVE_STARTS, /* its span counts blocks of engines */
  WFI_TABULATE
};

/* A work-item makes one run: consecutive values of one engine. `span.n` is the values of an engine. */
struct wfi_generate_arguments {
  struct wfi_launch_span span;
  void *states;
  void *starts;               /* the states as the call found them: `states` itself, or a copy */
  unsigned *readers;          /* a counter, for a lone engine whose runs span blocks; else NULL */
  unsigned long long outputs; /* that each engine gives */
  unsigned long long engines, runs_per_engine;
  unsigned run_values; /* a multiple of 4, and of 16 bytes */
  unsigned runs_per_tile;
  unsigned phase;
  unsigned packed; /* every run starts at a multiple of 16 bytes */
  double a, b;
  unsigned long long low, high; /* of integers, in place of those */
  struct wfi_poisson_table table;
  int draw, type; /* for a kernel that serves them all */
};
