! On three ranks, of which the second has no item. The ranks are numbered backwards, to show that the handle counts.
program ranks
  use mpi_f08
  use support
  use wavefold_mpi
  implicit none
  type(MPI_Comm) :: backwards
  type(c_ptr) :: x, y
  integer :: rank
  integer(c_size_t) :: n

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, backwards)
  call MPI_Comm_rank(backwards, rank)
  call ok(wf_queue_create(0_c_int, queue))
  n = merge(0, 2, rank == 1)
  x = on_device([rank + 1, rank + 2])
  y = on_device([0, 0])

  call ok(wf_mpi_inclusive_scan(backwards%mpi_val, queue, WF_I32, WF_SUM, x, y, n))
  if (rank == 2) call holds(y, [6, 10], "inclusive scan")
  call ok(wf_mpi_exclusive_scan(backwards%mpi_val, queue, WF_I32, WF_SUM, x, y, n, wf_options()))
  if (rank == 2) call holds(y, [3, 6], "exclusive scan")
  call ok(wf_mpi_adjacent_difference(backwards%mpi_val, queue, WF_I32, WF_SUBTRACT, x, y, n))
  if (rank == 2) call holds(y, [1, 1], "adjacent difference")
  call ok(wf_mpi_reduce(backwards%mpi_val, queue, WF_I32, WF_PRODUCT, x, y, n))
  call holds(y, [24], "reduce")
  call ok(wf_mpi_reduce(backwards%mpi_val, queue, WF_I32, WF_SUM, x, y, n / 2, wf_options(width=2)))
  call holds(y, [4, 6], "the sum of each rank's row")
  y = on_device([0, 0, 0, 0, 0])
  call ok(wf_mpi_scatter_reduce(backwards%mpi_val, queue, WF_I32, WF_SUM, WF_I32, x, x, n, y, 5_c_size_t))
  call holds(y, [0, 1, 2, 3, 4], "scatter")
  call ok(wf_mpi_scatter_reduce(backwards%mpi_val, queue, WF_I32, WF_SUM, WF_I32, x, x, n, y, 4_c_size_t, &
                                wf_options(index_base=1)))
  call holds(y, [1, 2, 3, 4], "scatter from 1")
  print "(a)", "right"
  call MPI_Finalize()
end program
