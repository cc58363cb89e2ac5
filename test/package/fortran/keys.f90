program keys_and_runs
  use support
  implicit none
  integer(c_size_t), parameter :: n = 4
  integer(c_int32_t), target :: ten = 10
  type(c_ptr) :: keys, in, firsts, out, lengths, count

  call ok(wf_queue_create(0_c_int, queue))
  keys = on_device([1, 1, 2, 1])
  in = on_device([1, 2, 3, 4])
  firsts = on_device(spread(0, 1, n))
  out = on_device(spread(0, 1, n + 1))
  lengths = on_device(spread(0, 1, n))
  count = on_device([0_c_int64_t])

  call ok(wf_runs(queue, WF_I32, WF_I32, keys, firsts, out, lengths, n, count))
  call holds(firsts, [1, 2, 1, 0], "the keys of runs")
  call holds(out, [0, 2, 3, 4, 0], "their offsets")
  call holds(lengths, [2, 1, 1, 0], "their lengths")
  call holds(count, [3_c_int64_t], "their count")
  call refused(wf_runs(queue, WF_I32, WF_I16, keys, firsts, out, lengths, n, count), "index_type")

  call ok(wf_inclusive_scan_by_key(queue, WF_I32, WF_I32, WF_SUM, keys, in, out, n))
  call holds(out, [1, 3, 3, 4], "an inclusive scan by key")
  call ok(wf_exclusive_scan_by_key(queue, WF_I32, WF_I32, WF_SUM, keys, in, out, n, wf_options(init=c_loc(ten))))
  call holds(out, [10, 11, 10, 10], "an exclusive scan by key")
  call ok(wf_reduce_by_key(queue, WF_I32, WF_I32, WF_SUM, keys, in, c_null_ptr, out, n, count, wf_options(capacity=2)))
  call holds(out, [3, 3, 10], "the sums that fit")
  call holds(count, [3_c_int64_t], "the count of them all")

  call ok(wf_select(queue, WF_I32, in, on_device(int([1, 0, 0, 1], c_int8_t)), c_null_ptr, n, count))
  call holds(count, [2_c_int64_t], "a selection that only counts")
  call ok(wf_unique(queue, WF_I32, keys, c_null_ptr, n, count))
  call holds(count, [3_c_int64_t], "a unique that only counts")
  call wf_queue_destroy(queue)
end program
