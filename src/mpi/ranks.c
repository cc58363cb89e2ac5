#include "ranks.h"

#include "base/error.h"
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096 };

/* Each is reduced to its maximum, so a value's complement gives its minimum. */
struct ballot {
  int64_t ranks_from_first_failure, wants_whole, most_rows, maxima[WFI_MAXIMA];
  int64_t highest[WFI_AGREED_COUNT], complement_of_lowest[WFI_AGREED_COUNT];
};

wf_status wfi_mpi_status(const struct wfi_ranks *ranks, int code) {
  if (code == MPI_SUCCESS)
    return WF_OK;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  (void)MPI_Error_string(code, text, &length);
  return wfi_mpi_fail(WF_ERROR_IO, "%s: MPI failed: %s", ranks->name, text);
}

static wf_status spread_failure(const struct wfi_ranks *ranks, int first, wf_status own) {
  struct {
    int32_t status;
    char message[MESSAGE_BYTES];
  } failure = {own, ""};
  if (ranks->rank == first)
    snprintf(failure.message, sizeof failure.message, "%s", wf_last_error());
  WFI_TRY(wfi_mpi_status(ranks, MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, ranks->comm)));
  return wfi_mpi_fail(failure.status, "rank %d: %s", first, failure.message);
}

static wf_status refuse_difference(const struct wfi_ranks *ranks, const struct ballot *all) {
  static const char *const names[WFI_AGREED_COUNT] = {
      [WFI_AGREED_TYPE] = "`type`",
      [WFI_AGREED_OUT_TYPE] = "options.out_type",
      [WFI_AGREED_OP] = "`op`: its text, or the bytes of its identity, a struct's padding included",
      [WFI_AGREED_INIT] = "the bytes of options.init, a struct's padding included",
      [WFI_AGREED_MAP] = "the text of options.map, or of the body",
      [WFI_AGREED_WIDTH] = "options.width",
      [WFI_AGREED_BINS] = "`bins`, or options.accumulate",
      [WFI_AGREED_PREPARE_ONLY] = "options.prepare_only",
  };
  for (int i = 0; i < WFI_AGREED_COUNT; ++i) {
    if (all->highest[i] == ~all->complement_of_lowest[i])
      continue;
    if (i == WFI_AGREED_CALL)
      return wfi_mpi_fail(WF_ERROR_ARGUMENT, "the ranks differ in which wf_mpi_ function they call");
    return wfi_mpi_fail(WF_ERROR_ARGUMENT, "%s: the ranks differ in %s; all must give the same", ranks->name,
                        names[i]);
  }
  return WF_OK;
}

wf_status wfi_agree(const struct wfi_ranks *ranks, wf_status own, struct wfi_share_facts *facts) {
  struct ballot all = {own != WF_OK ? ranks->size - ranks->rank : 0,
                       .wants_whole = facts && facts->wants_whole,
                       .most_rows = facts ? (int64_t)facts->rows : 0};
  for (int i = 0; facts && i < WFI_AGREED_COUNT; ++i) {
    all.highest[i] = (int64_t)facts->agreed[i];
    all.complement_of_lowest[i] = ~all.highest[i];
  }
  if (facts)
    memcpy(all.maxima, facts->maxima, sizeof all.maxima);
  const int count = facts ? sizeof all / sizeof(int64_t) : 1;
  WFI_TRY(wfi_mpi_status(ranks, MPI_Allreduce(MPI_IN_PLACE, &all, count, MPI_INT64_T, MPI_MAX, ranks->comm)));
  if (all.ranks_from_first_failure > 0)
    return spread_failure(ranks, ranks->size - (int)all.ranks_from_first_failure, own);
  if (!facts)
    return WF_OK;
  facts->wants_whole = all.wants_whole;
  facts->most_rows = (uint64_t)all.most_rows;
  memcpy(facts->maxima, all.maxima, sizeof all.maxima);
  return refuse_difference(ranks, &all);
}
