program own_code
  use support
  implicit none
  character(*), parameter :: source = "__device__ void add(wf::item it, int a, int *x) { x[it.global_id(0)] += a * N; }"
  character(:), allocatable, target :: lambda
  integer(c_int32_t), target :: a = 10, identity(2) = [1, 0]
  integer(c_int32_t) :: affine = 0, compose = 0
  type(c_ptr), target :: x
  type(c_ptr) :: kernel = c_null_ptr, image = c_null_ptr
  type(wf_arg), target :: args(2)
  type(wf_range) :: range
  integer(c_size_t) :: bytes = 0

  call ok(wf_queue_create(0_c_int, queue))
  x = on_device([1, 2, 3, 4])
  args = [wf_arg(c_loc(a), c_sizeof(a)), wf_arg(c_loc(x), c_sizeof(x))]
  range = wf_range(dimensions=1, global=[3, 0, 0], offset=[1, 0, 0])

  lambda = "[](wf::item it, int a, int *x) { x[it.global_id(0)] *= a; }" // c_null_char
  call ok(wf_parallel_for(queue, range, wf_function(c_loc(lambda), c_loc(args), size(args))))
  call holds(x, [1, 20, 30, 40], "a lambda")

  call refused(wf_kernel_compile(queue, "add", source, kernel=kernel), "N")
  call ok(wf_image_compile(file_name="add.hip", source="#include <wavefold/device.hpp>" // new_line("") // source // &
                           new_line("") // "WF_KERNEL(add)", flags="-DN=2", image=image, bytes=bytes))
  call ok(wf_kernel_load(queue, "add     ", image, bytes, kernel))
  call wf_image_free(image)
  call ok(wf_parallel_for_kernel(queue, range, kernel, args, size(args, kind=c_size_t)))
  call wf_kernel_destroy(kernel)
  call holds(x, [1, 40, 50, 60], "a named kernel")

  call ok(wf_type_create("affine", "struct affine { int m, c; };", c_sizeof(identity), affine))
  call ok(wf_op_create(affine, "[](affine a, affine b) { return affine{a.m * b.m, a.c * b.m + b.c}; }", &
                       c_loc(identity), compose))
  call ok(wf_inclusive_scan(queue, affine, compose, x, x, 2_c_size_t))
  call holds(x, [1, 40, 50, 2060], "a type and an operator")
  call wf_queue_destroy(queue)
end program
