/* libwavefold_mpi: one array, cut anywhere and laid over the ranks of `comm` in order, gives the bits that it
 * gives on one device. The calls are collective, and return when their results are ready.
 *
 * `n` is this rank's share, and may be 0. Every rank gets the same status, and the whole reduction or
 * `total`. A map and `store` see the local index. The ranks must agree on the types, the operator, `init`,
 * `width`, the map's text and `prepare_only`. */
#ifndef WAVEFOLD_MPI_H
#define WAVEFOLD_MPI_H

#include <mpi.h>
#include <wavefold/wavefold.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like the local calls of the same names, on the array that all ranks' shares form together. */
wf_status wf_mpi_inclusive_scan(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                void *out, size_t n, const wf_options *options);
wf_status wf_mpi_exclusive_scan(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                void *out, size_t n, const wf_options *options);
wf_status wf_mpi_reduce(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                        size_t n, const wf_options *options);
wf_status wf_mpi_adjacent_difference(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                     void *out, size_t n, const wf_options *options);

/* Every rank gets all the bins, from all ranks' items. Init, or `out` with options.accumulate, counts once:
 * rank 0's. */
wf_status wf_mpi_scatter_reduce(MPI_Comm comm, wf_queue *queue, wf_type type, wf_op op, wf_type index_type,
                                const void *indices, const void *in, size_t n, void *out, size_t bins,
                                const wf_options *options);
wf_status wf_mpi_parallel_scatter(MPI_Comm comm, wf_queue *queue, const wf_range *range,
                                  const wf_function *body, wf_type type, wf_op op, void *out, size_t bins,
                                  const wf_options *options);

/* The same with Fortran's handle of a communicator, as the module wavefold_mpi calls them. It is an int,
 * because MPI's standard ABI has no MPI_Fint. */
wf_status wf_mpi_inclusive_scan_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                  void *out, size_t n, const wf_options *options);
wf_status wf_mpi_exclusive_scan_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                  void *out, size_t n, const wf_options *options);
wf_status wf_mpi_reduce_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in, void *out,
                          size_t n, const wf_options *options);
wf_status wf_mpi_adjacent_difference_f(int comm, wf_queue *queue, wf_type type, wf_op op, const void *in,
                                       void *out, size_t n, const wf_options *options);
wf_status wf_mpi_scatter_reduce_f(int comm, wf_queue *queue, wf_type type, wf_op op, wf_type index_type,
                                  const void *indices, const void *in, size_t n, void *out, size_t bins,
                                  const wf_options *options);
wf_status wf_mpi_parallel_scatter_f(int comm, wf_queue *queue, const wf_range *range, const wf_function *body,
                                    wf_type type, wf_op op, void *out, size_t bins,
                                    const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
