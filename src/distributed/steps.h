/* What libwavefold_mpi gets from the core: the steps of a call on one device's share of a spread array.
 * It is private, so the two libraries must be of one revision. */
#pragma once
#include <primitives/columns_arguments.h>
#include <stdbool.h>
#include <wavefold/primitives.h>

enum { WFI_SHARE_REVISION = 4 };
enum { WFI_MAX_SUBTREES = 2 * WFI_MAX_SPREAD_BITS }; /* the most that any range of items needs */

enum wfi_share_call {
  WFI_INCLUSIVE_SCAN,
  WFI_EXCLUSIVE_SCAN,
  WFI_REDUCTION,
  WFI_DIFFERENCE,
  WFI_SCATTER,
  WFI_PARALLEL_SCATTER
};

struct wfi_share_request {
  const char *name;
  wf_queue *queue;
  enum wfi_share_call call;
  wf_type type;
  wf_op op;
  const void *in;
  void *out;
  size_t n;
  const wf_options *options;
};

enum wfi_agreed {
  WFI_AGREED_CALL,
  WFI_AGREED_TYPE,
  WFI_AGREED_OUT_TYPE,
  WFI_AGREED_OP,
  WFI_AGREED_INIT,
  WFI_AGREED_MAP,
  WFI_AGREED_WIDTH,
  WFI_AGREED_BINS,
  WFI_AGREED_PREPARE_ONLY,
  WFI_AGREED_COUNT
};

enum { WFI_MAXIMA = 3 };

struct wfi_share_facts {
  uint64_t agreed[WFI_AGREED_COUNT]; /* equal in every process that was given the same */
  wf_type value_type;                /* of totals; 0 where only the device can combine them */
  size_t width, value_bytes;         /* of a row of them */
  uint64_t rows, most_rows;          /* of this share, as options.device_n leaves it; and of any */
  int64_t maxima[WFI_MAXIMA];        /* of this share; after an agreement, of any */
  bool wants_whole, prepares;
};

/* Neighbouring subtrees of the pairwise order, from left to right. Each has 2^level rows. In an adjacent
 * difference there is one at most: a last row. */
struct wfi_subtrees {
  size_t count;
  const uint8_t *levels;
  const void *totals;
};

struct wfi_share;

struct wfi_share_steps {
  int revision;
  void (*set_error)(const char *format, ...) __attribute__((format(printf, 1, 2)));
  /* Checks as the local call does, and finds the kernels. */
  wf_status (*open)(const struct wfi_share_request *request, int shares, struct wfi_share **share,
                    struct wfi_share_facts *facts);
  /* Takes the scratch, for a whole array of fewer than 2^levels rows. */
  wf_status (*reserve)(struct wfi_share *share, unsigned levels);
  /* Reads the share, which starts at row `origin`, and writes none of the caller's memory. */
  wf_status (*summarize)(struct wfi_share *share, uint64_t origin, struct wfi_subtrees *own);
  /* `before` covers the earlier shares, and `whole` all of them. It waits for the results. */
  wf_status (*finish)(struct wfi_share *share, struct wfi_subtrees before, struct wfi_subtrees whole);
  void (*close)(struct wfi_share *share); /* NULL does nothing */
  const struct wfi_bin_steps *bins;
};

const struct wfi_share_steps *wf_private_share_steps(void);
