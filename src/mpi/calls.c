#include "bins.h"
#include "collective.h"
#include <wavefold/mpi.h>

wf_status wf_mpi_inclusive_scan(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                void *out, size_t n, const wf_options *options) {
  return wfi_run_collective(
      comm, &(struct wfi_share_request){__func__, queue, WFI_INCLUSIVE_SCAN, type, op, in, out, n, options});
}

wf_status wf_mpi_exclusive_scan(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                void *out, size_t n, const wf_options *options) {
  return wfi_run_collective(
      comm, &(struct wfi_share_request){__func__, queue, WFI_EXCLUSIVE_SCAN, type, op, in, out, n, options});
}

wf_status wf_mpi_reduce(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                        size_t n, const wf_options *options) {
  const struct wfi_share_request request = {__func__, queue, WFI_REDUCTION, type, op, in, out, n, options};
  return op == WF_EXACT_SUM ? wfi_run_bins(comm, &request, NULL) : wfi_run_collective(comm, &request);
}

wf_status wf_mpi_adjacent_difference(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                     void *out, size_t n, const wf_options *options) {
  return wfi_run_collective(
      comm, &(struct wfi_share_request){__func__, queue, WFI_DIFFERENCE, type, op, in, out, n, options});
}

wf_status wf_mpi_scatter_reduce(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, wf_type index_type,
                                const void *indices, const void *in, size_t n, void *out, size_t bins,
                                const wf_options *options) {
  return wfi_run_bins(
      comm, &(struct wfi_share_request){__func__, queue, WFI_SCATTER, type, op, in, out, n, options},
      &(struct wfi_scatter_request){bins, index_type, .indices = indices});
}

wf_status wf_mpi_parallel_scatter(MPI_Comm comm, wf_queue *queue, const wf_range *range,
                                  const wf_function *body, wf_type type, wf_op op, void *out, size_t bins,
                                  const wf_options *options) {
  return wfi_run_bins(comm,
                      &(struct wfi_share_request){__func__, queue, WFI_PARALLEL_SCATTER, type, op, .out = out,
                                                  .options = options},
                      &(struct wfi_scatter_request){bins, .range = range, .body = body});
}

/* MPI converts no handle unless it is running, and the call then says that it is not. */
static MPI_Comm from_fortran(int comm) {
  if (!wfi_mpi_is_running())
    return MPI_COMM_NULL;
#ifdef MPI_ABI_VERSION
  return MPI_Comm_fromint(comm);
#else
  return MPI_Comm_f2c(comm);
#endif
}

wf_status wf_mpi_inclusive_scan_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                  void *out, size_t n, const wf_options *options) {
  return wf_mpi_inclusive_scan(from_fortran(comm), queue, type, op, in, out, n, options);
}

wf_status wf_mpi_exclusive_scan_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                  void *out, size_t n, const wf_options *options) {
  return wf_mpi_exclusive_scan(from_fortran(comm), queue, type, op, in, out, n, options);
}

wf_status wf_mpi_reduce_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                          size_t n, const wf_options *options) {
  return wf_mpi_reduce(from_fortran(comm), queue, type, op, in, out, n, options);
}

wf_status wf_mpi_adjacent_difference_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                       void *out, size_t n, const wf_options *options) {
  return wf_mpi_adjacent_difference(from_fortran(comm), queue, type, op, in, out, n, options);
}

wf_status wf_mpi_scatter_reduce_f(int comm, wf_queue *queue, wf_type type, wf_op op, wf_type index_type,
                                  const void *indices, const void *in, size_t n, void *out, size_t bins,
                                  const wf_options *options) {
  return wf_mpi_scatter_reduce(from_fortran(comm), queue, type, op, index_type, indices, in, n, out, bins,
                               options);
}

wf_status wf_mpi_parallel_scatter_f(int comm, wf_queue *queue, const wf_range *range, const wf_function *body,
                                    wf_type type, wf_op op, void *out, size_t bins,
                                    const wf_options *options) {
  return wf_mpi_parallel_scatter(from_fortran(comm), queue, range, body, type, op, out, bins, options);
}
