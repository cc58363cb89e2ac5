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
  return wfi_run_collective(
      comm, &(struct wfi_share_request){__func__, queue, WFI_REDUCTION, type, op, in, out, n, options});
}

wf_status wf_mpi_adjacent_difference(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                     void *out, size_t n, const wf_options *options) {
  return wfi_run_collective(
      comm, &(struct wfi_share_request){__func__, queue, WFI_DIFFERENCE, type, op, in, out, n, options});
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
