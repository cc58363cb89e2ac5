! Sorts particles into cells, and adds up each cell's mass, on arrays that OpenMP keeps on the device.
program openmp_cells
  use, intrinsic :: iso_c_binding
  use wavefold
  use wavefold_arrays
  implicit none
  integer, parameter :: n = 1000, cells = 4
  real(c_double), allocatable, target :: mass(:), sorted_mass(:), cell_mass(:)
  integer, allocatable, target :: cell(:), order(:), first(:)
  type(c_ptr) :: queue = c_null_ptr
  integer :: i

  allocate (mass(n), sorted_mass(n), cell(n), order(n), first(cells + 1), cell_mass(cells))
  call wfa_check(wf_queue_create(0_c_int, queue))

  !$omp target data map(alloc: mass, sorted_mass, cell, order) map(from: first, cell_mass)

  ! With no `nowait`, this has finished before the first call below.
  !$omp target teams distribute parallel do
  do i = 1, n
    cell(i) = 1 + mod(i * i + i / 3, cells)
    mass(i) = i
  end do

  ! In here, the names stand for the device's copies.
  !$omp target data use_device_addr(mass, sorted_mass, cell, order, first, cell_mass)
  call wfa_sort_pairs(queue, cell, cell, values_out=order)
  call wfa_gather(queue, order, mass, sorted_mass)
  call wfa_lower_bound(queue, cell, out=first)
  call wfa_segmented_reduce(queue, WF_SUM, sorted_mass, cell_mass, offsets=first)
  call wfa_check(wf_queue_wait(queue)) ! OpenMP does not know of the queue's work
  !$omp end target data

  !$omp end target data

  print "(a, *(1x, i0))", "first:", first
  print "(a, *(1x, i0))", "mass:", nint(cell_mass)
  call wf_queue_destroy(queue)
end program
