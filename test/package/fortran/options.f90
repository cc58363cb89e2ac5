program store_device_n_and_width
  use support
  implicit none
  integer(c_size_t), parameter :: n = 12
  character(:), allocatable, target :: lambda
  type(c_ptr), target :: out
  type(wf_arg), target :: args(1)
  type(wf_function), target :: store
  type(c_ptr) :: in, count
  integer(c_int32_t) :: a(2, 3, 2), i

  call ok(wf_queue_create(0_c_int, queue))
  a = reshape([(i * i, i=1, 12)], shape(a))
  in = on_device([a])
  out = on_device(spread(0, 1, n))
  count = on_device([0_c_int64_t])

  call ok(wf_reduce(queue, WF_I32, WF_SUM, in, out, n / 6, wf_options(width=6)))
  call holds(out, [sum(a, 3)], "a sum along the last dimension")
  call ok(wf_segmented_reduce(queue, WF_I32, WF_SUM, in, out, n / 2, wf_segments(count=2), wf_options(width=2)))
  call holds(out, [sum(a, 2)], "a sum along the middle one")
  call ok(wf_inclusive_scan(queue, WF_I32, WF_SUM, in, out, n / 6, wf_options(width=6)))
  call holds(out, [a(:, :, 1), sum(a, 3)], "a scan along the last")
  call refused(wf_unique(queue, WF_I32, in, out, n / 2, count, wf_options(width=2)), "options.width")

  call ok(wf_select(queue, WF_I32, in, on_device(int(merge(1, 0, [a] > 90), c_int8_t)), in, n, count))
  call ok(wf_reduce(queue, WF_I32, WF_SUM, in, out, n, wf_options(device_n=count)))
  call holds(out, [sum(a, a > 90)], "the sum of as many items as were selected")

  lambda = "[](int sum, uint64_t i, int *out) { out[2 - i] = -sum; }" // c_null_char
  args = [wf_arg(c_loc(out), c_sizeof(out))]
  store = wf_function(c_loc(lambda), c_loc(args), size(args))
  call ok(wf_inclusive_scan(queue, WF_I32, WF_SUM, in, c_null_ptr, n, wf_options(store=c_loc(store), device_n=count)))
  call holds(out, [-365, -221, -100], "their running sums, stored backwards")
  call wf_queue_destroy(queue)
end program
