"""Binary searches, and the places of the smallest and largest items."""

from contextlib import suppress
from typing import Any, Literal

import numpy as np

from . import _declarations as c
from ._arrays import as_array
from ._combining import OPS, TRUTH
from ._counts import address_or_null, limit_of
from ._library import library, whole_number
from ._moving import fill, take_rows
from ._operands import Input, Output, axis_number, beside, comparable, deliver, other_axes, output_type
from ._places import Array, Place, Shape, locate
from ._repeats import RESULT, SOURCE, Call, repeat
from ._segments import Pieces
from ._tensors import is_compiled, outside_graphs
from ._types import TYPES, ItemType, common_type, item_type

INDEX = TYPES["int64"]


def _bound(
    call: str,
    place: Place,
    ordered: Input,
    needles: Input | None,
    shape: Shape,
    out: Array | None,
    device_n: Array | None,
) -> Array:
    ordered.require_one_dimension()
    limit, item = limit_of(place, device_n), output_type(place, None, out, INDEX)
    if not item.is_integer or item.size < 4:
        raise TypeError(f"`out` holds {item.name}; it must hold 32- or 64-bit integers")
    result = Output(place, shape, item, out, in_place_of=needles, apart_from=[ordered, limit])
    searched = (ordered.item.code, item.code, ordered.address, ordered.count)
    sought = (address_or_null(needles), result.address, needles.count if needles else shape[0])
    with place.queue() as queue:
        getattr(library(), call)(queue, *searched, *sought, c.Options(device_n=address_or_null(limit)))
    return result.finish()


def _lone_needle(place: Place, number: float, among: ItemType) -> Array:
    """An integer takes the items' type if it can, which saves converting them all."""
    place.will_copy("v")
    item = item_type(np.asarray(number).dtype)
    if item.kind != "float" and among.kind != "float":
        with suppress(ValueError):
            among.pack("v", number)
            item = among
    return fill(place.empty((), item), number)


