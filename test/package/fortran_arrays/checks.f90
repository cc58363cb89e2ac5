! What the test programs share. They touch device memory through wfa_copy alone, so they run on any platform.
module checks
  use, intrinsic :: iso_c_binding
  use wavefold
  use wavefold_arrays
  implicit none
  type(c_ptr) :: queue = c_null_ptr
  integer :: status
  character(300) :: message

  interface holds
    module procedure holds_ints, holds_longs, holds_reals
  end interface

contains

  subroutine expect(is_so, what)
    logical, intent(in) :: is_so
    character(*), intent(in) :: what
    if (.not. is_so) error stop "wrong: " // what
  end subroutine

  ! Of the last call that was given `status` and `message`.
  subroutine refused(cause)
    character(*), intent(in) :: cause
    call expect(status /= WF_OK, "no refusal for " // cause)
    call expect(index(message, cause) > 0, trim(message))
    status = WF_OK
  end subroutine

  function ints(values) result(array)
    integer(c_int32_t), intent(in) :: values(:)
    integer(c_int32_t), pointer :: array(:)
    call wfa_allocate(queue, array, size(values))
    call wfa_copy(queue, array, values)
  end function

  function reals(values) result(array)
    integer, intent(in) :: values(:)
    real(c_double), pointer :: array(:)
    call wfa_allocate(queue, array, size(values))
    call wfa_copy(queue, array, real(values, c_double))
  end function

  subroutine holds_ints(array, values, what)
    integer(c_int32_t), intent(in), target :: array(..)
    integer, intent(in) :: values(:)
    character(*), intent(in) :: what
    integer(c_int32_t) :: host(size(values))
    call wfa_copy(queue, host, array)
    call expect(all(host == values), what)
  end subroutine

  subroutine holds_longs(array, values, what)
    integer(c_int64_t), intent(in), target :: array(..)
    integer, intent(in) :: values(:)
    character(*), intent(in) :: what
    integer(c_int64_t) :: host(size(values))
    call wfa_copy(queue, host, array)
    call expect(all(host == values), what)
  end subroutine

  subroutine holds_reals(array, values, what)
    real(c_double), intent(in), target :: array(..)
    integer, intent(in) :: values(:)
    character(*), intent(in) :: what
    real(c_double) :: host(size(values))
    call wfa_copy(queue, host, array)
    call expect(all(abs(host - values) <= 0), what)
  end subroutine
end module
