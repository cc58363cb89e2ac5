"""Wavefold's C interface. Generated from the headers by scripts/bindings.py; do not edit."""

# fmt: off
import ctypes as c
from typing import Any


class Sized(c.Structure):
    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=c.sizeof(self), **fields)


WF_PRIMITIVE_SCAN = 1
WF_PRIMITIVE_REDUCE = 2
WF_PRIMITIVE_ADJACENT_DIFFERENCE = 3
WF_PRIMITIVE_PARALLEL_FOR = 4
WF_PRIMITIVE_RANDOM = 5
WF_PRIMITIVE_SELECT = 6
WF_PRIMITIVE_SEGMENTED_SCAN = 7
WF_PRIMITIVE_SEGMENTED_REDUCE = 8
WF_PRIMITIVE_REDUCE_BY_KEY = 9
WF_PRIMITIVE_RUNS = 10
WF_PRIMITIVE_SCAN_BY_KEY = 11
WF_PRIMITIVE_BOUND = 12
WF_PRIMITIVE_ARG_REDUCE = 13
WF_PRIMITIVE_GATHER = 14
WF_PRIMITIVE_FILL = 15
WF_PRIMITIVE_COLUMN_SCAN = 16
WF_PRIMITIVE_COLUMN_REDUCE = 17
WF_PRIMITIVE_EXACT_SUM = 18
WF_PRIMITIVE_SCATTER = 19
WF_PRIMITIVE_PARALLEL_SCATTER = 20
WF_PRIMITIVE_HISTOGRAM = 21
WF_PRIMITIVE_SORT = 22
WF_PRIMITIVE_SORT_PAIRS = 23
WF_PRIMITIVE_SEGMENTED_SORT = 24
WF_PRIMITIVE_TOP_K = 25
WF_PRIMITIVE_MERGE = 26
WF_PRIMITIVE_SORT_BY = 27

WF_METHOD_DEFAULT = 0
WF_DIRECT = 1
WF_STRIPED = 2
WF_VECTORIZE = 3
WF_TRANSPOSE = 4
WF_WARP_TRANSPOSE = 5

WF_SWITCH_DEFAULT = 0
WF_OFF = 1
WF_ON = 2

WF_OK = 0
WF_ERROR_ARGUMENT = 1
WF_ERROR_CONFIG = 2
WF_ERROR_MEMORY = 3
WF_ERROR_NO_DEVICE = 4
WF_ERROR_COMPILE = 5
WF_ERROR_UNSUPPORTED = 6
WF_ERROR_IO = 7
WF_ERROR_DEVICE = 8

WF_PHILOX4X32_10 = 1
WF_MRG32K3A = 2
WF_MCG31M1 = 3
WF_MCG59 = 4
WF_HIPRAND_XORWOW = 32
WF_HIPRAND_PHILOX4X32_10 = 33
WF_HIPRAND_MRG32K3A = 34

WF_BITS = 1
WF_UNIFORM = 2
WF_BERNOULLI = 3
WF_GAUSSIAN = 4
WF_LOGNORMAL = 5
WF_EXPONENTIAL = 6
WF_POISSON = 7
WF_UNIFORM_53 = 8
WF_INTEGERS = 9

WF_ASCENDING = 0
WF_DESCENDING = 1

WF_KNOB_ANY_SHAPE = 1
WF_KNOB_LOAD_METHOD = 2
WF_KNOB_STORE_METHOD = 4
WF_KNOB_PIPELINE_DEPTH = 8
WF_KNOB_PREFETCH = 16
WF_KNOB_USE_VENDOR = 32
WF_KNOB_BINS = 64

WF_KERNEL_NONE = 0
WF_KERNEL_BUILT_IN = 1
WF_KERNEL_CACHED = 2
WF_KERNEL_COMPILED = 3
WF_KERNEL_VENDOR = 4
WF_KERNEL_PRECOMPILED = 5
WF_KERNEL_BUNDLED = 6

WF_I8 = 1
WF_U8 = 2
WF_I16 = 3
WF_U16 = 4
WF_I32 = 5
WF_U32 = 6
WF_I64 = 7
WF_U64 = 8
WF_F32 = 9
WF_F64 = 10
WF_F16 = 11
WF_BF16 = 12

WF_SUM = 256
WF_MIN = 257
WF_MAX = 258
WF_PRODUCT = 259
WF_AND = 260
WF_OR = 261
WF_XOR = 262
WF_SUBTRACT = 263
WF_EXACT_SUM = 264