def searchsorted(
    a: Array,
    v: Array | float,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
    *,
    out: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """As numpy.searchsorted: how many of the sorted `a` are below each of `v`, or for "right" not above.

    The result is int64, unless `out` holds other integers of 32 or 64 bits. `device_n` limits `a`.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side is {side!r}; it must be 'left' or 'right'")
    if out is None and device_n is None and sorter is None and is_compiled(a, v):
        from . import _plain_operators

        return _plain_operators.searchsorted(a, v, side)
    return search(a, v, side, sorter, out, device_n)


@outside_graphs
def search(
    a: Array, v: Array, side: str, sorter: Array | None, out: Array | None, device_n: Array | None
) -> Array:
    place, a = locate("a", a)
    place.queue()  # refuses the wrong device before anything is copied
    if sorter is not None:
        sorter = beside(place, "sorter", sorter)
        if tuple(sorter.shape) != tuple(a.shape):
            raise ValueError(f"`sorter` has the shape {tuple(sorter.shape)}, and `a` has {tuple(a.shape)}")
        place.will_copy("a")
        a = take_rows(a, sorter, True, None, None)
    is_number = isinstance(v, int | float | np.generic)
    needles = _lone_needle(place, v, item_type(a.dtype)) if is_number else beside(place, "v", v)
    item = common_type(item_type(a.dtype), item_type(needles.dtype))
    sought = comparable(place, "v", needles, item)
    call = "wf_lower_bound" if side == "left" else "wf_upper_bound"
    return _bound(call, place, comparable(place, "a", a, item), sought, sought.shape, out, device_n)


@outside_graphs
def cell_offsets(cells: Array, n: int, *, out: Array | None = None, device_n: Array | None = None) -> Array:
    """Sorted cell numbers as the offsets of cells 0 to n - 1: searchsorted(cells, arange(n + 1))."""
    place, cells = locate("cells", cells)
    place.queue()
    ordered = Input(place, "cells", cells)
    if ordered.item.kind not in ("signed", "unsigned"):
        raise TypeError(f"`cells` holds {ordered.item.name}; it must hold integers")
    return _bound("wf_lower_bound", place, ordered, None, (whole_number("n", n, 48) + 1,), out, device_n)


def _extreme_arguments(
    op: str, source: Input, pieces: Pieces, arrays: tuple[int | None, ...]
) -> tuple[Any, ...]:
    truth = TRUTH if source.item.kind == "bool" else None
    options = c.Options(width=pieces.width, device_n=address_or_null(pieces.limit), map=truth)
    return source.item.code, OPS[op], *arrays, pieces.rows, pieces.segments, options


def _describe_extreme(x: Array, axis: int | None, op: str) -> Call:
    place = locate("x", x)[0]
    queue, source = place.queue(), Input(place, "x", x)
    pieces = Pieces(place, source, axis, None)
    arguments = _extreme_arguments(op, source, pieces, (SOURCE, None, RESULT))
    return Call(queue, "wf_arg_reduce", arguments, pieces.reduced, INDEX)


@outside_graphs
def find_extremes(
    op: str, x: Array, axis: int | None, offsets: Array | None, device_n: Array | None, with_values: bool
) -> tuple[Array | None, Array]:
    """Values that nobody keeps are not written, since a captured graph would go on writing their memory."""
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    pieces = Pieces(place, source, axis, offsets, device_n)
    values = Output(place, pieces.reduced, source.item) if with_values else None
    indices = Output(place, pieces.reduced, INDEX)
    arrays = (source.address, values.address if values else None, indices.address)
    with queue as handle:
        library().wf_arg_reduce(handle, *_extreme_arguments(op, source, pieces, arrays))
    if pieces.offsets and place.device is None:
        queue.wait()  # raises bad offsets at once
    return values.finish() if values else None, indices.finish()


def arg_reduce(
    x: Array,
    op: Literal["min", "max"],
    axis: int | None = None,
    *,
    offsets: Array | None = None,
    device_n: Array | None = None,
) -> tuple[Array, Array]:
    """The first NaN, or else the first smallest or largest item, and its int64 index along the axis.

    With `offsets`, as in `reduce`, the index counts from the segment's start. Where there are no items, the
    results are the operator's identity and -1.
    """
    if op not in ("min", "max"):
        raise ValueError(f"op is {op!r}; it must be 'min' or 'max'")
    return find_extremes(op, x, axis, offsets, device_n, with_values=True)


def _index_of(
    op: Literal["min", "max"],
    x: Array,
    axis: int | None,
    out: Array | None,
    keepdims: bool,
    offsets: Array | None,
    device_n: Array | None,
) -> Array:
    is_plain = out is None and offsets is None and device_n is None and not keepdims
    if is_plain and (result := repeat(_describe_extreme, x, axis, op)) is not None:
        return result
    x = as_array("x", x)
    shape = tuple(x.shape)
    axes = range(len(shape)) if axis is None else [axis_number("x", shape or (1,), axis)][: len(shape)]
    if offsets is None and any(shape[each] == 0 for each in axes):
        raise ValueError(f"`x` has the shape {shape}, so arg{op} has no items to choose from")
    if out is not None and not output_type(locate("x", x)[0], None, out, INDEX).is_integer:
        raise TypeError("`out` must hold integers")
    axis = axis if shape else None
    if offsets is None and device_n is None and is_compiled(x):
        from . import _plain_operators

        indices = _plain_operators.arg_extreme(x, op, axis)
    else:
        indices = find_extremes(op, x, axis, offsets, device_n, with_values=False)[1]
    if keepdims and offsets is None:
        others = other_axes(len(shape), axes)
        indices = indices.reshape([length if i in others else 1 for i, length in enumerate(shape)])
    return deliver(indices, out)


def argmin(
    x: Array,
    axis: int | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    offsets: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """As numpy.argmin. `offsets` and `device_n` are as in `arg_reduce`."""
    return _index_of("min", x, axis, out, keepdims, offsets, device_n)


def argmax(
    x: Array,
    axis: int | None = None,
    out: Array | None = None,
    *,
    keepdims: bool = False,
    offsets: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """As numpy.argmax. `offsets` and `device_n` are as in `arg_reduce`."""
    return _index_of("max", x, axis, out, keepdims, offsets, device_n)
