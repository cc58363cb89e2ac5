! What the test programs share. They touch device memory through wf_copy alone, so they run on any platform.
module support
  use, intrinsic :: iso_c_binding
  use wavefold
  implicit none
  type(c_ptr) :: queue = c_null_ptr

contains

  subroutine ok(status)
    integer(c_int), intent(in) :: status
    if (status /= WF_OK) error stop wf_status_name(status) // ": " // wf_last_error()
  end subroutine

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop "wrong: " // what
  end subroutine

  subroutine refused(status, cause)
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: cause
    call expect(status /= WF_OK, "no refusal for " // cause)
    call expect(index(wf_last_error(), cause) > 0, wf_last_error())
  end subroutine

  ! Type by type, since gfortran 12 overruns its buffer in a transfer from class(*).
  function bytes_of(values) result(bytes)
    class(*), intent(in) :: values(:)
    integer(c_int8_t), allocatable :: bytes(:)
    select type (values)
    type is (integer(c_int8_t))
      bytes = transfer(values, [0_c_int8_t])
    type is (integer(c_int16_t))
      bytes = transfer(values, [0_c_int8_t])
    type is (integer(c_int32_t))
      bytes = transfer(values, [0_c_int8_t])
    type is (integer(c_int64_t))
      bytes = transfer(values, [0_c_int8_t])
    type is (real(c_float))
      bytes = transfer(values, [0_c_int8_t])
    type is (real(c_double))
      bytes = transfer(values, [0_c_int8_t])
    class default
      error stop "an unknown type"
    end select
  end function

  type(c_ptr) function on_device(values) result(memory)
    class(*), intent(in) :: values(:)
    integer(c_int8_t), allocatable, target :: bytes(:)
    allocate (bytes, source=bytes_of(values))
    memory = c_null_ptr
    call ok(wf_malloc(queue, size(bytes, kind=c_size_t), memory))
    call ok(wf_copy(queue, memory, c_loc(bytes), size(bytes, kind=c_size_t)))
  end function

  ! To the bit.
  subroutine holds(memory, values, what)
    type(c_ptr), intent(in) :: memory
    class(*), intent(in) :: values(:)
    character(*), intent(in) :: what
    integer(c_int8_t), allocatable, target :: bytes(:)
    allocate (bytes, source=bytes_of(values))
    bytes = not(bytes)
    call ok(wf_copy(queue, c_loc(bytes), memory, size(bytes, kind=c_size_t)))
    call expect(all(bytes == bytes_of(values)), what)
  end subroutine
end module