class Range(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("dimensions", c.c_uint32),
        ("shared_bytes", c.c_uint32),
        ("global", c.c_size_t * 3),
        ("offset", c.c_size_t * 3),
        ("local", c.c_size_t * 3),
    )


class Config(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("block_size", c.c_uint32),
        ("items_per_thread", c.c_uint32),
        ("load_method", c.c_int),
        ("store_method", c.c_int),
        ("size_limit", c.c_uint64),
        ("use_vendor", c.c_uint64),
        ("pipeline_depth", c.c_uint32),
        ("prefetch", c.c_int),
        ("cache_bytes", c.c_uint32),
        ("slab_bins", c.c_uint32),
        ("split_bins", c.c_uint64),
    )


class Arg(c.Structure):
    _fields_ = (
        ("value", c.c_void_p),
        ("bytes", c.c_size_t),
    )


class Column(c.Structure):
    _fields_ = (
        ("in", c.c_void_p),
        ("out", c.c_void_p),
        ("item_bytes", c.c_size_t),
    )


class Allocator(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("allocate", c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p)),
        ("release", c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p)),
        ("context", c.c_void_p),
    )


class EngineAccessor(c.Structure):
    _fields_ = (
        ("states", c.c_void_p),
        ("count", c.c_uint64),
        ("kind", c.c_uint64),
    )


class DeviceInfo(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("platform", c.c_char * 16),
        ("arch", c.c_char * 32),
        ("name", c.c_char * 256),
        ("wave_size", c.c_uint32),
        ("max_block_size", c.c_uint32),
        ("compute_units", c.c_uint32),
        ("shared_memory_bytes", c.c_uint32),
        ("memory_bytes", c.c_uint64),
    )


class TableInfo(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("name", c.c_char_p),
        ("arch", c.c_char_p),
        ("basis", c.c_char_p),
        ("entry_count", c.c_size_t),
        ("measured", c.c_uint64),
        ("call_count", c.c_size_t),
    )


class BuildInfo(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("compiler", c.c_char_p),
        ("vendor", c.c_char_p),
        ("kernel_source", c.c_char_p),
    )


class Segments(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("count", c.c_size_t),
        ("offsets", c.c_void_p),
        ("offset_type", c.c_int32),
        ("base", c.c_uint32),
    )


class PrimitiveInfo(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("knobs", c.c_uint32),
        ("only_type", c.c_int32),
    )


class Distribution(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("kind", c.c_int),
        ("a", c.c_double),
        ("b", c.c_double),
        ("low", c.c_uint64),
        ("high", c.c_uint64),
    )


class Bins(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("count", c.c_size_t),
        ("low", c.c_double),
        ("high", c.c_double),
        ("edges", c.c_void_p),
    )


class TableKey(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("primitive", c.c_int),
        ("type", c.c_int32),
        ("up_to", c.c_uint64),
    )


class TableCall(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("code", c.c_uint64),
        ("up_to", c.c_uint64),
        ("primitive", c.c_int),
        ("type", c.c_int32),
        ("name", c.c_char_p),
    )


class CallReport(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("table", c.c_void_p),
        ("kernel_origin", c.c_int),
        ("registers", c.c_uint32),
        ("spill_bytes", c.c_uint32),
        ("shared_bytes", c.c_uint32),
        ("launches", c.c_uint64),
        ("scratch_bytes", c.c_uint64),
        ("allocations", c.c_uint32),
        ("clears", c.c_uint32),
    )


class Function(c.Structure):
    _fields_ = (
        ("lambda", c.c_char_p),
        ("args", c.POINTER(Arg)),
        ("arg_count", c.c_size_t),
    )


class Options(Sized):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("config", c.POINTER(Config)),
        ("init", c.c_void_p),
        ("total", c.c_void_p),
        ("map", c.POINTER(Function)),
        ("out_type", c.c_int32),
        ("prepare_only", c.c_uint32),
        ("capacity", c.c_size_t),
        ("init_type", c.c_int32),
        ("reserved", c.c_uint32),
        ("store", c.POINTER(Function)),
        ("device_n", c.c_void_p),
        ("width", c.c_size_t),
        ("accumulate", c.c_uint32),
        ("allow_fma", c.c_uint32),
        ("name", c.c_char_p),
        ("index_base", c.c_uint32),
        ("padding", c.c_uint32),
    )


