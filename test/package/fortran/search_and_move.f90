program search_and_move
  use support
  implicit none
  integer(c_size_t), parameter :: n = 6, m = 3
  real(c_float), target :: half = 0.5
  type(c_ptr) :: sorted, x, out, values, places

  call ok(wf_queue_create(0_c_int, queue))
  sorted = on_device([0, 0, 2, 2, 2, 5])
  x = on_device([3., 9., 4., 1., 9., 2.])
  out = on_device(spread(0, 1, n + 1))
  values = on_device(spread(0., 1, n))
  places = on_device(spread(0_c_int64_t, 1, m))

  call ok(wf_lower_bound(queue, WF_I32, WF_I32, sorted, n, c_null_ptr, out, n + 1))
  call holds(out, [0, 2, 2, 5, 5, 5, 6], "cell numbers as offsets")
  call ok(wf_upper_bound(queue, WF_I32, WF_I64, sorted, n, on_device([2, -1, 7]), places, m))
  call holds(places, int([5, 0, 6], c_int64_t), "upper bounds")

  call ok(wf_arg_reduce(queue, WF_F32, WF_MAX, x, values, places, n))
  call holds(values, [9.], "the largest item")
  call holds(places, [1_c_int64_t], "its first place")
  call ok(wf_arg_reduce(queue, WF_F32, WF_MIN, x, c_null_ptr, places, n, &
                        wf_segments(count=m, offsets=on_device([1, 3, 3, 7]), offset_type=WF_I32, base=1)))
  call holds(places, [0_c_int64_t, WF_NO_INDEX, 1_c_int64_t], "places in segments")
  call refused(wf_arg_reduce(queue, WF_F32, WF_SUM, x, values, places, n, options=wf_options()), "WF_MIN or WF_MAX")

  call ok(wf_fill(queue, WF_F32, c_loc(half), values, n))
  call ok(wf_sequence(queue, WF_I64, 5_c_int64_t, -2_c_int64_t, places, m))
  call holds(places, int([5, 3, 1], c_int64_t), "a sequence")
  call ok(wf_gather(queue, WF_I64, places, m, [wf_column(sorted, out, 4), wf_column(x, values, 4)], 2_c_size_t, n))
  call holds(out, [5, 2, 0], "a gather's first column")
  call holds(values, [2., 1., 9., half, half, half], "its second, and the fill after it")
  call ok(wf_gather(queue, WF_I32, on_device([0, 6, 0]), m, [wf_column(x, values, 4)], 1_c_size_t, n))
  call refused(wf_queue_wait(queue), "bad value 6")
  call wf_queue_destroy(queue)
end program
