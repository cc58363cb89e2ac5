"""How a call combines items: its operator, the type that it works in, and its options."""

import ctypes
import functools
from typing import Literal, TypeAlias

from . import _declarations as c
from ._counts import address_or_null
from ._functions import Code, bound
from ._operands import Input, output_type
from ._places import Array, Place
from ._types import ItemType, common_type, item_type
from ._user_types import Operator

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
    if out is None or dtype is not None or source.kind == "struct":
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


def op_code(op: object) -> int:
    if not isinstance(op, str) or op not in OPS:
        names = ", ".join(name for name in OPS if name != "subtract")
        raise ValueError(f"op is {op!r}; the operators are {names}, and for a lambda a wavefold.Operator")
    return OPS[op]


def _op_for(op: str, source: ItemType, result: ItemType, is_mapped: bool) -> str:
    op_code(op)
    if result.kind == "struct" or (source.kind == "struct" and not is_mapped):
        raise TypeError(f"{op!r} does not combine structs; pass an Operator, or a `map` and a `dtype`")
    if result.kind != "bool":
        return op
    if is_mapped:  # its bytes would not be 0 or 1
        raise TypeError("a map's results cannot be combined as bools; pass a `dtype` such as uint8")
    if source.kind != "bool":
        raise TypeError(f"{source.name} does not convert to bool; pass x != 0")
    return BOOL_OPS.get(op, op)


def _require_fit(op: Operator, source: ItemType, dtype: object, is_mapped: bool) -> None:
    """Without a map or a `dtype`, the operator's type must hold the items."""
    item = op.item
    if dtype is not None and item_type(dtype).layout != item.layout:
        raise TypeError(f"dtype is {item_type(dtype).name}, and the operator takes {item.name}")
    if is_mapped or source.layout == item.layout:
        return
    if "struct" in (source.kind, item.kind) or (dtype is None and common_type(source, item) != item):
        raise TypeError(f"`x` holds {source.name}, and the operator takes {item.name}")


class Combining:
    """Only neighbours may be subtracted, and their integers do not widen."""

    def __init__(
        self,
        place: Place,
        source: Input,
        op: str | Operator,
        initial: object,
        dtype: object,
        out: Array | None,
        width: int,
        limit: Input | None,
        *,
        of_neighbours: bool = False,
        map: Code | None = None,
        store: Code | None = None,
    ) -> None:
        if op == "subtract" and not of_neighbours:
            raise ValueError(
                "op is 'subtract', which is not associative; it serves adjacent_difference alone"
            )
        if store is not None and out is not None:
            raise TypeError("give `store` or `out`, and not both")
        given = source.item
        if isinstance(op, Operator):
            _require_fit(op, given, dtype, map is not None)
            self.item, self.op = op.item, op.code
            if given.layout == op.item.layout:  # the dtype may have been declared again since
                given = op.item
        else:
            widens = op in ("sum", "product") and not of_neighbours
            default = place.total_type(given) if widens else given
            self.item = _working_type(place, op, given, dtype, out, default)
            op = _op_for(op, given, self.item, map is not None)
            self.op = OPS[op]
            if initial is None and self.item.kind == "bool" and not of_neighbours:
                initial = op == "and"
        self.type = given.code
        self.options = _options(given, self.item)
        if initial is not None or width > 1 or limit or map is not None or store is not None:
            self.options = c.Options.from_buffer_copy(self.options)
            self.options.width, self.options.device_n = width, address_or_null(limit)
        if map is not None:
            self.options.map = bound(place, "map", map)
        if store is not None:
            self.options.store = bound(place, "store", store)
        if initial is not None:
            self._init = ctypes.create_string_buffer(self.item.pack("initial", initial))
            self.options.init = ctypes.addressof(self._init)
