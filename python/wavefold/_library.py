"""libwavefold: finding it, its declarations, and its statuses as exceptions."""

import ctypes
import functools
import operator
import os
import weakref
from collections.abc import Callable
from ctypes import c_char, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SONAME = "libwavefold.so.0"
BUNDLED = Path(__file__).with_name("libwavefold.so")


class Error(RuntimeError):
    """A failure in libwavefold. `status` is its name in C, such as "WF_ERROR_NO_DEVICE"."""

    def __init__(self, message: str, status: str = "WF_ERROR_UNSUPPORTED") -> None:
        super().__init__(message)
        self.status = status


class ArgumentError(Error, ValueError):
    pass


class OutOfMemoryError(Error, MemoryError):
    pass


class Struct(ctypes.Structure):
    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=ctypes.sizeof(self), **fields)


class DeviceInfo(Struct):
    _fields_ = (
        ("struct_size", c_size_t),
        ("platform", c_char * 16),
        ("arch", c_char * 32),
        ("name", c_char * 256),
        ("wave_size", c_uint32),
        ("max_block_size", c_uint32),
        ("compute_units", c_uint32),
        ("shared_memory_bytes", c_uint32),
        ("memory_bytes", c_uint64),
    )


class Options(Struct):
    _fields_ = (
        ("struct_size", c_size_t),
        ("config", c_void_p),
        ("init", c_char_p),
        ("total", c_void_p),
        ("map", c_void_p),
        ("out_type", c_int32),
        ("prepare_only", c_uint32),
    )


class Distribution(Struct):
    _fields_ = (("struct_size", c_size_t), ("kind", c_int), ("a", c_double), ("b", c_double))


class Segments(Struct):
    _fields_ = (
        ("struct_size", c_size_t),
        ("count", c_size_t),
        ("offsets", c_void_p),
        ("offset_type", c_int32),
        ("reserved", c_uint32),
    )


_OPTIONS = ctypes.POINTER(Options)
_HANDLE_OUT = ctypes.POINTER(c_void_p)
_WORDS = (ctypes.POINTER(c_uint64), c_size_t)
_PRIMITIVE = (c_void_p, c_int32, c_int32, c_void_p, c_void_p, c_size_t)
_SEGMENTED = (*_PRIMITIVE, ctypes.POINTER(Segments), _OPTIONS)

# The parameters of the functions that return a wf_status.
_CHECKED: dict[str, tuple[Any, ...]] = {
    "wf_device_describe": (c_int, ctypes.POINTER(DeviceInfo)),
    "wf_queue_wrap": (c_int, c_void_p, _HANDLE_OUT),
    "wf_queue_wait": (c_void_p,),
    "wf_inclusive_scan": (*_PRIMITIVE, _OPTIONS),
    "wf_exclusive_scan": (*_PRIMITIVE, _OPTIONS),
    "wf_reduce": (*_PRIMITIVE, _OPTIONS),
    "wf_adjacent_difference": (*_PRIMITIVE, _OPTIONS),
    "wf_adjacent_difference_right": (*_PRIMITIVE, _OPTIONS),
    "wf_segmented_inclusive_scan": _SEGMENTED,
    "wf_segmented_exclusive_scan": _SEGMENTED,
    "wf_segmented_reduce": _SEGMENTED,
    "wf_select": (c_void_p, c_int32, *[c_void_p] * 3, c_size_t, c_void_p, _OPTIONS),
    "wf_partition": (c_void_p, c_int32, *[c_void_p] * 4, c_size_t, c_void_p, _OPTIONS),
    "wf_unique": (c_void_p, c_int32, *[c_void_p] * 2, c_size_t, c_void_p, _OPTIONS),
    "wf_sort": (c_void_p, c_int32, c_int, *[c_void_p] * 2, c_size_t, _OPTIONS),
    "wf_sort_pairs": (c_void_p, c_int32, c_int32, c_int, *[c_void_p] * 4, c_size_t, _OPTIONS),
    "wf_engines_create_wide": (c_void_p, c_int, c_uint64, c_size_t, *_WORDS, *_WORDS, _HANDLE_OUT),
    "wf_generate": (c_void_p, c_void_p, ctypes.POINTER(Distribution), c_int32, c_void_p, c_size_t, _OPTIONS),
    "wf_engines_export": (c_void_p, c_void_p, c_void_p, c_size_t),
    "wf_engines_import": (c_void_p, c_void_p, c_char_p, c_size_t),
}
# The others' results, and then their parameters.
_UNCHECKED: dict[str, tuple[Any, ...]] = {
    "wf_status_name": (c_char_p, c_int),
    "wf_last_error": (c_char_p,),
    "wf_version": (c_char_p,),
    "wf_queue_destroy": (None, c_void_p),
    "wf_engines_destroy": (None, c_void_p),
    "wf_engines_export_size": (c_size_t, c_void_p),
}


def _raise_unless_ok(status: Any, _function: object, _arguments: object) -> Any:
    if status == 0:
        return None
    message = library().wf_last_error().decode(errors="replace")
    name = library().wf_status_name(status).decode()
    kind = {"WF_ERROR_ARGUMENT": ArgumentError, "WF_ERROR_MEMORY": OutOfMemoryError}.get(name, Error)
    raise kind(message, name)


@functools.cache
def library() -> ctypes.CDLL:
    path = os.environ.get("WAVEFOLD_LIBRARY") or (str(BUNDLED) if BUNDLED.exists() else SONAME)
    try:
        loaded = ctypes.CDLL(path)
        for name, parameters in _CHECKED.items():
            function = getattr(loaded, name)
            function.argtypes, function.errcheck = parameters, _raise_unless_ok
        for name, signature in _UNCHECKED.items():
            function = getattr(loaded, name)
            function.restype, function.argtypes = signature[0], signature[1:]
    except (OSError, AttributeError) as why:
        raise Error(
            f"cannot load libwavefold ({why}); set WAVEFOLD_LIBRARY to the libwavefold.so of this "
            "package's version, or install the package with pip, which builds one",
            "WF_ERROR_IO",
        ) from None
    return loaded


def when_collected(holder: object, destroy: Callable[..., object], *arguments: object) -> None:
    """But not at exit, when the GPU's runtime may be gone already."""
    finalizer: Any = weakref.finalize(holder, destroy, *arguments)
    finalizer.atexit = False


def whole_number(name: str, value: Any, bits: int) -> int:
    """ctypes would wrap one that is out of range."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}; it must be an integer") from None
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} is {number}; it must be from 0 to 2**{bits} - 1")
    return number


@dataclass(frozen=True)
class Info:
    """The loaded library, and one of its devices."""

    version: str
    platform: str
    arch: str
    name: str


@functools.cache
def info(device: int = 0) -> Info:
    """The library's version and platform ("amd", "nvidia" or "cpu"), and the device's arch and name."""
    described = DeviceInfo()
    library().wf_device_describe(whole_number("device", device, 31), described)
    texts = (library().wf_version(), described.platform, described.arch, described.name)
    return Info(*(text.decode(errors="replace") for text in texts))
