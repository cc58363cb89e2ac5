#include "bins.h"

#include "base/error.h"
#include "collective.h"

static wf_status merge_words(const struct wfi_ranks *ranks, struct wfi_offered_words all) {
  MPI_Op op = all.op == WF_SUM ? MPI_SUM : all.op == WF_MAX ? MPI_MAX : all.op == WF_OR ? MPI_BOR : MPI_BXOR;
  /* Unsigned sums may wrap. A slab has far fewer than 2^31 words. */
  return wfi_mpi_status(ranks, MPI_Allreduce(MPI_IN_PLACE, all.words, (int)all.count,
                                             all.op == WF_MAX ? MPI_INT64_T : MPI_UINT64_T, op, ranks->comm));
}

/* Each agreement also covers the step before it, so the first covers `open`. */
static wf_status run_slabs(const struct wfi_ranks *ranks, const struct wfi_share_request *request,
                           const struct wfi_scatter_request *scatter, struct wfi_shared_bins **shared) {
  const struct wfi_bin_steps *steps = wf_private_share_steps()->bins;
  struct wfi_share_facts facts = {0};
  uint64_t slabs = 1;
  wf_status own = steps->open(request, scatter, shared, &facts, &slabs);
  for (uint64_t slab = 0; slab < slabs; ++slab) {
    if (own == WF_OK && !facts.prepares)
      own = steps->add(*shared, slab, ranks->rank == 0, &facts);
    WFI_TRY(wfi_agree(ranks, own, &facts));
    if (facts.prepares)
      return WF_OK;
    WFI_TRY(merge_words(ranks, steps->offer(*shared, &facts)));
    own = steps->finish(*shared);
  }
  return own;
}

wf_status wfi_run_bins(MPI_Comm comm, const struct wfi_share_request *request,
                       const struct wfi_scatter_request *scatter) {
  struct wfi_ranks ranks = {request->name, .comm = comm};
  WFI_TRY(wfi_join_ranks(&ranks));
  struct wfi_shared_bins *shared = NULL;
  const wf_status status = run_slabs(&ranks, request, scatter, &shared);
  wf_private_share_steps()->bins->close(shared);
  return status;
}
