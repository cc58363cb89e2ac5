"""Users' types and operators."""

import ctypes
import math
import re
from typing import Any

import numpy as np

from ._library import c_text, library
from ._tensors import outside_graphs
from ._types import TYPES, ItemType, item_type, register

C_NAMES = {
    "bool": "bool",
    "float32": "float",
    "float64": "double",
    **{name: f"{name}_t" for name, item in TYPES.items() if item.is_integer},
}


def _identifier(what: str, name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError(f"{what} is {name!r}; it must be a C identifier")
    return name


def _declaration(name: str, field: Any) -> str:
    item = item_type(field.base)
    if item.kind != "struct" and (item.name not in C_NAMES or not field.base.isnative):
        raise TypeError(
            f"the field {name} holds {field.base}; it must hold a struct or one of {', '.join(C_NAMES)}, "
            "in this machine's byte order"
        )
    lengths = "".join(f"[{length}]" for length in field.shape)
    return f"{C_NAMES.get(item.name, item.name)} {_identifier('a field', name)}{lengths};"


def _require_c_layout(dtype: Any) -> int:
    """Gives the alignment."""
    end, widest = 0, 1
    for name in dtype.names:
        field, offset = dtype.fields[name][:2]
        alignment = item_type(field.base).alignment
        wanted = math.ceil(end / alignment) * alignment
        if offset != wanted:
            raise ValueError(
                f"the field {name} is at byte {offset}, and C puts it at {wanted}; use align=True"
            )
        end, widest = offset + field.itemsize, max(widest, alignment)
    if dtype.itemsize != (size := math.ceil(end / widest) * widest):
        raise ValueError(f"the dtype has {dtype.itemsize} bytes, and C's struct has {size}; use align=True")
    return widest


@outside_graphs
def struct(name: str, fields: Any, members: str = "") -> np.dtype[Any]:
    """Declares a structured dtype as `struct name` to device code, and returns it.

    `fields` is a list as numpy.dtype takes it, or a dtype with C's layout. `members` is more C++ for the
    struct's body, such as `__device__ bool operator==(...) const`.
    """
    dtype = fields if isinstance(fields, np.dtype) else np.dtype(fields, align=True)
    if not dtype.names:
        raise TypeError(f"the dtype {dtype} has no fields")
    body = " ".join(_declaration(field, dtype[field]) for field in dtype.names)
    alignment, code = _require_c_layout(dtype), ctypes.c_int32()
    source = f"struct {_identifier('name', name)} {{ {body} {members}\n}};"
    library().wf_type_create(name.encode(), c_text("members", source), dtype.itemsize, code)
    register(ItemType(name, code.value, "struct", dtype.itemsize, dtype, alignment))
    return dtype


class Operator:
    """A device lambda `(T a, T b)` that combines two items of `dtype`, and gets the earlier one first.

    Scans and reductions need it associative, and need its `identity`: a number, or a tuple for a struct.
    """

    @outside_graphs
    def __init__(self, dtype: object, source: str, identity: object = None) -> None:
        if isinstance(dtype, list):
            raise TypeError("dtype is a list; for a struct, pass what wavefold.struct(name, fields) returns")
        self.item, self.source = item_type(dtype), source
        packed = None if identity is None else self.item.pack("identity", identity)
        code = ctypes.c_int32()
        library().wf_op_create(self.item.code, c_text("source", source), packed, code)
        self.code = code.value
