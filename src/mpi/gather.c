/* Only the device can apply a user's operator, so every rank gets every subtree. */
#include "base/error.h"
#include "exchange.h"
#include <limits.h>
#include <stdlib.h>

static wf_status allocate_on_all(const struct wfi_ranks *ranks, size_t bytes, void **memory) {
  *memory = malloc(bytes);
  return wfi_agree(
      ranks, *memory ? WF_OK : wfi_mpi_fail(WF_ERROR_MEMORY, "%s: out of host memory", ranks->name), NULL);
}

static int gather_values(const struct wfi_ranks *ranks, const void *own, int bytes, void *all,
                         const int *counts, const int *starts) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int code = MPI_Type_contiguous(bytes, MPI_BYTE, &type);
  if (code == MPI_SUCCESS)
    code = MPI_Type_commit(&type);
  if (code == MPI_SUCCESS)
    code = MPI_Allgatherv(own, counts[ranks->rank], type, all, counts, starts, type, ranks->comm);
  if (type != MPI_DATATYPE_NULL)
    (void)MPI_Type_free(&type);
  return code;
}

wf_status wfi_gather_subtrees(const struct wfi_ranks *ranks, struct wfi_exchange *exchange) {
  if (ranks->size > INT_MAX / WFI_MAX_SUBTREES)
    return wfi_mpi_fail(WF_ERROR_UNSUPPORTED, "%s: a created operator serves at most %d ranks", ranks->name,
                        INT_MAX / WFI_MAX_SUBTREES);
  WFI_TRY(allocate_on_all(ranks, sizeof(int) * 2 * ranks->size, &exchange->counts));
  int *counts = exchange->counts;
  int *starts = counts + ranks->size;
  const int own_count = (int)exchange->own.count;
  WFI_TRY(wfi_mpi_status(ranks, MPI_Allgather(&own_count, 1, MPI_INT, counts, 1, MPI_INT, ranks->comm)));
  int count = 0;
  for (int rank = 0; rank < ranks->size; count += counts[rank++])
    starts[rank] = count;
  if (count == 0)
    return WF_OK;

  const size_t value_bytes = exchange->facts.value_bytes;
  WFI_TRY(allocate_on_all(ranks, count * (value_bytes + 1), &exchange->gathered));
  uint8_t *totals = exchange->gathered;
  uint8_t *levels = totals + count * value_bytes;
  WFI_TRY(wfi_mpi_status(
      ranks, gather_values(ranks, exchange->own.totals, (int)value_bytes, totals, counts, starts)));
  WFI_TRY(wfi_mpi_status(ranks, gather_values(ranks, exchange->own.levels, 1, levels, counts, starts)));
  exchange->before = (struct wfi_subtrees){starts[ranks->rank], levels, totals};
  exchange->whole = (struct wfi_subtrees){count, levels, totals};
  return WF_OK;
}

void wfi_release_exchange(struct wfi_exchange *exchange) {
  free(exchange->messages);
  free(exchange->gathered);
  free(exchange->counts);
}
