"""How a call combines items: its operator, the type that it works in, and its options."""

import ctypes
import functools
from typing import Literal, TypeAlias

from . import _declarations as c
from ._counts import address_or_null
from ._operands import Input, output_type
from ._places import Array, Place
from ._types import ItemType, common_type

Op: TypeAlias = Literal["sum", "min", "max", "product", "and", "or", "xor"]

OPS = {
    "sum": c.WF_SUM,
    "min": c.WF_MIN,
    "max": c.WF_MAX,
    "product": c.WF_PRODUCT,
    "and": c.WF_AND,
    "or": c.WF_OR,
    "xor": c.WF_XOR,
    "subtract": c.WF_SUBTRACT,
}
# As in NumPy. Each keeps a byte 0 or 1.
BOOL_OPS = {"sum": "or", "max": "or", "product": "and", "min": "and", "subtract": "xor"}
# A bool is true if its byte is not 0.
TRUTH = ctypes.pointer(c.Function(b"[](uint8_t byte, uint64_t) { return uint8_t(byte != 0); }"))


def _working_type(
    place: Place, op: str, source: ItemType, dtype: object, out: Array | None, default: ItemType
) -> ItemType:
    """As in NumPy, only `dtype` narrows the items. A narrower `out` gets the rounded results."""
    item = output_type(place, dtype, out, default)
    if out is None or dtype is not None:
        return item
    if item.kind == "float":
        return common_type(source, item)
    # The other operators give the same low bits whether the items or the results wrap.
    if op in ("min", "max") and source.kind != "float" and common_type(source, item) != item:
        raise TypeError(
            f"`out` holds {item.name}, which cannot hold every {op} of {source.name}; "
            f"pass an `out` of {source.name}, or a `dtype` to convert the items first"
        )
    return item


@functools.cache
def _options(source: ItemType, result: ItemType) -> c.Options:
    """Shared between calls, since a small one would notice the time to make them."""
    return c.Options(out_type=result.code, map=TRUTH if source.kind == "bool" else None)


def _op_for(op: str, source: ItemType, result: ItemType) -> str:
    if op not in OPS:
        raise ValueError(f"op is {op!r}; the operators are {', '.join(OPS)}")
    if result.kind != "bool":
        return op
    if source.kind != "bool":
        raise TypeError(f"{source.name} does not convert to bool; pass x != 0")
    return BOOL_OPS.get(op, op)


class Combining:
    """Only neighbours may be subtracted, and their integers do not widen."""

    def __init__(
        self,
        place: Place,
        source: Input,
        op: str,
        initial: float | None,
        dtype: object,
        out: Array | None,
        width: int,
        limit: Input | None,
        *,
        of_neighbours: bool = False,
    ) -> None:
        if op == "subtract" and not of_neighbours:
            raise ValueError(
                "op is 'subtract', which is not associative; it serves adjacent_difference alone"
            )
        widens = op in ("sum", "product") and not of_neighbours
        default = place.total_type(source.item) if widens else source.item
        self.item = _working_type(place, op, source.item, dtype, out, default)
        op = _op_for(op, source.item, self.item)
        self.op = OPS[op]
        if initial is None and self.item.kind == "bool" and not of_neighbours:
            initial = op == "and"
        self.options = _options(source.item, self.item)
        if initial is not None or width > 1 or limit:
            self.options = c.Options.from_buffer_copy(self.options)
            self.options.width, self.options.device_n = width, address_or_null(limit)
        if initial is not None:
            self._init = ctypes.create_string_buffer(self.item.pack("initial", initial))
            self.options.init = ctypes.addressof(self._init)
