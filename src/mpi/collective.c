#include "collective.h"

#include "base/error.h"
#include "exchange.h"

bool wfi_mpi_is_running(void) {
  int started = 0;
  int ended = 0;
  return MPI_Initialized(&started) == MPI_SUCCESS && MPI_Finalized(&ended) == MPI_SUCCESS && started &&
         !ended;
}

/* With any of these wrong, the other ranks cannot be told. */
wf_status wfi_join_ranks(struct wfi_ranks *ranks) {
  if (wf_private_share_steps()->revision != WFI_SHARE_REVISION)
    return wfi_mpi_fail(
        WF_ERROR_UNSUPPORTED,
        "%s: libwavefold %s and libwavefold_mpi %s are of different builds; install both from one",
        ranks->name, wf_version(), WAVEFOLD_VERSION);
  if (!wfi_mpi_is_running())
    return wfi_mpi_fail(WF_ERROR_ARGUMENT,
                        "%s: MPI is not running; call it between MPI_Init and MPI_Finalize", ranks->name);
  if (ranks->comm == MPI_COMM_NULL)
    return wfi_mpi_fail(WF_ERROR_ARGUMENT, "%s: `comm` is MPI_COMM_NULL", ranks->name);
  int joins_two_groups = 0;
  WFI_TRY(wfi_mpi_status(ranks, MPI_Comm_test_inter(ranks->comm, &joins_two_groups)));
  if (joins_two_groups)
    return wfi_mpi_fail(WF_ERROR_ARGUMENT,
                        "%s: `comm` is an intercommunicator, whose ranks have no one order", ranks->name);
  WFI_TRY(wfi_mpi_status(ranks, MPI_Comm_rank(ranks->comm, &ranks->rank)));
  return wfi_mpi_status(ranks, MPI_Comm_size(ranks->comm, &ranks->size));
}

static wf_status find_origin(const struct wfi_ranks *ranks, uint64_t n, uint64_t *origin) {
  WFI_TRY(wfi_mpi_status(ranks, MPI_Exscan(&n, origin, 1, MPI_UINT64_T, MPI_SUM, ranks->comm)));
  if (ranks->rank == 0) /* where MPI leaves it undefined */
    *origin = 0;
  return WF_OK;
}

/* The whole array has fewer than 2^this rows, or is refused later. */
static unsigned levels_in_all(const struct wfi_ranks *ranks, uint64_t most_rows) {
  unsigned levels = 1;
  while (levels < WFI_MAX_SPREAD_BITS && most_rows > ((UINT64_C(1) << levels) - 1) / (unsigned)ranks->size)
    ++levels;
  return levels;
}

static wf_status reserve(const struct wfi_ranks *ranks, bool combines, struct wfi_share *share,
                         struct wfi_exchange *exchange) {
  const unsigned levels = levels_in_all(ranks, exchange->facts.most_rows);
  WFI_TRY(wfi_make_room_for_messages(ranks, combines ? 2 * levels : 1, exchange));
  return wf_private_share_steps()->reserve(share, levels);
}

static wf_status run_steps(const struct wfi_ranks *ranks, const struct wfi_share_request *request,
                           struct wfi_share **share, struct wfi_exchange *exchange) {
  const struct wfi_share_steps *steps = wf_private_share_steps();
  struct wfi_share_facts *facts = &exchange->facts;
  WFI_TRY(wfi_agree(ranks, steps->open(request, ranks->size, share, facts), facts));
  const bool combines = request->call != WFI_DIFFERENCE;
  if (combines && !facts->prepares)
    WFI_TRY(find_origin(ranks, facts->rows, &exchange->origin));
  wf_status status = reserve(ranks, combines, *share, exchange);
  if (status == WF_OK && !facts->prepares)
    status = steps->summarize(*share, exchange->origin, &exchange->own);
  WFI_TRY(wfi_agree(ranks, status, NULL));
  if (facts->prepares)
    return WF_OK;

  const wf_status exchanged = !combines           ? wfi_pass_last_row(ranks, exchange)
                              : facts->value_type ? wfi_merge_subtrees(ranks, exchange)
                                                  : wfi_gather_subtrees(ranks, exchange);
  WFI_TRY(exchanged);
  return wfi_agree(ranks, steps->finish(*share, exchange->before, exchange->whole), NULL);
}

wf_status wfi_run_collective(MPI_Comm comm, const struct wfi_share_request *request) {
  struct wfi_ranks ranks = {request->name, .comm = comm};
  WFI_TRY(wfi_join_ranks(&ranks));
  struct wfi_share *share = NULL;
  struct wfi_exchange exchange = {.op = request->op, .wants_before = request->call != WFI_REDUCTION};
  const wf_status status = run_steps(&ranks, request, &share, &exchange);
  wf_private_share_steps()->close(share);
  wfi_release_exchange(&exchange);
  return status;
}
