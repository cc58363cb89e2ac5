/* Exchanges by MPI's scan and reduction, with operations that keep the ranks' order. Merging two ranges gives
 * the same subtrees however MPI groups the ranks, so the bits do not depend on its algorithm. */
#include "base/error.h"
#include "exchange.h"
#include <fenv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A range of rows, as its largest aligned subtrees. In a message their totals follow it, a row for each.
 * MPI's operations get no context, so it carries its own. */
struct range {
  uint64_t end, count, width;
  int32_t type, op;
  uint8_t levels[WFI_MAX_SUBTREES];
};

static size_t size_of(MPI_Datatype type) {
  int bytes = 0;
  (void)MPI_Type_size(type, &bytes);
  return (size_t)bytes;
}

/* As a binary counter carries: a subtree that is a right child joins its sibling, if that is in the range. */
static void append(struct range *range, uint64_t *totals, int level, uint64_t total) {
  uint64_t start = range->end;
  range->end += UINT64_C(1) << level;
  for (; range->count > 0 && range->levels[range->count - 1] == level && (start >> level & 1); ++level) {
    wfi_combine_on_host(range->type, range->op, &totals[--range->count], &total);
    start -= UINT64_C(1) << level;
  }
  range->levels[range->count] = level;
  totals[range->count++] = total;
}

/* A column at a time, so that the result can replace the later message. MPI aligns those only for bytes. */
static void merge(const char *earlier, char *later) {
  struct range first;
  struct range next;
  memcpy(&first, earlier, sizeof first);
  memcpy(&next, later, sizeof next);
  struct range merged = first;
  const size_t bytes = wf_type_size(first.type);
  const size_t row = first.width * bytes;
  for (size_t at = sizeof first; at < sizeof first + row; at += bytes) {
    uint64_t totals[WFI_MAX_SUBTREES];
    merged = first;
    for (size_t i = 0; i < first.count; ++i) {
      totals[i] = 0;
      memcpy(&totals[i], earlier + at + i * row, bytes);
    }
    for (size_t i = 0; i < next.count; ++i) {
      uint64_t total = 0;
      memcpy(&total, later + at + i * row, bytes);
      append(&merged, totals, next.levels[i], total);
    }
    for (size_t i = 0; i < merged.count; ++i)
      memcpy(later + at + i * row, &totals[i], bytes);
  }
  memcpy(later, &merged, sizeof merged);
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is MPI's */
static void merge_ranges(void *earlier, void *later, int *count, MPI_Datatype *type) {
  fenv_t callers; /* which may flush denormals, round otherwise, or trap */
  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  for (size_t bytes = size_of(*type), at = 0; at < *count * bytes; at += bytes)
    merge((char *)earlier + at, (char *)later + at);
  fesetenv(&callers);
}

static void keep_last_row(void *earlier, void *later, int *count, MPI_Datatype *type) {
  for (size_t bytes = size_of(*type), at = 0; at < *count * bytes; at += bytes) {
    struct range next;
    memcpy(&next, (char *)later + at, sizeof next);
    if (next.count == 0)
      memcpy((char *)later + at, (char *)earlier + at, bytes);
  }
}
/* NOLINTEND(readability-non-const-parameter) */

/* `before` and `whole` may be NULL. A message is one item of its own type, so that MPI never splits it. */
static wf_status combine_over_ranks(const struct wfi_ranks *ranks, MPI_User_function *combine,
                                    const void *own, int bytes, void *before, void *whole) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op op = MPI_OP_NULL;
  int code = MPI_Type_contiguous(bytes, MPI_BYTE, &type);
  if (code == MPI_SUCCESS)
    code = MPI_Type_commit(&type);
  if (code == MPI_SUCCESS)
    code = MPI_Op_create(combine, false, &op);
  if (code == MPI_SUCCESS && before)
    code = MPI_Exscan(own, before, 1, type, op, ranks->comm);
  if (code == MPI_SUCCESS && whole)
    code = MPI_Allreduce(own, whole, 1, type, op, ranks->comm);
  if (op != MPI_OP_NULL)
    (void)MPI_Op_free(&op);
  if (type != MPI_DATATYPE_NULL)
    (void)MPI_Type_free(&type);
  if (before && ranks->rank == 0) /* where MPI leaves it undefined */
    memset(before, 0, bytes);
  return wfi_mpi_status(ranks, code);
}

/* The messages are this rank's own, the one of the ranks before it, and the one of all. */
wf_status wfi_make_room_for_messages(const struct wfi_ranks *ranks, size_t subtrees,
                                     struct wfi_exchange *exchange) {
  if (exchange->facts.value_bytes > (INT_MAX - 2 * sizeof(struct range)) / subtrees)
    return wfi_mpi_fail(WF_ERROR_ARGUMENT,
                        "%s: options.width is too large: %zu rows of totals must fit a message of 2 GiB",
                        ranks->name, subtrees);
  const size_t bytes = sizeof(struct range) + subtrees * exchange->facts.value_bytes;
  exchange->message_bytes = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
  exchange->messages = calloc(3, exchange->message_bytes);
  return exchange->messages ? WF_OK : wfi_mpi_fail(WF_ERROR_MEMORY, "%s: out of host memory", ranks->name);
}

static struct wfi_subtrees subtrees_in(const char *message) {
  const struct range *range = (const void *)message;
  return (struct wfi_subtrees){range->count, range->levels, range + 1};
}

static wf_status exchange_by(MPI_User_function *combine, const struct wfi_ranks *ranks,
                             struct wfi_exchange *exchange) {
  const struct wfi_share_facts *facts = &exchange->facts;
  const struct wfi_subtrees *given = &exchange->own;
  struct range *own = exchange->messages;
  char *before = (char *)own + exchange->message_bytes;
  char *whole = before + exchange->message_bytes;
  *own = (struct range){exchange->origin + facts->rows, given->count, facts->width, facts->value_type,
                        .op = exchange->op};
  if (given->count > 0) {
    memcpy(own->levels, given->levels, given->count);
    memcpy(own + 1, given->totals, given->count * facts->value_bytes);
  }
  WFI_TRY(combine_over_ranks(ranks, combine, own, (int)exchange->message_bytes,
                             exchange->wants_before ? before : NULL, facts->wants_whole ? whole : NULL));
  exchange->before = subtrees_in(before);
  exchange->whole = subtrees_in(whole);
  return WF_OK;
}

wf_status wfi_merge_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange) {
  return exchange_by(merge_ranges, ranks, exchange);
}

wf_status wfi_pass_last_row(const struct wfi_ranks *ranks, struct wfi_exchange *exchange) {
  return exchange_by(keep_last_row, ranks, exchange);
}
