"""Device lambdas as text, and the Python values that they take as arguments."""

import ctypes
import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _declarations as c
from ._library import c_text, library
from ._places import NumPy, Place, place_of
from ._tensors import outside_graphs
from ._types import TYPES, ItemType, item_type

# WF_ARG's record of a type, from functions.h and c_types.h.
CODE_SHIFT = 48
POINTER_TO = 0x100
READ_ONLY = 0x4000


def _pointer_code(item: ItemType) -> int:
    """No pointer to a number matches a 16-bit float's code. A struct borrows it, to be refused there too."""
    return POINTER_TO + (c.WF_F16 if item.kind == "struct" else item.code)


def is_boxed_scalar(value: object) -> bool:
    """torch.compile hands a NumPy scalar on as an array with no dimensions."""
    return isinstance(value, np.ndarray) and value.ndim == 0


def _packed(place: Place, name: str, value: Any) -> tuple[bytes, int]:
    """The bytes, and the code of their type."""
    if is_boxed_scalar(value) and not isinstance(place, NumPy):
        value = value[()]
    if found := place_of(name, value):
        if found != place:
            raise TypeError(f"`{name}` is {found}; it must be {place}")
        item = item_type(value.dtype)
        if not place.is_plain(value):  # what the code wrote into a copy would be lost
            raise ValueError(f"`{name}` must be contiguous and aligned, in this machine's byte order")
        is_read_only = isinstance(value, np.ndarray) and not value.flags.writeable
        return place.address(value).to_bytes(8, sys.byteorder), _pointer_code(item) + is_read_only * READ_ONLY
    if isinstance(value, np.generic):
        item = item_type(value.dtype)
        return value.tobytes(), 0 if item.kind == "struct" or item.name == "float16" else item.code
    if isinstance(value, int | float):
        item = TYPES["bool" if isinstance(value, bool) else "int64" if isinstance(value, int) else "float64"]
        return item.pack(name, value), item.code
    raise TypeError(f"`{name}` is a {type(value).__name__}; it must be an array, a number or a NumPy scalar")


def arguments(place: Place, values: Sequence[object]) -> Any:
    """An array of wf_arg, which keeps their bytes alive."""
    made: Any = (c.Arg * len(values))()
    made.buffers = []
    for i, value in enumerate(values):
        data, code = _packed(place, f"args[{i}]", value)
        made.buffers.append(ctypes.create_string_buffer(data))
        made[i] = c.Arg(ctypes.addressof(made.buffers[i]), len(data) | code << CODE_SHIFT)
    return made


class Function:
    """A device lambda, and the values of the parameters that follow those that the call supplies.

    An array is passed as a pointer to its dtype, a NumPy scalar as its own type, an int as int64_t and a
    float as double. Nothing is converted: a parameter of another type is refused.
    """

    def __init__(self, source: str, *args: object) -> None:
        self.source, self.args = source, args


Code: TypeAlias = Function | str


def bound(place: Place, name: str, code: Code) -> Any:
    """A pointer to a wf_function, for one call."""
    function = code if isinstance(code, Function) else Function(code)
    fields = {"lambda": c_text(name, function.source), "args": arguments(place, function.args)}
    return ctypes.pointer(c.Function(**fields, arg_count=len(function.args)))


@outside_graphs
def add_header(name: str, text: str) -> None:
    """From now on, any device code in the process may say `#include "name"`."""
    library().wf_header_add(c_text("name", name), c_text("text", text))