# The parameters of the functions that return a wf_status.
CHECKED: dict[str, tuple[Any, ...]] = {
    "wf_config_parse": (c.c_char_p, c.POINTER(Config)),
    "wf_config_format": (c.POINTER(Config), c.c_char_p, c.c_size_t),
    "wf_config_lookup": (c.c_void_p, c.c_int, c.c_int32, c.c_size_t, c.POINTER(Config)),
    "wf_table_load": (c.c_void_p, c.c_char_p),
    "wf_header_add": (c.c_char_p, c.c_char_p),
    "wf_type_create": (c.c_char_p, c.c_char_p, c.c_size_t, c.POINTER(c.c_int32)),
    "wf_op_create": (c.c_int32, c.c_char_p, c.c_void_p, c.POINTER(c.c_int32)),
    "wf_parallel_for": (c.c_void_p, c.POINTER(Range), c.POINTER(Function), c.POINTER(Options)),
    "wf_kernel_compile": (c.c_void_p, c.c_char_p, c.c_char_p, c.c_char_p, c.POINTER(c.c_void_p)),
    "wf_kernel_load": (c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)),
    "wf_parallel_for_kernel": (c.c_void_p, c.POINTER(Range), c.c_void_p, c.POINTER(Arg), c.c_size_t,
        c.POINTER(Options)),
    "wf_image_compile": (c.c_char_p, c.c_char_p, c.c_char_p, c.c_char_p, c.POINTER(c.c_void_p),
        c.POINTER(c.c_size_t)),
    "wf_bundle_load": (c.c_void_p, c.c_size_t),
    "wf_gather": (c.c_void_p, c.c_int32, c.c_void_p, c.c_size_t, c.POINTER(Column), c.c_size_t, c.c_size_t,
        c.POINTER(Options)),
    "wf_fill": (c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_sequence": (c.c_void_p, c.c_int32, c.c_int64, c.c_int64, c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_inclusive_scan": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_exclusive_scan": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_reduce": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_adjacent_difference": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_adjacent_difference_right": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_device_count": (c.POINTER(c.c_int),),
    "wf_device_describe": (c.c_int, c.POINTER(DeviceInfo)),
    "wf_queue_create": (c.c_int, c.POINTER(c.c_void_p)),
    "wf_queue_wrap": (c.c_int, c.c_void_p, c.POINTER(c.c_void_p)),
    "wf_queue_wait": (c.c_void_p,),
    "wf_queue_after": (c.c_void_p, c.c_void_p),
    "wf_queue_set_allocator": (c.c_void_p, c.POINTER(Allocator)),
    "wf_queue_trim": (c.c_void_p,),
    "wf_malloc": (c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)),
    "wf_malloc_host": (c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)),
    "wf_free": (c.c_void_p, c.c_void_p),
    "wf_copy": (c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t),
    "wf_copy_async": (c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t),
    "wf_engines_create": (c.c_void_p, c.c_int, c.c_size_t, c.c_uint64, c.c_uint64, c.POINTER(c.c_void_p)),
    "wf_engines_create_wide": (c.c_void_p, c.c_int, c.c_uint64, c.c_size_t, c.POINTER(c.c_uint64), c.c_size_t,
        c.POINTER(c.c_uint64), c.c_size_t, c.POINTER(c.c_void_p)),
    "wf_engines_create_with": (c.c_void_p, c.c_int, c.c_size_t, c.POINTER(Function), c.POINTER(c.c_void_p)),
    "wf_engines_skip": (c.c_void_p, c.c_void_p, c.POINTER(c.c_uint64), c.c_size_t),
    "wf_generate": (c.c_void_p, c.c_void_p, c.POINTER(Distribution), c.c_int32, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_engines_export": (c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t),
    "wf_engines_import": (c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t),
    "wf_scatter_reduce": (c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_parallel_scatter": (c.c_void_p, c.POINTER(Range), c.POINTER(Function), c.c_int32, c.c_int32,
        c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_histogram": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(Bins),
        c.c_void_p, c.POINTER(Options)),
    "wf_lower_bound": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_size_t, c.c_void_p, c.c_void_p,
        c.c_size_t, c.POINTER(Options)),
    "wf_upper_bound": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_size_t, c.c_void_p, c.c_void_p,
        c.c_size_t, c.POINTER(Options)),
    "wf_arg_reduce": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Segments), c.POINTER(Options)),
    "wf_segmented_inclusive_scan": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Segments), c.POINTER(Options)),
    "wf_segmented_exclusive_scan": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Segments), c.POINTER(Options)),
    "wf_segmented_reduce": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Segments), c.POINTER(Options)),
    "wf_reduce_by_key": (c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.c_void_p, c.POINTER(Options)),
    "wf_inclusive_scan_by_key": (c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_exclusive_scan_by_key": (c.c_void_p, c.c_int32, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_runs": (c.c_void_p, c.c_int32, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.POINTER(Options)),
    "wf_select": (c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p,
        c.POINTER(Options)),
    "wf_select_if": (c.c_void_p, c.c_int32, c.c_void_p, c.POINTER(Function), c.c_void_p, c.c_size_t,
        c.c_void_p, c.POINTER(Options)),
    "wf_partition": (c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t,
        c.c_void_p, c.POINTER(Options)),
    "wf_unique": (c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p, c.POINTER(Options)),
    "wf_sort": (c.c_void_p, c.c_int32, c.c_int, c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_sort_pairs": (c.c_void_p, c.c_int32, c.c_int32, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.POINTER(Options)),
    "wf_segmented_sort": (c.c_void_p, c.c_int32, c.c_int32, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p,
        c.c_void_p, c.c_size_t, c.POINTER(Segments), c.POINTER(Options)),
    "wf_sort_by": (c.c_void_p, c.c_int32, c.POINTER(Function), c.c_void_p, c.c_void_p, c.c_size_t,
        c.POINTER(Options)),
    "wf_top_k": (c.c_void_p, c.c_int32, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_size_t,
        c.POINTER(Segments), c.POINTER(Options)),
    "wf_merge": (c.c_void_p, c.c_int32, c.c_int32, c.c_int, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p,
        c.c_void_p, c.c_size_t, c.c_void_p, c.c_void_p, c.POINTER(Options)),
    "wf_timer_create": (c.c_void_p, c.POINTER(c.c_void_p)),
    "wf_timer_start": (c.c_void_p,),
    "wf_timer_stop": (c.c_void_p, c.POINTER(c.c_double)),
    "wf_primitive_describe": (c.c_int, c.POINTER(PrimitiveInfo)),
    "wf_primitive_config": (c.c_int, c.c_char_p, c.c_int32, c.POINTER(Config)),
    "wf_table_create": (c.c_char_p, c.c_int, c.c_char_p, c.POINTER(c.c_void_p)),
    "wf_table_read": (c.c_char_p, c.POINTER(c.c_void_p)),
    "wf_table_add": (c.c_void_p, c.POINTER(TableKey), c.POINTER(Config)),
    "wf_table_write": (c.c_void_p, c.c_char_p),
    "wf_table_describe": (c.c_void_p, c.POINTER(TableInfo)),
    "wf_table_entry": (c.c_void_p, c.c_size_t, c.POINTER(TableKey), c.POINTER(Config)),
    "wf_table_add_call": (c.c_void_p, c.POINTER(TableCall), c.POINTER(Config)),
    "wf_table_call_at": (c.c_void_p, c.c_size_t, c.POINTER(TableCall), c.POINTER(Config)),
    "wf_table_folder": (c.c_char_p, c.c_size_t),
    "wf_config_origin": (c.c_void_p, c.c_int, c.c_int32, c.c_size_t, c.POINTER(c.c_void_p)),
    "wf_queue_last_call": (c.c_void_p, c.POINTER(CallReport), c.POINTER(Config)),
    "wf_build_describe": (c.c_void_p, c.POINTER(BuildInfo)),
    "wf_cache_describe": (c.c_char_p, c.c_size_t),
}
# The others' results, and then their parameters.
UNCHECKED: dict[str, tuple[Any, ...]] = {
    "wf_primitive_name": (c.c_char_p, c.c_int),
    "wf_status_name": (c.c_char_p, c.c_int),
    "wf_last_error": (c.c_char_p,),
    "wf_version": (c.c_char_p,),
    "wf_kernel_destroy": (None, c.c_void_p),
    "wf_image_free": (None, c.c_void_p),
    "wf_queue_stream": (c.c_void_p, c.c_void_p),
    "wf_queue_destroy": (None, c.c_void_p),
    "wf_engine_name": (c.c_char_p, c.c_int),
    "wf_engines_destroy": (None, c.c_void_p),
    "wf_engines_access": (EngineAccessor, c.c_void_p),
    "wf_distribution_name": (c.c_char_p, c.c_int),
    "wf_engines_export_size": (c.c_size_t, c.c_void_p),
    "wf_timer_destroy": (None, c.c_void_p),
    "wf_table_destroy": (None, c.c_void_p),
    "wf_built_in_table": (c.c_void_p, c.c_char_p, c.c_size_t),
    "wf_queue_table": (c.c_void_p, c.c_void_p, c.c_size_t),
    "wf_queue_table_problem": (c.c_char_p, c.c_void_p, c.c_size_t),
    "wf_type_name": (c.c_char_p, c.c_int32),
    "wf_type_size": (c.c_size_t, c.c_int32),
    "wf_op_name": (c.c_char_p, c.c_int32),
}
