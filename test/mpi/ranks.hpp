// Every rank runs every test. An expectation never ends a test early, or the other ranks would wait for ever.
#pragma once
#include "../support/call.hpp"
#include <wavefold/mpi.h>

inline int own_rank(MPI_Comm comm = MPI_COMM_WORLD) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int rank_count(MPI_Comm comm = MPI_COMM_WORLD) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

inline auto spread(entry which) {
  constexpr decltype(&wf_mpi_reduce) functions[] = {wf_mpi_inclusive_scan, wf_mpi_exclusive_scan,
                                                    wf_mpi_reduce, wf_mpi_adjacent_difference};
  return functions[which];
}
