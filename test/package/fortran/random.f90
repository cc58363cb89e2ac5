program random
  use support
  implicit none
  type(c_ptr) :: engines = c_null_ptr, out
  type(wf_engine_accessor) :: states
  integer(c_int8_t), allocatable, target :: checkpoint(:)

  call ok(wf_queue_create(0_c_int, queue))
  out = on_device([0, 0])

  ! The values are those of test/data/random.json, for the seed 777.
  call ok(wf_engines_create(queue, WF_PHILOX4X32_10, 2_c_size_t, 777_c_int64_t, 4_c_int64_t, engines))
  states = wf_engines_access(engines)
  call expect(c_associated(states%states) .and. states%count == 2 .and. states%kind == WF_PHILOX4X32_10, "accessor")
  allocate (checkpoint(wf_engines_export_size(engines)))
  call ok(wf_engines_export(queue, engines, c_loc(checkpoint), size(checkpoint, kind=c_size_t)))
  call ok(wf_generate(queue, engines, wf_distribution(kind=WF_BITS), WF_U32, out, 1_c_size_t))
  call holds(out, [1516000282, 1735335929], "bits")
  call ok(wf_engines_import(queue, engines, c_loc(checkpoint), size(checkpoint, kind=c_size_t)))
  call ok(wf_generate(queue, engines, wf_distribution(kind=WF_UNIFORM, a=0, b=1), WF_F32, out, 1_c_size_t))
  call holds(out, [int(z"3F5A5C54"), int(z"3F676F20")], "uniforms after a restart")
  call wf_engines_destroy(engines)

  call ok(wf_engines_create_wide(queue, WF_PHILOX4X32_10, 0_c_int64_t, 1_c_size_t, [777_c_int64_t], 1_c_size_t, &
                                 [0_c_int64_t, 0_c_int64_t], 2_c_size_t, engines))
  call ok(wf_engines_skip(queue, engines, [1_c_int64_t, 0_c_int64_t], 2_c_size_t))
  call ok(wf_generate(queue, engines, wf_distribution(kind=WF_BITS), WF_U32, out, 2_c_size_t))
  call holds(out, [-1391426227, 449909218], "lists of words")
  call wf_engines_destroy(engines)
  call wf_queue_destroy(queue)
end program
