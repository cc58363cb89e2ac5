/* The MPI side of an example. Built without WITH_MPI, it is one process with the whole array. */
#pragma once
#include "check.h"
#ifdef WITH_MPI
#include <wavefold/mpi.h>
#endif

struct share {
  wf_queue *queue;
  int rank, ranks;
  size_t first, n; /* of the whole array's items */
};

/* The ranks take turns among their node's devices. */
static inline struct share start(size_t whole) {
  struct share share = {.ranks = 1};
  int devices = 1;
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &share.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &share.ranks);
  check(wf_device_count(&devices));
#endif
  check(wf_queue_create(devices > 1 ? share.rank % devices : 0, &share.queue));
  share.first = whole * share.rank / share.ranks;
  share.n = whole * (share.rank + 1) / share.ranks - share.first;
  return share;
}

static inline void stop(struct share share) {
  wf_queue_destroy(share.queue);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}

/* A sum of doubles over all ranks. */
static inline void reduce(struct share share, const double *x, double *out, const wf_options *options) {
#ifdef WITH_MPI
  check(wf_mpi_reduce(MPI_COMM_WORLD, share.queue, WF_F64, WF_SUM, x, out, share.n, options));
#else
  check(wf_reduce(share.queue, WF_F64, WF_SUM, x, out, share.n, options));
#endif
}

/* The same, on the host. `scratch` is a double of device memory. */
static inline double sum(struct share share, const double *x, const wf_function *map, double *scratch) {
  double result = 0;
  reduce(share, x, scratch, WF_OPTIONS(.map = map));
  check(wf_copy(share.queue, &result, scratch, sizeof result));
  return result;
}

#ifdef WITH_MPI
/* Fills x[-1] and x[n] from the neighbouring shares, and with 0 at the array's ends. MPI knows nothing of
 * queues, so this waits. */
static inline void fetch_neighbours(struct share share, double *x) {
  const int left = share.rank > 0 ? share.rank - 1 : MPI_PROC_NULL;
  const int right = share.rank + 1 < share.ranks ? share.rank + 1 : MPI_PROC_NULL;
  double first = 0;
  double last = 0;
  double before = 0;
  double after = 0;
  check(wf_copy(share.queue, &first, x, sizeof first));
  check(wf_copy(share.queue, &last, x + share.n - 1, sizeof last));
  MPI_Sendrecv(&last, 1, MPI_DOUBLE, right, 0, &before, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(&first, 1, MPI_DOUBLE, left, 0, &after, 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  check(wf_copy(share.queue, x - 1, &before, sizeof before));
  check(wf_copy(share.queue, x + share.n, &after, sizeof after));
}
#else
#define fetch_neighbours(share, x) ((void)0) /* there are none, so x[-1] and x[n] keep their zeros */
#endif
