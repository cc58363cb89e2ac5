/* Exchanges by MPI's scan and reduction, with operations that keep the ranks' order. Merging two ranges gives
 * the same subtrees however MPI groups the ranks, so the bits do not depend on its algorithm. */
#include "base/error.h"
#include "exchange.h"
#include <fenv.h>
#include <string.h>

/* As a binary counter carries: a subtree that is a right child joins its sibling, if that is in the range. */
static void append(struct wfi_range *range, int level, const void *total) {
  const size_t bytes = wf_type_size(range->type);
  char *totals = (char *)range->totals;
  uint64_t joined = 0;
  uint64_t start = range->end;
  memcpy(&joined, total, bytes);
  range->end += UINT64_C(1) << level;
  for (; range->count > 0 && range->levels[range->count - 1] == level && (start >> level & 1); ++level) {
    wfi_combine_on_host(range->type, range->op, totals + --range->count * bytes, &joined);
    start -= UINT64_C(1) << level;
  }
  range->levels[range->count] = level;
  memcpy(totals + range->count++ * bytes, &joined, bytes);
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is MPI's */
static void merge_ranges(void *earlier, void *later, int *count, MPI_Datatype *type) {
  (void)type;
  fenv_t callers; /* which may flush denormals, round otherwise, or trap */
  fegetenv(&callers);
  fesetenv(FE_DFL_ENV);
  for (size_t at = 0; at < *count * sizeof(struct wfi_range); at += sizeof(struct wfi_range)) {
    struct wfi_range merged; /* MPI aligns its buffers only for bytes */
    struct wfi_range next;
    memcpy(&merged, (char *)earlier + at, sizeof merged);
    memcpy(&next, (char *)later + at, sizeof next);
    for (size_t i = 0; i < next.count; ++i)
      append(&merged, next.levels[i], (char *)next.totals + i * wf_type_size(next.type));
    memcpy((char *)later + at, &merged, sizeof merged);
  }
  fesetenv(&callers);
}

static void keep_last_item(void *earlier, void *later, int *count, MPI_Datatype *type) {
  (void)type;
  for (size_t at = 0; at < *count * sizeof(struct wfi_last_item); at += sizeof(struct wfi_last_item)) {
    struct wfi_last_item next;
    memcpy(&next, (char *)later + at, sizeof next);
    if (next.count == 0)
      memcpy((char *)later + at, (char *)earlier + at, sizeof next);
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

static struct wfi_subtrees subtrees_of(const struct wfi_range *range) {
  return (struct wfi_subtrees){range->count, range->levels, range->totals};
}

wf_status wfi_merge_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange) {
  const struct wfi_share_facts *facts = &exchange->facts;
  struct wfi_range own = {exchange->origin, facts->value_type, .op = exchange->op};
  for (size_t i = 0; i < exchange->own.count; ++i)
    append(&own, exchange->own.levels[i], (const char *)exchange->own.totals + i * facts->value_bytes);
  WFI_TRY(combine_over_ranks(ranks, merge_ranges, &own, sizeof own,
                             exchange->wants_before ? &exchange->range_before : NULL,
                             facts->wants_whole ? &exchange->whole_range : NULL));
  exchange->before = subtrees_of(&exchange->range_before);
  exchange->whole = subtrees_of(&exchange->whole_range);
  return WF_OK;
}

wf_status wfi_pass_last_item(const struct wfi_ranks *ranks, struct wfi_exchange *exchange) {
  struct wfi_last_item own = {.count = exchange->own.count};
  memcpy(own.bytes, exchange->own.totals, exchange->facts.value_bytes);
  WFI_TRY(combine_over_ranks(ranks, keep_last_item, &own, sizeof own, &exchange->last_item, NULL));
  exchange->before = (struct wfi_subtrees){exchange->last_item.count, .totals = exchange->last_item.bytes};
  return WF_OK;
}
