program select_segments_sort
  use support
  implicit none
  integer(c_size_t), parameter :: n = 6
  character(:), allocatable, target :: lambda
  type(wf_segments) :: segments
  type(c_ptr) :: in, flags, out, rest, count

  call ok(wf_queue_create(0_c_int, queue))
  in = on_device([3, 1, 1, 4, 5, 2])
  flags = on_device(int([1, 0, 0, -1, 1, 0], c_int8_t))
  out = on_device(spread(0, 1, n))
  rest = on_device(spread(0, 1, n))
  count = on_device([0_c_int64_t])

  call ok(wf_select(queue, WF_I32, in, flags, out, n, count))
  call holds(out, [3, 4, 5, 0], "select")
  call holds(count, [3_c_int64_t], "its count")
  call ok(wf_partition(queue, WF_I32, c_null_ptr, flags, out, rest, n, count))
  call holds(out, [0, 3, 4], "the indices that a partition keeps")
  call holds(rest, [1, 2, 5], "the other indices")
  call ok(wf_unique(queue, WF_I32, in, out, n, count))
  call holds(out, [3, 1, 4, 5, 2], "unique")
  lambda = "[](int x, uint64_t) { return x % 2 == 0; }" // c_null_char
  call ok(wf_select_if(queue, WF_I32, in, wf_function(c_loc(lambda)), out, n, count))
  call holds(out, [4, 2], "select by a lambda")
  call holds(count, [2_c_int64_t], "its count")

  segments = wf_segments(count=3, offsets=on_device([1, 3, 3, 7]), offset_type=WF_I32, base=1)
  call ok(wf_segmented_inclusive_scan(queue, WF_I32, WF_SUM, in, out, n, segments))
  call holds(out, [3, 4, 1, 5, 10, 12], "segments by offsets that start at 1")
  call ok(wf_segmented_reduce(queue, WF_I32, WF_SUM, in, out, n, segments))
  call holds(out, [4, 0, 12], "their sums")
  call ok(wf_segmented_exclusive_scan(queue, WF_I32, WF_SUM, in, out, n, wf_segments(count=2)))
  call holds(out, [0, 3, 4, 0, 4, 9], "the columns of a 3 by 2 matrix")
  call refused(wf_segmented_reduce(queue, WF_I32, WF_SUM, in, out, n, wf_segments(count=4)), "4 equal rows")

  call ok(wf_sort(queue, WF_I32, WF_DESCENDING, in, out, n))
  call holds(out, [5, 4, 3, 2, 1, 1], "sort")
  call ok(wf_sort_pairs(queue, WF_I32, WF_F32, WF_ASCENDING, in, out, on_device([1., 2., 3., 4., 5., 6.]), rest, n))
  call holds(out, [1, 1, 2, 3, 4, 5], "the keys of pairs")
  call holds(rest, [2., 3., 6., 1., 4., 5.], "their values")
  call refused(wf_sort(queue, WF_I32, WF_ASCENDING, c_null_ptr, out, n), "is NULL")
  call ok(wf_segmented_sort(queue, WF_I32, WF_I32, WF_ASCENDING, in, out, c_null_ptr, c_null_ptr, n, wf_segments(count=2)))
  call holds(out, [1, 1, 3, 2, 4, 5], "sorted columns")
  call ok(wf_top_k(queue, WF_I32, WF_DESCENDING, in, out, c_null_ptr, n, 2_c_size_t))
  call holds(out, [5, 4], "the top two")
  call wf_queue_destroy(queue)
end program
