"""libwavefold: finding it, and its statuses as exceptions."""

import ctypes
import functools
import operator
import os
import re
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from ._declarations import CHECKED, UNCHECKED, WF_ERROR_ARGUMENT, WF_ERROR_MEMORY, WF_OK, DeviceInfo
from ._errors import ArgumentError, BadIndexError, Error, OutOfMemoryError
from ._rocm import require_one_runtime, share_runtime

SONAME = "libwavefold.so.0"
MAX_BUNDLE_BYTES = 1 << 30
BUNDLED = Path(__file__).with_name("libwavefold.so")
BAD_VALUE = re.compile(r"an earlier wf_(\w+) was given the bad value (-?\d+): (segments.offsets)?")
INDEXING_CALLS = {
    "gather": "take or gather",
    "scatter_reduce": "index_add",
    "parallel_scatter": "parallel_scatter",
}


def raise_status(status: int) -> NoReturn:
    message = library().wf_last_error().decode(errors="replace")
    name = library().wf_status_name(status).decode()
    kind = {WF_ERROR_ARGUMENT: ArgumentError, WF_ERROR_MEMORY: OutOfMemoryError}.get(status, Error)
    # A GPU's report may come from any later call, so only the message tells which call it is about.
    if kind is ArgumentError and (found := BAD_VALUE.search(message)):
        call, value, is_offset = found.groups()
        when = "" if info().platform.endswith("cpu") else "an earlier "
        if is_offset:
            message = (
                f"{when}wf_{call} was given the offset {value}; `offsets` may not fall, or leave the array"
            )
        elif call in INDEXING_CALLS:
            kind = BadIndexError
            message = f"{when}{INDEXING_CALLS[call]} was given the index {value}, which is out of range"
    raise kind(message, name)


def _raise_unless_ok(status: Any, _function: object, _arguments: object) -> Any:
    if status != WF_OK:
        raise_status(status)


@functools.cache
def library() -> ctypes.CDLL:
    path = os.environ.get("WAVEFOLD_LIBRARY") or (str(BUNDLED) if BUNDLED.exists() else SONAME)
    try:
        if os.sep in path:
            share_runtime(Path(path))
        loaded = ctypes.CDLL(path)
        require_one_runtime()
        for name, parameters in CHECKED.items():
            function = getattr(loaded, name)
            function.argtypes, function.errcheck = parameters, _raise_unless_ok
        for name, signature in UNCHECKED.items():
            function = getattr(loaded, name)
            function.restype, function.argtypes = signature[0], signature[1:]
    except (OSError, ValueError, AttributeError) as why:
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


def c_text(name: str, text: object) -> bytes:
    """C would stop reading at a NUL. A byte order mark, as from a file, is dropped."""
    if not isinstance(text, str):
        raise TypeError(f"{name} is a {type(text).__name__}; it must be text")
    if "\0" in text:
        raise ValueError(f"{name} holds a NUL character")
    return text.removeprefix("\ufeff").encode()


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


def load_bundle(bundle: bytes | str | os.PathLike[str]) -> None:
    """Adds the kernels of a file from `wavefold bundle`, or of its bytes, for the whole process."""
    if isinstance(bundle, bytes):
        library().wf_bundle_load(bundle, len(bundle))
        return
    try:
        with open(bundle, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_BUNDLE_BYTES:
                message = f"the bundle has {size} bytes, and the limit is {MAX_BUNDLE_BYTES}"
                raise ArgumentError(message, "WF_ERROR_ARGUMENT")
            load_bundle(file.read())
    except ArgumentError as refusal:
        raise ArgumentError(f"{os.fspath(bundle)}: {refusal}", refusal.status) from None
