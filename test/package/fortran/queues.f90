program pinned_memory_and_two_queues
  use support
  implicit none
  integer(c_size_t), parameter :: n = 4, bytes = 4 * n
  type(c_ptr) :: upload = c_null_ptr, pinned = c_null_ptr, x
  integer(c_int32_t), pointer :: host(:)

  call ok(wf_queue_create(0_c_int, queue))
  call ok(wf_queue_create(0_c_int, upload))
  x = on_device(spread(0, 1, n))
  call ok(wf_malloc_host(queue, bytes, pinned))
  call c_f_pointer(pinned, host, [n])
  host = [3, 1, 4, 1]

  call ok(wf_copy_async(upload, x, pinned, bytes))
  call ok(wf_queue_after(queue, upload))
  call ok(wf_inclusive_scan(queue, WF_I32, WF_SUM, x, x, n))
  call ok(wf_copy_async(queue, pinned, x, bytes))
  call ok(wf_queue_wait(queue))
  call expect(all(host == [3, 4, 8, 9]), "a scan between two copies")
  call refused(wf_queue_after(queue, c_null_ptr), "other")

  call ok(wf_free(queue, pinned))
  call wf_queue_destroy(upload)
  call wf_queue_destroy(queue)
end program
