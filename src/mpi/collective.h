/* A call over all ranks. Each step that can fail on one rank ends in an agreement, so that all stop together,
 * and no rank writes before all have read. */
#pragma once
#include "ranks.h"

bool wfi_mpi_is_running(void);
wf_status wfi_join_ranks(struct wfi_ranks *ranks);
wf_status wfi_run_collective(MPI_Comm comm, const struct wfi_share_request *request);
