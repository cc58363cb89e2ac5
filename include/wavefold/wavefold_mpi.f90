! libwavefold_mpi from Fortran. `comm` is the handle of the module mpi, or comm%mpi_val with mpi_f08.
module wavefold_mpi
  use, intrinsic :: iso_c_binding
  use wavefold
  implicit none
  private
  public :: wf_mpi_inclusive_scan, wf_mpi_exclusive_scan, wf_mpi_reduce, wf_mpi_adjacent_difference
  public :: wf_mpi_scatter_reduce, wf_mpi_parallel_scatter

  interface
    function wf_mpi_inclusive_scan(comm, queue, type, op, in, out, n, options) result(returned) &
        bind(c, name="wf_mpi_inclusive_scan_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, in, out
      integer(c_int32_t), value :: type, op
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_mpi_exclusive_scan(comm, queue, type, op, in, out, n, options) result(returned) &
        bind(c, name="wf_mpi_exclusive_scan_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, in, out
      integer(c_int32_t), value :: type, op
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_mpi_reduce(comm, queue, type, op, in, out, n, options) result(returned) &
        bind(c, name="wf_mpi_reduce_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, in, out
      integer(c_int32_t), value :: type, op
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_mpi_adjacent_difference(comm, queue, type, op, in, out, n, options) result(returned) &
        bind(c, name="wf_mpi_adjacent_difference_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, in, out
      integer(c_int32_t), value :: type, op
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_mpi_scatter_reduce(comm, queue, type, op, index_type, indices, in, n, out, bins, options) &
        result(returned) bind(c, name="wf_mpi_scatter_reduce_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, indices, in, out
      integer(c_int32_t), value :: type, op, index_type
      integer(c_size_t), value :: n, bins
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_mpi_parallel_scatter(comm, queue, range, body, type, op, out, bins, options) result(returned) &
        bind(c, name="wf_mpi_parallel_scatter_f")
      import
      integer(c_int), value :: comm
      type(c_ptr), value :: queue, out
      type(wf_range), intent(in) :: range
      type(wf_function), intent(in) :: body
      integer(c_int32_t), value :: type, op
      integer(c_size_t), value :: bins
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
  end interface
end module
