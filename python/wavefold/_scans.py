"""Scans, reductions and adjacent differences."""

import ctypes
import functools
from typing import Literal, TypeAlias

from . import _declarations as c
from ._library import library
from ._operands import Input, Output, output_type
from ._places import Array, Place, locate
from ._segments import Pieces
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


def _combine(
    call: str,
    x: Array,
    op: str,
    axis: int | None,
    offsets: Array | None,
    initial: float | None,
    dtype: object,
    out: Array | None,
) -> Array:
    place, x = locate("x", x)
    queue = place.queue()
    if op == "subtract":
        raise ValueError("op is 'subtract', which is not associative; it serves adjacent_difference alone")
    source = Input(place, "x", x)
    pieces = Pieces(place, source, axis, offsets)
    default = place.total_type(source.item) if op in ("sum", "product") else source.item
    item = _working_type(place, op, source.item, dtype, out, default)
    op = _op_for(op, source.item, item)
    if initial is None and item.kind == "bool":
        initial = op == "and"
    options = _options(source.item, item)
    if initial is not None:
        init = ctypes.create_string_buffer(item.pack("initial", initial))
        options = c.Options.from_buffer_copy(options)
        options.init = ctypes.addressof(init)
    if call == "reduce":
        result = Output(place, pieces.reduced, item, out, apart_from=[source, pieces.offsets])
    else:
        result = Output(place, pieces.scanned, item, out, in_place_of=source, apart_from=[pieces.offsets])
        if pieces.offsets:  # items may lie outside all segments
            result.prefill()
    arguments = (source.item.code, OPS[op], source.address, result.address, source.count)
    with queue as handle:
        if pieces.segments is None:
            getattr(library(), f"wf_{call}")(handle, *arguments, options)
        else:
            getattr(library(), f"wf_segmented_{call}")(handle, *arguments, pieces.segments, options)
    if pieces.offsets and place.device is None:
        queue.wait()  # raises bad offsets at once
    return result.finish()


def scan(
    x: Array,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: float | None = None,
    dtype: object = None,
    out: Array | None = None,
) -> Array:
    """Item i is `op` over `initial` and x[0] to x[i], or to x[i - 1] if `exclusive`.

    `initial` defaults to the operator's identity. Items convert to `dtype` first. That defaults to the dtype
    of `x`, whose integers widen to 64 bits for "sum" and "product". With `out`, which may be `x`, it defaults
    to one that holds both, and the results convert to `out`.

    `x` is flattened, unless `axis` is its last: then each row is scanned alone. With `offsets`, each segment
    is: number s is x[offsets[s]:offsets[s + 1]]. Items outside all segments are zero, or what `out` held.
    Offsets that fall or leave `x` raise ValueError: on a GPU, from a later call or from `synchronize`.
    """
    call = "exclusive_scan" if exclusive else "inclusive_scan"
    return _combine(call, x, op, axis, offsets, initial, dtype, out)


def reduce(
    x: Array,
    op: Op = "sum",
    *,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: float | None = None,
    dtype: object = None,
    out: Array | None = None,
) -> Array:
    """The last item of `scan`, to the bit, or `initial` if there is none; likewise for each row or segment.

    On a GPU, a single result is a 0-d array.
    """
    return _combine("reduce", x, op, axis, offsets, initial, dtype, out)


def cumsum(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.cumsum, but added pairwise, with the same bits on every run and device.

    `axis` is None or the last. A row's result does not depend on the other rows.
    """
    return scan(x, axis=axis, dtype=dtype, out=out)


def sum(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.sum, with the bits of the last item of `cumsum`."""
    return reduce(x, axis=axis, dtype=dtype, out=out)


def adjacent_difference(
    x: Array,
    op: Op | Literal["subtract"] = "subtract",
    *,
    right: bool = False,
    dtype: object = None,
    out: Array | None = None,
) -> Array:
    """Item i is op(x[i], x[i - 1]), and the first is copied. With `right`: op(x[i], x[i + 1]), and the last.

    `x` has one dimension. `out` may be `x`.
    """
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    source.require_one_dimension()
    item = _working_type(place, op, source.item, dtype, out, source.item)
    code = OPS[_op_for(op, source.item, item)]
    result = Output(place, source.shape, item, out, in_place_of=source)
    call = library().wf_adjacent_difference_right if right else library().wf_adjacent_difference
    with queue as handle:
        call(
            handle,
            source.item.code,
            code,
            source.address,
            result.address,
            source.count,
            _options(source.item, item),
        )
    return result.finish()
