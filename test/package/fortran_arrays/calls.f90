! Every subroutine, against Fortran's own intrinsics where there is one.
program calls
  use checks
  implicit none
  integer(c_int32_t), parameter :: digits(6) = [3, 1, 4, 1, 5, 9], cells(6) = [1, 1, 2, 4, 4, 4]
  integer(c_int32_t), pointer :: x(:), keys(:), y(:), z(:), offsets(:)
  integer(c_int64_t), pointer :: count, places(:)
  real(c_double), pointer :: r(:), s(:)

  call wfa_check(wf_queue_create(0_c_int, queue))
  x => ints(digits)
  keys => ints(cells)
  offsets => ints([1, 3, 3, 7])
  r => reals(digits)
  call wfa_allocate(queue, y, 6)
  call wfa_allocate(queue, z, 6_c_int64_t)
  call wfa_allocate(queue, s, 6)
  call wfa_allocate(queue, places, 7)
  call wfa_allocate(queue, count)

  call scans_and_reductions
  call dimensions
  call runs_and_selections
  call searches_and_moves
  call bins
  call sorts
  call own_code
  call random_numbers
  call wfa_free(queue, x)
  call wf_queue_destroy(queue)

contains

  subroutine scans_and_reductions
    complex(c_double_complex), pointer :: c(:)
    complex(c_double_complex) :: total
    call wfa_inclusive_scan(queue, WF_MAX, x, y)
    call holds(y, [3, 3, 4, 4, 5, 9], "a running maximum")
    call wfa_exclusive_scan(queue, WF_SUM, x, places(:6), total=places(7), init=1)
    call holds(places, [1, 4, 5, 9, 10, 15, 24], "wider offsets from 1")
    call wfa_reduce(queue, WF_EXACT_SUM, r(2:4), s(1), init=10)
    call holds(s(1), [10 + sum(digits(2:4))], "the sum of a section")
    call wfa_reduce(queue, WF_SUM, r(:0), s(1), name="nothing")
    call holds(s(1), [0], "the sum of nothing")
    call wfa_reduce(queue, WF_SUM, r, s(1), prepare_only=.true.)
    call holds(s(1), [0], "a call that is only prepared")
    call wfa_adjacent_difference(queue, WF_SUBTRACT, x, y)
    call holds(y, digits - eoshift(digits, -1), "differences")
    call wfa_adjacent_difference_right(queue, WF_SUBTRACT, x, y)
    call holds(y, digits - eoshift(digits, 1), "differences to the right")
    call wfa_segmented_inclusive_scan(queue, WF_SUM, x, y, offsets)
    call holds(y, [3, 4, 4, 5, 10, 19], "scans of segments")
    call wfa_segmented_exclusive_scan(queue, WF_SUM, x, y, offsets)
    call holds(y, [0, 3, 0, 4, 5, 10], "exclusive scans of segments")
    call wfa_segmented_reduce(queue, WF_SUM, x, y, offsets)
    call holds(y(:3), [4, 0, 19], "sums of segments")

    call wfa_allocate(queue, c, 3)
    call wfa_copy(queue, c(:2), [(1.0_c_double, 2.0_c_double), (10.0_c_double, 20.0_c_double)])
    call wfa_reduce(queue, WF_SUM, c(:2), c(3))
    call wfa_copy(queue, total, c(3))
    call expect(abs(total - (11, 22)) <= 0, "a complex sum")
  end subroutine

  subroutine dimensions
    integer :: host(2, 3, 4), i
    real(c_double), pointer :: a(:, :, :), sums(:)
    integer(c_int64_t), pointer :: at(:)
    host = reshape([(mod(7 * i, 11), i=1, 24)], shape(host))
    call wfa_allocate(queue, a, 2, 3, 4)
    call wfa_allocate(queue, sums, 12)
    call wfa_allocate(queue, at, 12)
    call wfa_copy(queue, a, real(host, c_double))
    do i = 1, 3
      call wfa_segmented_reduce(queue, WF_SUM, a, sums, dim=i)
      call holds(sums(:24 / size(a, i)), pack(sum(host, i), .true.), "sum along a dimension")
      call wfa_arg_reduce(queue, WF_MAX, a, indices=at, dim=i)
      call holds(at(:24 / size(a, i)), pack(maxloc(host, i), .true.), "maxloc along a dimension")
    end do
    call wfa_reduce(queue, WF_SUM, a(:, :, 2:3), sums, width=2)
    call holds(sums(:2), sum(sum(host(:, :, 2:3), 3), 2), "columns")
    call wfa_segmented_reduce(queue, WF_SUM, a(:0, :, :), sums(:0), dim=2)
  end subroutine

  subroutine runs_and_selections
    logical(c_bool), pointer :: flags(:)
    call wfa_inclusive_scan_by_key(queue, WF_SUM, keys, r, s)
    call holds(s, [3, 4, 4, 1, 6, 15], "scans by key")
    call wfa_exclusive_scan_by_key(queue, WF_SUM, keys, r, s)
    call holds(s, [0, 3, 0, 0, 1, 6], "exclusive scans by key")
    call wfa_reduce_by_key(queue, WF_SUM, keys, r, y(:2), s(:2), count)
    call holds(s(:3), [4, 4, 0], "sums by key, which stop at the end of `out`")
    call holds(y(:2), [1, 2], "the runs' keys")
    call holds(count, [3], "the number of runs")
    call wfa_runs(queue, keys, offsets=y(:4), lengths=z(:3), count=count)
    call holds(y(:4), [1, 3, 4, 7], "the runs' offsets")
    call holds(z(:3), [2, 1, 3], "the runs' lengths")
    call wfa_unique(queue, keys, y, count)
    call wfa_reduce(queue, WF_SUM, y, z(1), device_n=count)
    call holds(z(1), [7], "the sum of the distinct keys")

    call wfa_allocate(queue, flags, 6)
    call wfa_copy(queue, flags, logical(digits > 2, c_bool))
    call wfa_select(queue, x, flags, y, count)
    call holds(y(:4), pack(digits, digits > 2), "pack")
    call wfa_select(queue, flags=flags, out=y(:3), count=count)
    call holds(y(:4), [1, 3, 5, 9], "the indices that fit")
    call wfa_select(queue, x(:3), flags(:3), y(:0), count)
    call holds(count, [2], "a count with no room")
    call wfa_partition(queue, x, flags, y, z, count)
    call holds(z(:2), pack(digits, digits <= 2), "the rest")
    call wfa_select_if(queue, keep=wfa_lambda("[](int x, uint64_t, int m) { return x % m == 0; }", 3_c_int), &
                       out=y, count=count, n=9)
    call holds(y(:3), [3, 6, 9], "chosen indices")
  end subroutine

  subroutine searches_and_moves
    call wfa_lower_bound(queue, keys, out=y(:5))
    call holds(y(:5), [1, 3, 4, 4, 7], "cells' offsets")
    call wfa_upper_bound(queue, keys, x, y)
    call holds(y, [4, 3, 7, 3, 7, 7], "upper bounds")
    call wfa_arg_reduce(queue, WF_MIN, x, y(1), places(1))
    call holds(places(1), minloc(digits), "minloc")
    call holds(y(1), [minval(digits)], "minval")
    call wfa_arg_reduce(queue, WF_MAX, x, indices=places, offsets=offsets)
    call holds(places(:3), [1, int(WF_NO_INDEX), 4], "maxloc of segments")
    call wfa_gather(queue, keys, r, s)
    call holds(s, digits(cells), "a vector subscript")
    call wfa_gather(queue, keys(2:3), r, s, width=3)
    call holds(s, digits, "whole columns")
    call wfa_sequence(queue, y)
    call wfa_sequence(queue, y(5:), first=10, step=-1)
    call wfa_fill(queue, 7_c_int32_t, y(2:3))
    call holds(y, [1, 7, 7, 4, 10, 9], "sequences and a fill")
  end subroutine

  subroutine bins
    real(c_double), pointer :: edges(:)
    call wfa_scatter_reduce(queue, WF_SUM, keys, r, s(:4))
    call wfa_scatter_reduce(queue, WF_SUM, keys(:3), r(:3), s(:4), accumulate=.true.)
    call holds(s(:4), [8, 8, 0, 15], "a scatter")
    call wfa_scatter_reduce(queue, WF_SUM, keys, out=y(:4))
    call holds(y(:4), [2, 1, 0, 3], "counts")
    call wfa_histogram(queue, r, out=y(:2), low=0.0_c_double, high=10.0_c_double)
    call holds(y(:2), [4, 2], "a histogram")
    edges => reals([0, 2, 5])
    call wfa_histogram(queue, r, r, s(:2), edges=edges)
    call holds(s(:2), [2, 12], "weights between edges")
  end subroutine

  subroutine sorts
    integer(c_int32_t), pointer :: rows(:, :)
    call wfa_sort(queue, x, y, WF_DESCENDING)
    call holds(y, [9, 5, 4, 3, 1, 1], "a sort")
    call wfa_sort_pairs(queue, x, values_out=y)
    call holds(y, [2, 4, 1, 3, 5, 6], "a permutation")
    call wfa_sort_pairs(queue, x, y, keys, z)
    call holds(z, [1, 4, 1, 2, 4, 4], "sorted values")
    rows(1:3, 1:2) => x
    call wfa_segmented_sort(queue, rows, y, dim=1)
    call holds(y, [1, 3, 4, 1, 5, 9], "sorted columns")
    call wfa_top_k(queue, x, y(:2), places(:2), order=WF_DESCENDING)
    call holds(places(:2), [6, 5], "the places of the largest")
    call wfa_top_k(queue, rows, y(:4), dim=1)
    call holds(y(:4), [1, 3, 1, 5], "each column's smallest")
    call wfa_merge(queue, a_keys=keys(2:4), b_keys=keys(:3), keys_out=y, values_out=z)
    call holds(y, [1, 1, 1, 2, 2, 4], "merged keys")
    call holds(z, [1, 4, 5, 2, 6, 3], "merged places")
  end subroutine

  subroutine own_code
    type, bind(c) :: pair
      integer(c_int32_t) :: key, value
    end type
    type(pair), pointer :: pairs(:)
    integer(c_int) :: pair_type
    type(wf_range) :: each
    type(c_ptr) :: memory
    each = wf_range(dimensions=1, global=[6, 0, 0])
    call wfa_parallel_for(queue, each, wfa_lambda("[](wf::item it, int a, const int *x, int *y) {" // &
                          "y[it.global_id(0)] = a * x[it.global_id(0)]; }", 2_c_int, x, y))
    call holds(y, 2 * digits, "a kernel")
    call wfa_parallel_scatter(queue, each, wfa_lambda("[](wf::item it, wf::emitter<int> emit, const int *to) {" // &
                              "emit(to[it.global_id(0)], 10); }", keys), WF_SUM, z(:4), init=1)
    call holds(z(:4), [21, 11, 1, 31], "emitted items")
    call wfa_reduce(queue, WF_SUM, x, map=wfa_lambda("[](int x, uint64_t i, const int *y) { return x * y[i]; }", y), &
                    store=wfa_lambda("[](int sum, uint64_t, int *to) { *to = -sum; }", z))
    call holds(z(1), [-dot_product(digits, 2 * digits)], "a map and a store")

    call wfa_check(wf_type_create("pair", "struct pair { int key, value; };", 8_c_size_t, pair_type))
    memory = c_loc(y)
    call c_f_pointer(memory, pairs, [3])
    call wfa_sort_by(queue, wfa_lambda("[](pair a, pair b) { return a.key > b.key; }"), pairs, pairs, &
                     item_type=pair_type)
    call holds(y, [10, 18, 8, 2, 6, 2], "sorted pairs")
    call wfa_fill(queue, pair(1, 2), pairs(2:))
    call holds(y, [10, 18, 1, 2, 1, 2], "a type that is only moved")
  end subroutine

  subroutine random_numbers
    type(c_ptr) :: engines(2)
    integer(c_int32_t) :: host(6)
    integer :: i
    do i = 1, 2
      call wfa_check(wf_engines_create(queue, WF_PHILOX4X32_10, 2_c_size_t, 1_c_int64_t, 2_c_int64_t**40, engines(i)))
    end do
    call wfa_check(wf_generate(queue, engines(1), wf_distribution(kind=WF_INTEGERS, high=999), WF_I32, c_loc(y), &
                               3_c_size_t))
    call wfa_copy(queue, host, y)
    call wfa_generate(queue, engines(2), wf_distribution(kind=WF_INTEGERS, high=999), z)
    call holds(z, host, "each engine's share")
  end subroutine
end program
