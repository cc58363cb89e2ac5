/* The ranks of a call, and how they agree on its outcome. */
#pragma once
#include "distributed/steps.h"
#include <mpi.h>

struct wfi_ranks {
  const char *name; /* of the call */
  MPI_Comm comm;
  int rank, size;
};

/* For communicators whose errors return. */
wf_status wfi_mpi_status(const struct wfi_ranks *ranks, int code);

/* Gives every rank the status and message of the first that failed. With `facts`, it also refuses arguments
 * that differ, sets wants_whole if any rank has, and finds most_rows. */
wf_status wfi_agree(const struct wfi_ranks *ranks, wf_status own, struct wfi_share_facts *facts);

#define wfi_mpi_fail(status, ...) (wf_private_share_steps()->set_error(__VA_ARGS__), (wf_status)(status))
