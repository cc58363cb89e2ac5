/* A call whose bins get items from all ranks. Each slab of bins takes two collectives: an agreement, and a
 * reduction of integers, which no grouping of the ranks changes. */
#pragma once
#include "distributed/bin_steps.h"
#include <mpi.h>

/* `scatter` is NULL for a reduction. */
wf_status wfi_run_bins(MPI_Comm comm, const struct wfi_share_request *request,
                       const struct wfi_scatter_request *scatter);
