! Wavefold's C interface for Fortran 2018, on 64-bit systems. The C headers beside this file are the reference.
! Handles and device memory are type(c_ptr), text is a Fortran string, and each `struct_size` is set already.
!
! Generated from the headers by scripts/bindings.py; do not edit wavefold.f90.
module wavefold
  use, intrinsic :: iso_c_binding
  implicit none
  private

  public :: wf_primitive_name, wf_config_parse, wf_config_format, wf_config_lookup, wf_table_load, &
      wf_status_name, wf_last_error, wf_version, wf_header_add, wf_type_create, wf_op_create, &
      wf_parallel_for, wf_kernel_compile, wf_kernel_load, wf_kernel_destroy, wf_parallel_for_kernel, &
      wf_image_compile, wf_image_free, wf_bundle_load, wf_gather, wf_fill, wf_sequence, wf_inclusive_scan, &
      wf_exclusive_scan, wf_reduce, wf_adjacent_difference, wf_adjacent_difference_right, wf_device_count, &
      wf_device_describe, wf_queue_create, wf_queue_wrap, wf_queue_stream, wf_queue_wait, wf_queue_after, &
      wf_queue_destroy, wf_queue_set_allocator, wf_queue_trim, wf_malloc, wf_malloc_host, wf_free, wf_copy, &
      wf_copy_async, wf_engine_name, wf_engines_create, wf_engines_create_wide, wf_engines_create_with, &
      wf_engines_skip, wf_engines_destroy, wf_engines_access, wf_distribution_name, wf_generate, &
      wf_engines_export_size, wf_engines_export, wf_engines_import, wf_scatter_reduce, wf_parallel_scatter, &
      wf_histogram, wf_lower_bound, wf_upper_bound, wf_arg_reduce, wf_segmented_inclusive_scan, &
      wf_segmented_exclusive_scan, wf_segmented_reduce, wf_reduce_by_key, wf_inclusive_scan_by_key, &
      wf_exclusive_scan_by_key, wf_runs, wf_select, wf_select_if, wf_partition, wf_unique, wf_sort, &
      wf_sort_pairs, wf_segmented_sort, wf_sort_by, wf_top_k, wf_merge, wf_timer_create, wf_timer_start, &
      wf_timer_stop, wf_timer_destroy, wf_primitive_describe, wf_primitive_config, wf_table_create, &
      wf_table_read, wf_table_add, wf_table_write, wf_table_describe, wf_table_entry, wf_table_add_call, &
      wf_table_call_at, wf_table_destroy, wf_table_folder, wf_built_in_table, wf_queue_table, &
      wf_queue_table_problem, wf_config_origin, wf_queue_last_call, wf_build_describe, wf_cache_describe, &
      wf_type_name, wf_type_size, wf_op_name, wf_exclusive_sum, wf_exclusive_min, wf_exclusive_max, &
      wf_inclusive_sum, wf_inclusive_min, wf_inclusive_max
  public :: wf_string

  integer(c_int), parameter, public :: WF_PRIMITIVE_SCAN=1, WF_PRIMITIVE_REDUCE=2, &
      WF_PRIMITIVE_ADJACENT_DIFFERENCE=3, WF_PRIMITIVE_PARALLEL_FOR=4, WF_PRIMITIVE_RANDOM=5, &
      WF_PRIMITIVE_SELECT=6, WF_PRIMITIVE_SEGMENTED_SCAN=7, WF_PRIMITIVE_SEGMENTED_REDUCE=8, &
      WF_PRIMITIVE_REDUCE_BY_KEY=9, WF_PRIMITIVE_RUNS=10, WF_PRIMITIVE_SCAN_BY_KEY=11, &
      WF_PRIMITIVE_BOUND=12, WF_PRIMITIVE_ARG_REDUCE=13, WF_PRIMITIVE_GATHER=14, WF_PRIMITIVE_FILL=15, &
      WF_PRIMITIVE_COLUMN_SCAN=16, WF_PRIMITIVE_COLUMN_REDUCE=17, WF_PRIMITIVE_EXACT_SUM=18, &
      WF_PRIMITIVE_SCATTER=19, WF_PRIMITIVE_PARALLEL_SCATTER=20, WF_PRIMITIVE_HISTOGRAM=21, &
      WF_PRIMITIVE_SORT=22, WF_PRIMITIVE_SORT_PAIRS=23, WF_PRIMITIVE_SEGMENTED_SORT=24, &
      WF_PRIMITIVE_TOP_K=25, WF_PRIMITIVE_MERGE=26, WF_PRIMITIVE_SORT_BY=27
  integer(c_int), parameter, public :: WF_METHOD_DEFAULT=0, WF_DIRECT=1, WF_STRIPED=2, WF_VECTORIZE=3, &
      WF_TRANSPOSE=4, WF_WARP_TRANSPOSE=5
  integer(c_int), parameter, public :: WF_SWITCH_DEFAULT=0, WF_OFF=1, WF_ON=2
  integer(c_int), parameter, public :: WF_OK=0, WF_ERROR_ARGUMENT=1, WF_ERROR_CONFIG=2, WF_ERROR_MEMORY=3, &
      WF_ERROR_NO_DEVICE=4, WF_ERROR_COMPILE=5, WF_ERROR_UNSUPPORTED=6, WF_ERROR_IO=7, WF_ERROR_DEVICE=8
  integer(c_int), parameter, public :: WF_PHILOX4X32_10=1, WF_MRG32K3A=2, WF_MCG31M1=3, WF_MCG59=4, &
      WF_HIPRAND_XORWOW=32, WF_HIPRAND_PHILOX4X32_10=33, WF_HIPRAND_MRG32K3A=34
  integer(c_int), parameter, public :: WF_BITS=1, WF_UNIFORM=2, WF_BERNOULLI=3, WF_GAUSSIAN=4, &
      WF_LOGNORMAL=5, WF_EXPONENTIAL=6, WF_POISSON=7, WF_UNIFORM_53=8, WF_INTEGERS=9
  integer(c_int), parameter, public :: WF_ASCENDING=0, WF_DESCENDING=1
  integer(c_int), parameter, public :: WF_KNOB_ANY_SHAPE=1, WF_KNOB_LOAD_METHOD=2, WF_KNOB_STORE_METHOD=4, &
      WF_KNOB_PIPELINE_DEPTH=8, WF_KNOB_PREFETCH=16, WF_KNOB_USE_VENDOR=32, WF_KNOB_BINS=64
  integer(c_int), parameter, public :: WF_KERNEL_NONE=0, WF_KERNEL_BUILT_IN=1, WF_KERNEL_CACHED=2, &
      WF_KERNEL_COMPILED=3, WF_KERNEL_VENDOR=4, WF_KERNEL_PRECOMPILED=5, WF_KERNEL_BUNDLED=6
  integer(c_int), parameter, public :: WF_I8=1, WF_U8=2, WF_I16=3, WF_U16=4, WF_I32=5, WF_U32=6, WF_I64=7, &
      WF_U64=8, WF_F32=9, WF_F64=10, WF_F16=11, WF_BF16=12
  integer(c_int), parameter, public :: WF_SUM=256, WF_MIN=257, WF_MAX=258, WF_PRODUCT=259, WF_AND=260, &
      WF_OR=261, WF_XOR=262, WF_SUBTRACT=263, WF_EXACT_SUM=264
  integer(c_int64_t), parameter, public :: WF_NO_INDEX = -1 ! the bits of UINT64_MAX

  type, bind(c), public :: wf_config
    integer(c_size_t) :: struct_size = 64
    integer(c_int32_t) :: block_size = 0
    integer(c_int32_t) :: items_per_thread = 0
    integer(c_int) :: load_method = 0
    integer(c_int) :: store_method = 0
    integer(c_int64_t) :: size_limit = 0
    integer(c_int64_t) :: use_vendor = 0
    integer(c_int32_t) :: pipeline_depth = 0
    integer(c_int) :: prefetch = 0
    integer(c_int32_t) :: cache_bytes = 0
    integer(c_int32_t) :: slab_bins = 0
    integer(c_int64_t) :: split_bins = 0
  end type

  type, bind(c), public :: wf_arg
    type(c_ptr) :: value = c_null_ptr
    integer(c_size_t) :: bytes = 0
  end type

  type, bind(c), public :: wf_function
    type(c_ptr) :: lambda = c_null_ptr
    type(c_ptr) :: args = c_null_ptr
    integer(c_size_t) :: arg_count = 0
  end type

  type, bind(c), public :: wf_range
    integer(c_size_t) :: struct_size = 88
    integer(c_int32_t) :: dimensions = 0
    integer(c_int32_t) :: shared_bytes = 0
    integer(c_size_t) :: global(3) = 0
    integer(c_size_t) :: offset(3) = 0
    integer(c_size_t) :: local(3) = 0
  end type

  type, bind(c), public :: wf_column
    type(c_ptr) :: in = c_null_ptr
    type(c_ptr) :: out = c_null_ptr
    integer(c_size_t) :: item_bytes = 0
  end type

  type, bind(c), public :: wf_options
    integer(c_size_t) :: struct_size = 112
    type(c_ptr) :: config = c_null_ptr
    type(c_ptr) :: init = c_null_ptr
    type(c_ptr) :: total = c_null_ptr
    type(c_ptr) :: map = c_null_ptr
    integer(c_int32_t) :: out_type = 0
    integer(c_int32_t) :: prepare_only = 0
    integer(c_size_t) :: capacity = 0
    integer(c_int32_t) :: init_type = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: store = c_null_ptr
    type(c_ptr) :: device_n = c_null_ptr
    integer(c_size_t) :: width = 0
    integer(c_int32_t) :: accumulate = 0
    integer(c_int32_t) :: allow_fma = 0
    type(c_ptr) :: name = c_null_ptr
    integer(c_int32_t) :: index_base = 0
    integer(c_int32_t) :: padding = 0
  end type

  type, bind(c), public :: wf_device_info
    integer(c_size_t) :: struct_size = 336
    character(kind=c_char) :: platform(16) = c_null_char
    character(kind=c_char) :: arch(32) = c_null_char
    character(kind=c_char) :: name(256) = c_null_char
    integer(c_int32_t) :: wave_size = 0
    integer(c_int32_t) :: max_block_size = 0
    integer(c_int32_t) :: compute_units = 0
    integer(c_int32_t) :: shared_memory_bytes = 0
    integer(c_int64_t) :: memory_bytes = 0
  end type

  type, bind(c), public :: wf_allocator
    integer(c_size_t) :: struct_size = 32
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
  end type

  type, bind(c), public :: wf_engine_accessor
    type(c_ptr) :: states = c_null_ptr
    integer(c_int64_t) :: count = 0
    integer(c_int64_t) :: kind = 0
  end type

  type, bind(c), public :: wf_distribution
    integer(c_size_t) :: struct_size = 48
    integer(c_int) :: kind = 0
    real(c_double) :: a = 0
    real(c_double) :: b = 0
    integer(c_int64_t) :: low = 0
    integer(c_int64_t) :: high = 0
  end type

  type, bind(c), public :: wf_bins
    integer(c_size_t) :: struct_size = 40
    integer(c_size_t) :: count = 0
    real(c_double) :: low = 0
    real(c_double) :: high = 0
    type(c_ptr) :: edges = c_null_ptr
  end type

  type, bind(c), public :: wf_segments
    integer(c_size_t) :: struct_size = 32
    integer(c_size_t) :: count = 0
    type(c_ptr) :: offsets = c_null_ptr
    integer(c_int32_t) :: offset_type = 0
    integer(c_int32_t) :: base = 0
  end type

  type, bind(c), public :: wf_primitive_info
    integer(c_size_t) :: struct_size = 16
    integer(c_int32_t) :: knobs = 0
    integer(c_int32_t) :: only_type = 0
  end type

  type, bind(c), public :: wf_table_info
    integer(c_size_t) :: struct_size = 56
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: arch = c_null_ptr
    type(c_ptr) :: basis = c_null_ptr
    integer(c_size_t) :: entry_count = 0
    integer(c_int64_t) :: measured = 0
    integer(c_size_t) :: call_count = 0
  end type

  type, bind(c), public :: wf_table_key
    integer(c_size_t) :: struct_size = 24
    integer(c_int) :: primitive = 0
    integer(c_int32_t) :: type = 0
    integer(c_int64_t) :: up_to = 0
  end type

  type, bind(c), public :: wf_table_call
    integer(c_size_t) :: struct_size = 40
    integer(c_int64_t) :: code = 0
    integer(c_int64_t) :: up_to = 0
    integer(c_int) :: primitive = 0
    integer(c_int32_t) :: type = 0
    type(c_ptr) :: name = c_null_ptr
  end type

  type, bind(c), public :: wf_call_report
    integer(c_size_t) :: struct_size = 56
    type(c_ptr) :: table = c_null_ptr
    integer(c_int) :: kernel_origin = 0
    integer(c_int32_t) :: registers = 0
    integer(c_int32_t) :: spill_bytes = 0
    integer(c_int32_t) :: shared_bytes = 0
    integer(c_int64_t) :: launches = 0
    integer(c_int64_t) :: scratch_bytes = 0
    integer(c_int32_t) :: allocations = 0
    integer(c_int32_t) :: clears = 0
  end type

  type, bind(c), public :: wf_build_info
    integer(c_size_t) :: struct_size = 32
    type(c_ptr) :: compiler = c_null_ptr
    type(c_ptr) :: vendor = c_null_ptr
    type(c_ptr) :: kernel_source = c_null_ptr
  end type

  ! C's text, from a struct's field, as a Fortran string. NULL gives "".
  interface wf_string
    module procedure string_at, string_in
  end interface

  ! An array as C takes it. The type is one that C refuses until a known one is found.
  type :: device_array
    integer(c_int32_t) :: type = -1
    type(c_ptr) :: address = c_null_ptr
  end type

  interface
    function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
    function c_wf_primitive_name(primitive) result(returned) bind(c, name="wf_primitive_name")
      import
      integer(c_int), value :: primitive
      type(c_ptr) :: returned
    end function
    function c_wf_config_parse(text, config) result(returned) bind(c, name="wf_config_parse")
      import
      character(kind=c_char), intent(in) :: text(*)
      type(wf_config), intent(inout) :: config
      integer(c_int) :: returned
    end function
    function c_wf_config_format(config, text, capacity) result(returned) bind(c, name="wf_config_format")
      import
      type(wf_config), intent(in) :: config
      character(kind=c_char), intent(inout) :: text(*)
      integer(c_size_t), value :: capacity
      integer(c_int) :: returned
    end function
    function wf_config_lookup(queue, primitive, type, n, config) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: primitive
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: n
      type(wf_config), intent(inout) :: config
      integer(c_int) :: returned
    end function
    function c_wf_table_load(queue, path) result(returned) bind(c, name="wf_table_load")
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int) :: returned
    end function
    function c_wf_status_name(status) result(returned) bind(c, name="wf_status_name")
      import
      integer(c_int), value :: status
      type(c_ptr) :: returned
    end function
    function c_wf_last_error() result(returned) bind(c, name="wf_last_error")
      import
      type(c_ptr) :: returned
    end function
    function c_wf_version() result(returned) bind(c, name="wf_version")
      import
      type(c_ptr) :: returned
    end function
    function c_wf_header_add(name, text) result(returned) bind(c, name="wf_header_add")
      import
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: text(*)
      integer(c_int) :: returned
    end function
    function c_wf_type_create(name, source, bytes, type) result(returned) bind(c, name="wf_type_create")
      import
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: source(*)
      integer(c_size_t), value :: bytes
      integer(c_int32_t), intent(inout) :: type
      integer(c_int) :: returned
    end function
    function c_wf_op_create(type, lambda, identity, op) result(returned) bind(c, name="wf_op_create")
      import
      integer(c_int32_t), value :: type
      character(kind=c_char), intent(in) :: lambda(*)
      type(c_ptr), value :: identity
      integer(c_int32_t), intent(inout) :: op
      integer(c_int) :: returned
    end function
    function wf_parallel_for(queue, range, functor, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_range), intent(in) :: range
      type(wf_function), intent(in) :: functor
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function c_wf_kernel_compile(queue, name, source, flags, kernel) result(returned) bind(c, &
        name="wf_kernel_compile")
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in) :: name(*)
      character(kind=c_char), intent(in) :: source(*)
      character(kind=c_char), intent(in), optional :: flags(*)
      type(c_ptr), intent(inout) :: kernel
      integer(c_int) :: returned
    end function
    function c_wf_kernel_load(queue, name, image, bytes, kernel) result(returned) bind(c, &
        name="wf_kernel_load")
      import
      type(c_ptr), value :: queue
      character(kind=c_char), intent(in) :: name(*)
      type(c_ptr), value :: image
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(inout) :: kernel
      integer(c_int) :: returned
    end function
    subroutine wf_kernel_destroy(kernel) bind(c)
      import
      type(c_ptr), value :: kernel
    end subroutine
    function wf_parallel_for_kernel(queue, range, kernel, args, arg_count, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_range), intent(in) :: range
      type(c_ptr), value :: kernel
      type(wf_arg), intent(in) :: args(*)
      integer(c_size_t), value :: arg_count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function c_wf_image_compile(arch, file_name, source, flags, image, bytes) result(returned) bind(c, &
        name="wf_image_compile")
      import
      character(kind=c_char), intent(in), optional :: arch(*)
      character(kind=c_char), intent(in) :: file_name(*)
      character(kind=c_char), intent(in) :: source(*)
      character(kind=c_char), intent(in), optional :: flags(*)
      type(c_ptr), intent(inout) :: image
      integer(c_size_t), intent(inout) :: bytes
      integer(c_int) :: returned
    end function
    subroutine wf_image_free(image) bind(c)
      import
      type(c_ptr), value :: image
    end subroutine
    function wf_bundle_load(bundle, bytes) result(returned) bind(c)
      import
      type(c_ptr), value :: bundle
      integer(c_size_t), value :: bytes
      integer(c_int) :: returned
    end function
    function wf_gather(queue, index_type, indices, m, columns, column_count, n, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: index_type
      type(c_ptr), value :: indices
      integer(c_size_t), value :: m
      type(wf_column), intent(in) :: columns(*)
      integer(c_size_t), value :: column_count
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_fill(queue, type, host_value, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(c_ptr), value :: host_value
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_sequence(queue, type, first, step, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int64_t), value :: first
      integer(c_int64_t), value :: step
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_inclusive_scan(queue, type, op, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_exclusive_scan(queue, type, op, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_reduce(queue, type, op, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_adjacent_difference(queue, type, op, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_adjacent_difference_right(queue, type, op, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_device_count(count) result(returned) bind(c)
      import
      integer(c_int), intent(inout) :: count
      integer(c_int) :: returned
    end function
    function wf_device_describe(device, info) result(returned) bind(c)
      import
      integer(c_int), value :: device
      type(wf_device_info), intent(inout) :: info
      integer(c_int) :: returned
    end function
    function wf_queue_create(device, queue) result(returned) bind(c)
      import
      integer(c_int), value :: device
      type(c_ptr), intent(inout) :: queue
      integer(c_int) :: returned
    end function
    function wf_queue_wrap(device, stream, queue) result(returned) bind(c)
      import
      integer(c_int), value :: device
      type(c_ptr), value :: stream
      type(c_ptr), intent(inout) :: queue
      integer(c_int) :: returned
    end function
    function wf_queue_stream(queue) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr) :: returned
    end function
    function wf_queue_wait(queue) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int) :: returned
    end function
    function wf_queue_after(queue, other) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: other
      integer(c_int) :: returned
    end function
    subroutine wf_queue_destroy(queue) bind(c)
      import
      type(c_ptr), value :: queue
    end subroutine
    function wf_queue_set_allocator(queue, allocator) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_allocator), intent(in) :: allocator
      integer(c_int) :: returned
    end function
    function wf_queue_trim(queue) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int) :: returned
    end function
    function wf_malloc(queue, bytes, memory) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(inout) :: memory
      integer(c_int) :: returned
    end function
    function wf_malloc_host(queue, bytes, memory) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(inout) :: memory
      integer(c_int) :: returned
    end function
    function wf_free(queue, memory) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: memory
      integer(c_int) :: returned
    end function
    function wf_copy(queue, to, from, bytes) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: to
      type(c_ptr), value :: from
      integer(c_size_t), value :: bytes
      integer(c_int) :: returned
    end function
    function wf_copy_async(queue, to, from, bytes) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: to
      type(c_ptr), value :: from
      integer(c_size_t), value :: bytes
      integer(c_int) :: returned
    end function
    function c_wf_engine_name(kind) result(returned) bind(c, name="wf_engine_name")
      import
      integer(c_int), value :: kind
      type(c_ptr) :: returned
    end function
    function wf_engines_create(queue, kind, count, seed, offset, engines) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: kind
      integer(c_size_t), value :: count
      integer(c_int64_t), value :: seed
      integer(c_int64_t), value :: offset
      type(c_ptr), intent(inout) :: engines
      integer(c_int) :: returned
    end function
    function wf_engines_create_wide(queue, kind, first, count, seed, seed_words, offset, offset_words, &
        engines) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: kind
      integer(c_int64_t), value :: first
      integer(c_size_t), value :: count
      integer(c_int64_t), intent(in) :: seed(*)
      integer(c_size_t), value :: seed_words
      integer(c_int64_t), intent(in) :: offset(*)
      integer(c_size_t), value :: offset_words
      type(c_ptr), intent(inout) :: engines
      integer(c_int) :: returned
    end function
    function wf_engines_create_with(queue, kind, count, make, engines) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: kind
      integer(c_size_t), value :: count
      type(wf_function), intent(in) :: make
      type(c_ptr), intent(inout) :: engines
      integer(c_int) :: returned
    end function
    function wf_engines_skip(queue, engines, outputs, words) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: engines
      integer(c_int64_t), intent(in) :: outputs(*)
      integer(c_size_t), value :: words
      integer(c_int) :: returned
    end function
    subroutine wf_engines_destroy(engines) bind(c)
      import
      type(c_ptr), value :: engines
    end subroutine
    function wf_engines_access(engines) result(returned) bind(c)
      import
      type(c_ptr), value :: engines
      type(wf_engine_accessor) :: returned
    end function
    function c_wf_distribution_name(kind) result(returned) bind(c, name="wf_distribution_name")
      import
      integer(c_int), value :: kind
      type(c_ptr) :: returned
    end function
    function wf_generate(queue, engines, distribution, type, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: engines
      type(wf_distribution), intent(in) :: distribution
      integer(c_int32_t), value :: type
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_engines_export_size(engines) result(returned) bind(c)
      import
      type(c_ptr), value :: engines
      integer(c_size_t) :: returned
    end function
    function wf_engines_export(queue, engines, buffer, bytes) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: engines
      type(c_ptr), value :: buffer
      integer(c_size_t), value :: bytes
      integer(c_int) :: returned
    end function
    function wf_engines_import(queue, engines, buffer, bytes) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: engines
      type(c_ptr), value :: buffer
      integer(c_size_t), value :: bytes
      integer(c_int) :: returned
    end function
    function wf_scatter_reduce(queue, type, op, index_type, indices, in, n, out, bins, options) &
        result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      integer(c_int32_t), value :: index_type
      type(c_ptr), value :: indices
      type(c_ptr), value :: in
      integer(c_size_t), value :: n
      type(c_ptr), value :: out
      integer(c_size_t), value :: bins
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_parallel_scatter(queue, range, body, type, op, out, bins, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_range), intent(in) :: range
      type(wf_function), intent(in) :: body
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: out
      integer(c_size_t), value :: bins
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_histogram(queue, type, weight_type, in, weights, n, bins, out, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: weight_type
      type(c_ptr), value :: in
      type(c_ptr), value :: weights
      integer(c_size_t), value :: n
      type(wf_bins), intent(in) :: bins
      type(c_ptr), value :: out
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_lower_bound(queue, type, index_type, sorted, n, needles, out, m, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: index_type
      type(c_ptr), value :: sorted
      integer(c_size_t), value :: n
      type(c_ptr), value :: needles
      type(c_ptr), value :: out
      integer(c_size_t), value :: m
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_upper_bound(queue, type, index_type, sorted, n, needles, out, m, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: index_type
      type(c_ptr), value :: sorted
      integer(c_size_t), value :: n
      type(c_ptr), value :: needles
      type(c_ptr), value :: out
      integer(c_size_t), value :: m
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_arg_reduce(queue, type, op, in, out, indices, n, segments, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      type(c_ptr), value :: indices
      integer(c_size_t), value :: n
      type(wf_segments), intent(in), optional :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_segmented_inclusive_scan(queue, type, op, in, out, n, segments, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_segments), intent(in) :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_segmented_exclusive_scan(queue, type, op, in, out, n, segments, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_segments), intent(in) :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_segmented_reduce(queue, type, op, in, out, n, segments, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_segments), intent(in) :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_reduce_by_key(queue, key_type, type, op, keys, in, keys_out, out, n, count, options) &
        result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: keys
      type(c_ptr), value :: in
      type(c_ptr), value :: keys_out
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_inclusive_scan_by_key(queue, key_type, type, op, keys, in, out, n, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: keys
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_exclusive_scan_by_key(queue, key_type, type, op, keys, in, out, n, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: type
      integer(c_int32_t), value :: op
      type(c_ptr), value :: keys
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_runs(queue, key_type, index_type, keys, keys_out, offsets, lengths, n, count, options) &
        result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: index_type
      type(c_ptr), value :: keys
      type(c_ptr), value :: keys_out
      type(c_ptr), value :: offsets
      type(c_ptr), value :: lengths
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_select(queue, type, in, flags, out, n, count, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(c_ptr), value :: in
      type(c_ptr), value :: flags
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_select_if(queue, type, in, keep, out, n, count, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(c_ptr), value :: in
      type(wf_function), intent(in) :: keep
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_partition(queue, type, in, flags, out, rest, n, count, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(c_ptr), value :: in
      type(c_ptr), value :: flags
      type(c_ptr), value :: out
      type(c_ptr), value :: rest
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_unique(queue, type, in, out, n, count, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(c_ptr), value :: count
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_sort(queue, type, order, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int), value :: order
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_sort_pairs(queue, key_type, value_type, order, keys_in, keys_out, values_in, values_out, n, &
        options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: value_type
      integer(c_int), value :: order
      type(c_ptr), value :: keys_in
      type(c_ptr), value :: keys_out
      type(c_ptr), value :: values_in
      type(c_ptr), value :: values_out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_segmented_sort(queue, key_type, value_type, order, keys_in, keys_out, values_in, values_out, &
        n, segments, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: value_type
      integer(c_int), value :: order
      type(c_ptr), value :: keys_in
      type(c_ptr), value :: keys_out
      type(c_ptr), value :: values_in
      type(c_ptr), value :: values_out
      integer(c_size_t), value :: n
      type(wf_segments), intent(in) :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_sort_by(queue, type, less, in, out, n, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      type(wf_function), intent(in) :: less
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      integer(c_size_t), value :: n
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_top_k(queue, type, order, in, out, indices, n, k, segments, options) result(returned) &
        bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: type
      integer(c_int), value :: order
      type(c_ptr), value :: in
      type(c_ptr), value :: out
      type(c_ptr), value :: indices
      integer(c_size_t), value :: n
      integer(c_size_t), value :: k
      type(wf_segments), intent(in), optional :: segments
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_merge(queue, key_type, value_type, order, a_keys, a_values, a_n, b_keys, b_values, b_n, &
        keys_out, values_out, options) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: key_type
      integer(c_int32_t), value :: value_type
      integer(c_int), value :: order
      type(c_ptr), value :: a_keys
      type(c_ptr), value :: a_values
      integer(c_size_t), value :: a_n
      type(c_ptr), value :: b_keys
      type(c_ptr), value :: b_values
      integer(c_size_t), value :: b_n
      type(c_ptr), value :: keys_out
      type(c_ptr), value :: values_out
      type(wf_options), intent(in), optional :: options
      integer(c_int) :: returned
    end function
    function wf_timer_create(queue, timer) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(c_ptr), intent(inout) :: timer
      integer(c_int) :: returned
    end function
    function wf_timer_start(timer) result(returned) bind(c)
      import
      type(c_ptr), value :: timer
      integer(c_int) :: returned
    end function
    function wf_timer_stop(timer, seconds) result(returned) bind(c)
      import
      type(c_ptr), value :: timer
      real(c_double), intent(inout) :: seconds
      integer(c_int) :: returned
    end function
    subroutine wf_timer_destroy(timer) bind(c)
      import
      type(c_ptr), value :: timer
    end subroutine
    function wf_primitive_describe(primitive, info) result(returned) bind(c)
      import
      integer(c_int), value :: primitive
      type(wf_primitive_info), intent(inout) :: info
      integer(c_int) :: returned
    end function
    function c_wf_primitive_config(primitive, arch, type, config) result(returned) bind(c, &
        name="wf_primitive_config")
      import
      integer(c_int), value :: primitive
      character(kind=c_char), intent(in) :: arch(*)
      integer(c_int32_t), value :: type
      type(wf_config), intent(inout) :: config
      integer(c_int) :: returned
    end function
    function c_wf_table_create(arch, measured, basis, table) result(returned) bind(c, &
        name="wf_table_create")
      import
      character(kind=c_char), intent(in) :: arch(*)
      integer(c_int), value :: measured
      character(kind=c_char), intent(in) :: basis(*)
      type(c_ptr), intent(inout) :: table
      integer(c_int) :: returned
    end function
    function c_wf_table_read(path, table) result(returned) bind(c, name="wf_table_read")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(inout) :: table
      integer(c_int) :: returned
    end function
    function wf_table_add(table, key, config) result(returned) bind(c)
      import
      type(c_ptr), value :: table
      type(wf_table_key), intent(in) :: key
      type(wf_config), intent(in) :: config
      integer(c_int) :: returned
    end function
    function c_wf_table_write(table, path) result(returned) bind(c, name="wf_table_write")
      import
      type(c_ptr), value :: table
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int) :: returned
    end function
    function wf_table_describe(table, info) result(returned) bind(c)
      import
      type(c_ptr), value :: table
      type(wf_table_info), intent(inout) :: info
      integer(c_int) :: returned
    end function
    function wf_table_entry(table, index, key, config) result(returned) bind(c)
      import
      type(c_ptr), value :: table
      integer(c_size_t), value :: index
      type(wf_table_key), intent(inout) :: key
      type(wf_config), intent(inout) :: config
      integer(c_int) :: returned
    end function
    function wf_table_add_call(table, call, config) result(returned) bind(c)
      import
      type(c_ptr), value :: table
      type(wf_table_call), intent(in) :: call
      type(wf_config), intent(in) :: config
      integer(c_int) :: returned
    end function
    function wf_table_call_at(table, index, call, config) result(returned) bind(c)
      import
      type(c_ptr), value :: table
      integer(c_size_t), value :: index
      type(wf_table_call), intent(inout) :: call
      type(wf_config), intent(inout) :: config
      integer(c_int) :: returned
    end function
    subroutine wf_table_destroy(table) bind(c)
      import
      type(c_ptr), value :: table
    end subroutine
    function c_wf_table_folder(path, capacity) result(returned) bind(c, name="wf_table_folder")
      import
      character(kind=c_char), intent(inout) :: path(*)
      integer(c_size_t), value :: capacity
      integer(c_int) :: returned
    end function
    function c_wf_built_in_table(arch, index) result(returned) bind(c, name="wf_built_in_table")
      import
      character(kind=c_char), intent(in) :: arch(*)
      integer(c_size_t), value :: index
      type(c_ptr) :: returned
    end function
    function wf_queue_table(queue, index) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: index
      type(c_ptr) :: returned
    end function
    function c_wf_queue_table_problem(queue, index) result(returned) bind(c, name="wf_queue_table_problem")
      import
      type(c_ptr), value :: queue
      integer(c_size_t), value :: index
      type(c_ptr) :: returned
    end function
    function wf_config_origin(queue, primitive, type, n, table) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      integer(c_int), value :: primitive
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: n
      type(c_ptr), intent(inout) :: table
      integer(c_int) :: returned
    end function
    function wf_queue_last_call(queue, report, config) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_call_report), intent(inout) :: report
      type(wf_config), intent(inout), optional :: config
      integer(c_int) :: returned
    end function
    function wf_build_describe(queue, info) result(returned) bind(c)
      import
      type(c_ptr), value :: queue
      type(wf_build_info), intent(inout) :: info
      integer(c_int) :: returned
    end function
    function c_wf_cache_describe(text, capacity) result(returned) bind(c, name="wf_cache_describe")
      import
      character(kind=c_char), intent(inout) :: text(*)
      integer(c_size_t), value :: capacity
      integer(c_int) :: returned
    end function
    function c_wf_type_name(type) result(returned) bind(c, name="wf_type_name")
      import
      integer(c_int32_t), value :: type
      type(c_ptr) :: returned
    end function
    function wf_type_size(type) result(returned) bind(c)
      import
      integer(c_int32_t), value :: type
      integer(c_size_t) :: returned
    end function
    function c_wf_op_name(op) result(returned) bind(c, name="wf_op_name")
      import
      integer(c_int32_t), value :: op
      type(c_ptr) :: returned
    end function
  end interface

contains

  function terminated(text)
    character(*), intent(in) :: text
    character(kind=c_char, len=len_trim(text) + 1) :: terminated
    terminated = trim(text) // c_null_char
  end function

  function string_in(characters) result(text)
    character(kind=c_char), intent(in) :: characters(:)
    character(:), allocatable :: text
    text = transfer(characters, repeat(" ", size(characters)))
    text = text(:index(text // c_null_char, c_null_char) - 1)
  end function

  function string_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: characters(:)
    text = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, characters, [strlen(address)])
    text = string_in(characters)
  end function

  function wf_last_error() result(message)
    character(:), allocatable :: message
    message = wf_string(c_wf_last_error())
    if (index(message, "`in` is NULL") > 0 .or. index(message, "`out` is NULL") > 0) &
        message = message // " (a typed scan passes NULL for a strided array, and for an `out` shorter than `in`)"
  end function

  ! The first n items. They may be on a GPU, so they are never read, and a strided array cannot be packed.
  type(device_array) function array_of(items, n) result(array)
    class(*), intent(in), target :: items(:)
    integer(c_size_t), intent(in) :: n
    type(c_ptr) :: ends(2)
    integer(c_intptr_t) :: span
    logical :: has_items
    has_items = n > 0 .and. size(items, kind=c_size_t) >= n
    ends = c_null_ptr
    select type (items)
    type is (integer(c_int8_t))
      array%type = WF_I8
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    type is (integer(c_int16_t))
      array%type = WF_I16
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    type is (integer(c_int32_t))
      array%type = WF_I32
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    type is (integer(c_int64_t))
      array%type = WF_I64
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    type is (real(c_float))
      array%type = WF_F32
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    type is (real(c_double))
      array%type = WF_F64
      if (has_items) ends = [c_loc(items(1)), c_loc(items(n))]
    end select
    span = transfer(ends(2), span) - transfer(ends(1), span)
    if (span == (n - 1) * wf_type_size(array%type)) array%address = ends(1)
  end function

  ! gfortran 12 passes a(:)%x as if it were all of `a`, and takes p => a%x for contiguous. Only their C descriptors
  ! give them away, and only at assumed rank.
  logical function is_component(items, item_bits)
    type(*), intent(in), target :: items(..)
    integer, intent(in) :: item_bits
    integer(c_size_t) :: head(2)
    interface
      ! `from` arrives as a C descriptor, which the standard starts with the address and an element's length.
      subroutine memcpy(to, from, bytes) bind(c)
        import
        integer(c_size_t), intent(out) :: to(2)
        type(*), intent(in) :: from(..)
        integer(c_size_t), value :: bytes
      end subroutine
      integer(c_int) function is_contiguous_in_c(array) bind(c, name="CFI_is_contiguous")
        import
        type(*), intent(in) :: array(..)
      end function
    end interface
    call memcpy(head, items, c_sizeof(head))
    is_component = 8 * head(2) /= item_bits
    if (.not. is_component .and. is_contiguous(items)) is_component = is_contiguous_in_c(items) == 0
  end function

  integer(c_int) function typed_scan(scan, op, queue, in, out) result(status)
    procedure(wf_inclusive_scan) :: scan
    integer(c_int), intent(in) :: op
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    type(device_array) :: from, to
    integer(c_size_t) :: n
    n = size(in, kind=c_size_t)
    select rank (in)
    rank (1)
      from = array_of(in, n)
    end select
    select rank (out)
    rank (1)
      to = array_of(out, n)
    end select
    if (is_component(in, storage_size(in))) from%address = c_null_ptr
    if (is_component(out, storage_size(out))) to%address = c_null_ptr
    status = scan(queue, from%type, op, from%address, to%address, n, wf_options(out_type=to%type))
  end function

  function wf_primitive_name(primitive) result(returned)
    integer(c_int), value :: primitive
    character(:), allocatable :: returned
    returned = wf_string(c_wf_primitive_name(primitive))
  end function

  function wf_config_parse(text, config) result(returned)
    character(*), intent(in) :: text
    type(wf_config), intent(inout) :: config
    integer(c_int) :: returned
    returned = c_wf_config_parse(terminated(text), config)
  end function

  function wf_config_format(config, text) result(returned)
    type(wf_config), intent(in) :: config
    character(:), allocatable, intent(out) :: text
    character(kind=c_char) :: buffer(4096)
    integer(c_int) :: returned
    buffer(1) = c_null_char
    returned = c_wf_config_format(config, buffer, size(buffer, kind=c_size_t))
    text = wf_string(buffer)
  end function

  function wf_table_load(queue, path) result(returned)
    type(c_ptr), value :: queue
    character(*), intent(in) :: path
    integer(c_int) :: returned
    returned = c_wf_table_load(queue, terminated(path))
  end function

  function wf_status_name(status) result(returned)
    integer(c_int), value :: status
    character(:), allocatable :: returned
    returned = wf_string(c_wf_status_name(status))
  end function

  function wf_version() result(returned)
    character(:), allocatable :: returned
    returned = wf_string(c_wf_version())
  end function

  function wf_header_add(name, text) result(returned)
    character(*), intent(in) :: name
    character(*), intent(in) :: text
    integer(c_int) :: returned
    returned = c_wf_header_add(terminated(name), terminated(text))
  end function

  function wf_type_create(name, source, bytes, type) result(returned)
    character(*), intent(in) :: name
    character(*), intent(in) :: source
    integer(c_size_t), value :: bytes
    integer(c_int32_t), intent(inout) :: type
    integer(c_int) :: returned
    returned = c_wf_type_create(terminated(name), terminated(source), bytes, type)
  end function

  function wf_op_create(type, lambda, identity, op) result(returned)
    integer(c_int32_t), value :: type
    character(*), intent(in) :: lambda
    type(c_ptr), value :: identity
    integer(c_int32_t), intent(inout) :: op
    integer(c_int) :: returned
    returned = c_wf_op_create(type, terminated(lambda), identity, op)
  end function

  function wf_kernel_compile(queue, name, source, flags, kernel) result(returned)
    type(c_ptr), value :: queue
    character(*), intent(in) :: name
    character(*), intent(in) :: source
    character(*), intent(in), optional :: flags
    character(:), allocatable :: c_flags
    type(c_ptr), intent(inout) :: kernel
    integer(c_int) :: returned
    if (present(flags)) c_flags = terminated(flags)
    returned = c_wf_kernel_compile(queue, terminated(name), terminated(source), c_flags, kernel)
  end function

  function wf_kernel_load(queue, name, image, bytes, kernel) result(returned)
    type(c_ptr), value :: queue
    character(*), intent(in) :: name
    type(c_ptr), value :: image
    integer(c_size_t), value :: bytes
    type(c_ptr), intent(inout) :: kernel
    integer(c_int) :: returned
    returned = c_wf_kernel_load(queue, terminated(name), image, bytes, kernel)
  end function

  function wf_image_compile(arch, file_name, source, flags, image, bytes) result(returned)
    character(*), intent(in), optional :: arch
    character(:), allocatable :: c_arch
    character(*), intent(in) :: file_name
    character(*), intent(in) :: source
    character(*), intent(in), optional :: flags
    character(:), allocatable :: c_flags
    type(c_ptr), intent(inout) :: image
    integer(c_size_t), intent(inout) :: bytes
    integer(c_int) :: returned
    if (present(arch)) c_arch = terminated(arch)
    if (present(flags)) c_flags = terminated(flags)
    returned = c_wf_image_compile(c_arch, terminated(file_name), terminated(source), c_flags, image, bytes)
  end function

  function wf_engine_name(kind) result(returned)
    integer(c_int), value :: kind
    character(:), allocatable :: returned
    returned = wf_string(c_wf_engine_name(kind))
  end function

  function wf_distribution_name(kind) result(returned)
    integer(c_int), value :: kind
    character(:), allocatable :: returned
    returned = wf_string(c_wf_distribution_name(kind))
  end function

  function wf_primitive_config(primitive, arch, type, config) result(returned)
    integer(c_int), value :: primitive
    character(*), intent(in) :: arch
    integer(c_int32_t), value :: type
    type(wf_config), intent(inout) :: config
    integer(c_int) :: returned
    returned = c_wf_primitive_config(primitive, terminated(arch), type, config)
  end function

  function wf_table_create(arch, measured, basis, table) result(returned)
    character(*), intent(in) :: arch
    integer(c_int), value :: measured
    character(*), intent(in) :: basis
    type(c_ptr), intent(inout) :: table
    integer(c_int) :: returned
    returned = c_wf_table_create(terminated(arch), measured, terminated(basis), table)
  end function

  function wf_table_read(path, table) result(returned)
    character(*), intent(in) :: path
    type(c_ptr), intent(inout) :: table
    integer(c_int) :: returned
    returned = c_wf_table_read(terminated(path), table)
  end function

  function wf_table_write(table, path) result(returned)
    type(c_ptr), value :: table
    character(*), intent(in) :: path
    integer(c_int) :: returned
    returned = c_wf_table_write(table, terminated(path))
  end function

  function wf_table_folder(path) result(returned)
    character(:), allocatable, intent(out) :: path
    character(kind=c_char) :: buffer(4096)
    integer(c_int) :: returned
    buffer(1) = c_null_char
    returned = c_wf_table_folder(buffer, size(buffer, kind=c_size_t))
    path = wf_string(buffer)
  end function

  function wf_built_in_table(arch, index) result(returned)
    character(*), intent(in) :: arch
    integer(c_size_t), value :: index
    type(c_ptr) :: returned
    returned = c_wf_built_in_table(terminated(arch), index)
  end function

  function wf_queue_table_problem(queue, index) result(returned)
    type(c_ptr), value :: queue
    integer(c_size_t), value :: index
    character(:), allocatable :: returned
    returned = wf_string(c_wf_queue_table_problem(queue, index))
  end function

  function wf_cache_describe(text) result(returned)
    character(:), allocatable, intent(out) :: text
    character(kind=c_char) :: buffer(4096)
    integer(c_int) :: returned
    buffer(1) = c_null_char
    returned = c_wf_cache_describe(buffer, size(buffer, kind=c_size_t))
    text = wf_string(buffer)
  end function

  function wf_type_name(type) result(returned)
    integer(c_int32_t), value :: type
    character(:), allocatable :: returned
    returned = wf_string(c_wf_type_name(type))
  end function

  function wf_op_name(op) result(returned)
    integer(c_int32_t), value :: op
    character(:), allocatable :: returned
    returned = wf_string(c_wf_op_name(op))
  end function

  integer(c_int) function wf_exclusive_sum(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_exclusive_scan, WF_SUM, queue, in, out)
  end function

  integer(c_int) function wf_exclusive_min(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_exclusive_scan, WF_MIN, queue, in, out)
  end function

  integer(c_int) function wf_exclusive_max(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_exclusive_scan, WF_MAX, queue, in, out)
  end function

  integer(c_int) function wf_inclusive_sum(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_inclusive_scan, WF_SUM, queue, in, out)
  end function

  integer(c_int) function wf_inclusive_min(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_inclusive_scan, WF_MIN, queue, in, out)
  end function

  integer(c_int) function wf_inclusive_max(queue, in, out) result(status)
    type(c_ptr), intent(in) :: queue
    class(*), intent(in), target :: in(..)
    class(*), intent(inout), target :: out(..)
    status = typed_scan(wf_inclusive_scan, WF_MAX, queue, in, out)
  end function
end module
