! Which arrays are taken, and which calls are refused with nothing written.
program refusals
  use checks
  implicit none
  type, bind(c) :: particle
    integer(c_int32_t) :: cell, id
  end type
  integer(c_int32_t), pointer :: x(:), y(:), grid(:, :), from_zero(:), ids(:)
  integer(c_int64_t), pointer :: count
  real(c_double), pointer :: r(:)
  complex(c_float_complex), pointer :: c(:)
  type(particle), pointer :: particles(:)
  type marked
    logical :: mark
    real :: weight
  end type
  type(marked), target :: on_host(2)
  logical, pointer :: marks(:)
  type(wfa_function) :: unset
  type(c_ptr) :: memory

  call wfa_check(wf_queue_create(0_c_int, queue))
  x => ints([1, 2, 3, 4, 5, 6])
  y => ints([0, 0, 0, 0, 0, 0])
  r => reals([1, 2, 3])
  call wfa_allocate(queue, count)
  grid(1:2, 1:3) => x
  from_zero(0:) => x
  memory = c_loc(x)
  call c_f_pointer(memory, particles, [3])
  memory = c_loc(r)
  call c_f_pointer(memory, c, [3])
  ids => particles%id

  call sums_to(x(2:3), 5)
  call sums_to(grid(:, 2), 7)
  call sums_to(grid(:, 2:), 18)
  call sums_to(from_zero, 21)
  call sums_to(particles(2)%id, 4)
  call through_dummies(x, x, x, x)

  call is_scattered(x(::2))
  call is_scattered(x(6:1:-1))
  call is_scattered(grid(1, :))
  call is_scattered(grid(:1, :))
  call is_scattered(particles%id)
  call is_scattered(ids)
  call is_scattered(c%im)
  ! Passed on by is_scattered, these would have other descriptors.
  call wfa_reduce(queue, WF_SUM, ids, y, status=status, message=message)
  call refused("`in` is not contiguous")
  call wfa_reduce(queue, WF_SUM, ids(2:2), count, status=status) ! gfortran 12 passes the wrong address
  if (status == WF_OK) call holds(count, [4], "one id")
  associate (cells => particles%cell)
    call wfa_fill(queue, 0, cells, status=status, message=message)
  end associate
  call refused("`out` is not contiguous")
  marks => on_host%mark
  call wfa_copy(queue, marks, [.true., .true.], status, message)
  call refused("`to` is not contiguous")
  call holds(x, [1, 2, 3, 4, 5, 6], "the items under refused sections")
  call c_f_pointer(c_null_ptr, ids, [3])
  call wfa_reduce(queue, WF_SUM, ids, y, status=status, message=message)
  call refused("`in` is not allocated or associated")
  call wfa_reduce(queue, WF_SUM, particles(2:2)%id, count, status=status) ! gfortran 12 passes the wrong address
  if (status == WF_OK) call holds(count, [4], "one particle's id")
  call wfa_inclusive_scan(queue, WF_SUM, x(:3), y(::2), status=status, message=message)
  call refused("wfa_inclusive_scan: `out` is not contiguous")
  call wfa_reduce(queue, WF_SUM, x, y, map=wfa_lambda("", 1, x(::2)), status=status, message=message)
  call refused("the lambda's value `a2` is not contiguous")

  call wfa_inclusive_scan(queue, WF_SUM, x, y(:5), status=status, message=message)
  call refused("`out` has 5 items, and the call needs 6")
  call wfa_inclusive_scan(queue, WF_SUM, x, status=status, message=message)
  call refused("give either `out` or `store`")
  call wfa_inclusive_scan(queue, WF_SUM, x, y, total=count, status=status, message=message)
  call refused("`total` must have the type and kind of `out`")
  call wfa_reduce(queue, WF_SUM, x, y, width=4, status=status, message=message)
  call refused("`in` has 6 items, which is no multiple of 4")
  call wfa_reduce(queue, WF_MAX, c(:2), c(3), status=status, message=message)
  call refused("complex items are only added")
  call wfa_reduce(queue, WF_SUM, x, y, map=unset, status=status, message=message)
  call refused("make it with wfa_lambda")
  call wfa_segmented_reduce(queue, WF_SUM, grid, y(:2), dim=1, status=status, message=message)
  call refused("`out` has 2 items, and the call needs 3")
  call wfa_segmented_reduce(queue, WF_SUM, grid, y, dim=3, status=status, message=message)
  call refused("`dim` is 3, and the array has rank 2")
  call wfa_segmented_reduce(queue, WF_SUM, grid, y, status=status, message=message)
  call refused("give either `offsets` or `dim`")
  call wfa_segmented_sort(queue, grid, y, dim=2, status=status, message=message)
  call refused("`dim` must be 1")
  call wfa_segmented_sort(queue, grid, y, x, dim=1, status=status, message=message)
  call refused("`values_in` needs `values_out` too")
  call wfa_sort(queue, x(:3), r, status=status, message=message)
  call refused("`out` must have the type and kind of `in`")
  call wfa_select(queue, x(:2), [.true., .false.], y, count, status=status, message=message)
  call refused("`flags` must be logical(c_bool)")
  call wfa_select(queue, x, [1_c_int8_t], y, count, status=status, message=message)
  call refused("`flags` has 1 items, and the call needs 6")
  call wfa_reduce(queue, WF_SUM, [.true., .false.], count, status=status, message=message)
  call refused("to count truths make it logical(c_bool)")
  call wfa_runs(queue, x, y(:3), y(4:), count=count, status=status, message=message)
  call refused("`offsets` has 3 items, and the call needs 4")
  call wfa_runs(queue, x, y(:0), count=count, status=status, message=message)
  call refused("`keys_out` has 0 items")
  call wfa_arg_reduce(queue, WF_MAX, x, indices=y, status=status, message=message)
  call refused("`indices` must be integer(c_int64_t)")
  call wfa_histogram(queue, r, out=y, low=0.0_c_double, status=status, message=message)
  call refused("give either `low` and `high`, or `edges`")
  call wfa_copy(queue, y, x(:5), status, message)
  call refused("`to` has 6 items, and the call needs 5")
  call wfa_allocate(queue, grid, huge(0_c_int32_t), huge(0_c_int32_t), status, message)
  call refused("more than 2^48 items")
  call expect(.not. associated(grid), "a pointer that was not allocated")

  ! The library's own refusals arrive in the same way.
  call wfa_reduce(queue, WF_SUM, r, y, name="my sum", status=status, message=message)
  call refused("my sum: out_type is i32")
  call wfa_reduce(queue, WF_SUM, x, y, config="blocks=1", status=status, message=message)
  call expect(status == WF_ERROR_CONFIG, "the status of a bad config")
  call wfa_reduce(queue, WF_SUM, x, y, status=status, message=message, &
                  map=wfa_lambda("[](int x, uint64_t i, const float *w) { return x; }", r))
  call refused("give both the same type")
  call holds(y, [0, 0, 0, 0, 0, 0], "the output of refused calls")
  call wfa_gather(queue, y(:1), x, y(2:2), status=status)
  call expect(status == WF_OK, "the status of a call that was queued")
  call wfa_check(wf_queue_wait(queue), status, message)
  call refused("bad value 0: each of `indices` must lie from 1 to n")

  ! The last call must stop the program, with its message.
  call wfa_sort(queue, x(::2), y)

contains

  subroutine sums_to(items, total)
    class(*), intent(in), target :: items(..)
    integer, intent(in) :: total
    call wfa_reduce(queue, WF_SUM, items, count)
    call holds(count, [total], "the sum of a contiguous section")
  end subroutine

  subroutine through_dummies(shaped, explicit, ranked, unsized)
    integer(c_int32_t), intent(in), target :: shaped(:), explicit(2, 3), ranked(..), unsized(*)
    call sums_to(shaped, 21)
    call sums_to(explicit, 21)
    call sums_to(ranked, 21)
    call sums_to(unsized(:2), 3)
  end subroutine

  subroutine is_scattered(items)
    class(*), intent(in), target :: items(..)
    call wfa_reduce(queue, WF_SUM, items, y, status=status, message=message)
    call refused("wfa_reduce: `in` is not contiguous")
  end subroutine
end program
