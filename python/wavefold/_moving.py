"""Gathers, fills and sequences."""

import ctypes
import math
import operator

from . import _declarations as c
from ._counts import address_or_null, limit_of
from ._library import library
from ._operands import Input, Output, companion, output_type
from ._places import Array, Place, locate, place_of
from ._tensors import outside_graphs
from ._types import ItemType, item_type

COLUMNS_A_CALL = 64


def _indices(place: Place, indices: Array) -> Input:
    found = companion(place, "indices", indices)
    if found.count > 0:  # an empty list holds floats
        found.require_index_type()
    return found


def _gather(place: Place, indices: Input, n: int, columns: list[c.Column], limit: Input | None) -> None:
    queue, options = place.queue(), c.Options(device_n=address_or_null(limit))
    columns = [column for column in columns if column.item_bytes > 0]
    chosen = (indices.item.code if indices.count > 0 else c.WF_I64, indices.address, indices.count)
    for start in range(
        0, max(len(columns), 1), COLUMNS_A_CALL
    ):  # with no columns, it still checks the indices
        some = columns[start : start + COLUMNS_A_CALL]
        with queue as handle:
            library().wf_gather(handle, *chosen, (c.Column * len(some))(*some), len(some), n, options)
    if place.device is None:
        queue.wait()  # raises a bad index at once


def take_rows(x: Array, indices: Array, flatten: bool, out: Array | None, device_n: Array | None) -> Array:
    """Along the first axis, with no negative index."""
    place, x = locate("x", x)
    source, chosen, limit = Input(place, "x", x), _indices(place, indices), limit_of(place, device_n)
    rows, *row = (source.count,) if flatten else source.shape
    item = output_type(place, x.dtype, out, source.item)
    result = Output(place, (*chosen.shape, *row), item, out, apart_from=[source, chosen, limit])
    if limit:
        result.prefill()
    _gather(
        place, chosen, rows, [c.Column(source.address, result.address, item.size * math.prod(row))], limit
    )
    return result.finish()


@outside_graphs
def gather(indices: Array, *arrays: Array, device_n: Array | None = None) -> tuple[Array, ...]:
    """x[indices] for each x of `arrays`, which share the reading of the indices. None may be negative."""
    if not arrays:
        raise TypeError("gather takes the indices and then at least one array")
    place, indices = locate("indices", indices)
    place.queue()
    chosen, limit = _indices(place, indices), limit_of(place, device_n)
    sources = [companion(place, f"arrays[{i}]", x) for i, x in enumerate(arrays)]
    results, columns = [], []
    for source in sources:
        rows, width = source.rows_and_width()
        if rows != sources[0].shape[0]:
            raise ValueError(f"`{source.name}` has {rows} rows, and `arrays[0]` has {sources[0].shape[0]}")
        result = Output(place, (*chosen.shape, *source.shape[1:]), source.item)
        if limit:
            result.prefill()
        results.append(result)
        columns.append(c.Column(source.address, result.address, source.item.size * width))
    _gather(place, chosen, rows, columns, limit)
    return tuple(result.finish() for result in results)


def _target(out: Array) -> tuple[Place, ItemType]:
    place = place_of("out", out)
    if place is None:
        raise TypeError(f"`out` is a {type(out).__name__}; it must be a NumPy, CuPy or PyTorch array")
    return place, item_type(out.dtype)


def _write(call: str, out: Array, device_n: Array | None, *values: object) -> Array:
    place, item = _target(out)
    queue, limit = place.queue(), limit_of(place, device_n)
    result = Output(place, tuple(out.shape), item, out, apart_from=[limit])
    if limit:
        result.prefill()
    options = c.Options(device_n=address_or_null(limit))
    with queue as handle:
        getattr(library(), call)(handle, item.code, *values, result.address, math.prod(out.shape), options)
    return result.finish()


@outside_graphs
def fill(out: Array, value: float, *, device_n: Array | None = None) -> Array:
    """Sets every item of `out` to `value`, and returns `out`."""
    return _write("wf_fill", out, device_n, _target(out)[1].pack("value", value))


def _as_int64(name: str, value: int) -> ctypes.c_int64:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}; it must be an integer")
    if not -(1 << 63) <= operator.index(value) < 1 << 64:
        raise ValueError(f"{name} is {value}, which does not fit 64 bits")
    return ctypes.c_int64(operator.index(value))


@outside_graphs
def sequence(out: Array, first: int = 0, step: int = 1, *, device_n: Array | None = None) -> Array:
    """Sets item i of the flattened `out` to first + i * step, and returns `out`. Its integers wrap."""
    item = _target(out)[1]
    if item.kind not in ("signed", "unsigned"):
        raise TypeError(f"`out` holds {item.name}; a sequence needs integers")
    return _write("wf_sequence", out, device_n, _as_int64("first", first), _as_int64("step", step))
