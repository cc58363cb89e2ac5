program primitives
  use support
  implicit none
  integer(c_size_t), parameter :: n = 5
  integer(c_int64_t), target :: init = 100
  type(wf_config), target :: config, used
  type(wf_call_report) :: report
  type(c_ptr) :: in, out, total

  call ok(wf_queue_create(0_c_int, queue))
  in = on_device([3, 1, 4, 1, 5])
  out = on_device(spread(0_c_int64_t, 1, n))
  total = on_device([0_c_int64_t])

  config = wf_config(size_limit=4096)
  call ok(wf_exclusive_scan(queue, WF_I32, WF_SUM, in, out, n, &
                            wf_options(config=c_loc(config), init=c_loc(init), total=total, out_type=WF_I64)))
  call holds(out, int([100, 103, 104, 108, 109], c_int64_t), "a scan with every option")
  call holds(total, [114_c_int64_t], "its total")
  call ok(wf_queue_last_call(queue, report))
  call ok(wf_queue_last_call(queue, report, used))
  call expect(report%kernel_origin == WF_KERNEL_BUILT_IN .and. used%size_limit == 4096, "its report")

  call ok(wf_inclusive_scan(queue, WF_I32, WF_MAX, in, out, n))
  call holds(out, [3, 3, 4, 4, 5], "a scan with no options")
  call ok(wf_reduce(queue, WF_I32, WF_SUM, in, out, n))
  call holds(out, [14], "reduce")
  call ok(wf_adjacent_difference(queue, WF_I32, WF_SUBTRACT, in, out, n))
  call holds(out, [3, -2, 3, -3, 4], "adjacent difference")
  call ok(wf_adjacent_difference_right(queue, WF_I32, WF_SUBTRACT, in, out, n))
  call holds(out, [2, -3, 3, -4, 5], "adjacent difference to the right")
  call refused(wf_reduce(queue, WF_F32, WF_XOR, in, out, n), "needs an integer type")

  call ok(wf_free(queue, in))
  call ok(wf_queue_wait(queue))
  call wf_queue_destroy(queue)
end program
