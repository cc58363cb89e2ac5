"""Runs of equal keys, and the scans and reductions that take each run alone."""

import ctypes
from typing import NamedTuple

from . import _declarations as c
from ._combining import Combining, Op
from ._counts import Count, address_or_null, limit_of
from ._library import library
from ._operands import Input, Output, companion, comparable, require_same_struct
from ._places import Array, Place, locate
from ._tensors import outside_graphs
from ._types import TYPES
from ._user_types import Operator

INDEX = TYPES["int64"]


class Runs(NamedTuple):
    keys: Array
    offsets: Array
    lengths: Array


def _located(keys: Array) -> tuple[Place, Input]:
    place, keys = locate("keys", keys)
    place.queue()  # refuses the wrong device before anything is copied
    found = comparable(place, "keys", keys)
    found.require_one_dimension()
    return place, found


def _rows_for(place: Place, keys: Input, x: Array) -> tuple[Input, int]:
    source = companion(place, "x", x)
    rows, width = source.rows_and_width()
    if rows != keys.count:
        raise ValueError(
            f"`x` has the shape {source.shape}; it must have a row for each of {keys.count} keys"
        )
    return source, width


@outside_graphs
def runs(keys: Array, *, count: Array | None = None, device_n: Array | None = None) -> Runs:
    """The first key of each run of equal neighbours, its start, and its length. Each NaN is a run.

    `offsets` ends with the last run's end, as `reduce` takes it. `count` and `device_n` are as in `select`,
    and the offsets past the count are len(keys).
    """
    place, source = _located(keys)
    n, found, limit = source.count, Count(place, count), limit_of(place, device_n)
    firsts, lengths = Output(place, (n,), source.item), Output(place, (n,), INDEX)
    offsets = Output(place, (n + 1,), INDEX)
    found.prepare(firsts, lengths)
    arrays = (source.address, firsts.address, offsets.address, lengths.address)
    options = c.Options(device_n=address_or_null(limit))
    with place.queue() as queue:
        if found.stays:
            library().wf_fill(
                queue, INDEX.code, ctypes.byref(ctypes.c_int64(n)), offsets.address, n + 1, None
            )
        library().wf_runs(queue, source.item.code, INDEX.code, *arrays, n, found.address, options)
    return Runs(found.finish(firsts), found.finish(offsets, extra=1), found.finish(lengths))


@outside_graphs
def count_runs(keys: Array, *, device_n: Array | None = None) -> Array:
    """len(unique_consecutive(keys)), with no wait. On a GPU it is a 0-d array."""
    place, source = _located(keys)
    limit, count = limit_of(place, device_n), Output(place, (), INDEX)
    options = c.Options(device_n=address_or_null(limit))
    with place.queue() as queue:
        library().wf_unique(
            queue, source.item.code, source.address, None, source.count, count.address, options
        )
    return count.finish()


@outside_graphs
def reduce_by_key(
    keys: Array,
    x: Array,
    op: Op | Operator = "sum",
    *,
    initial: object = None,
    dtype: object = None,
    count: Array | None = None,
    device_n: Array | None = None,
) -> tuple[Array, Array]:
    """The first key of each run of equal neighbours, and `reduce` of its rows of `x` along the first axis.

    `count` and `device_n` are as in `select`.
    """
    place, by = _located(keys)
    source, width = _rows_for(place, by, x)
    found, limit = Count(place, count), limit_of(place, device_n)
    how = Combining(place, source, op, initial, dtype, None, width, limit)
    firsts, result = Output(place, by.shape, by.item), Output(place, source.shape, how.item)
    found.prepare(firsts, result)
    with place.queue() as queue:
        if width == 0:  # which C would take for 1
            options = c.Options(device_n=address_or_null(limit))
            library().wf_unique(
                queue, by.item.code, by.address, firsts.address, by.count, found.address, options
            )
        else:
            types = (by.item.code, how.type, how.op)
            arrays = (by.address, source.address, firsts.address, result.address)
            library().wf_reduce_by_key(queue, *types, *arrays, by.count, found.address, how.options)
    return found.finish(firsts), found.finish(result)


@outside_graphs
def scan_by_key(
    keys: Array,
    x: Array,
    op: Op | Operator = "sum",
    *,
    exclusive: bool = False,
    initial: object = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """`scan` along the first axis of `x`, starting again from `initial` at each run of equal keys."""
    place, by = _located(keys)
    source, width = _rows_for(place, by, x)
    limit = limit_of(place, device_n)
    how = Combining(place, source, op, initial, dtype, out, width, limit)
    require_same_struct(place, out, how.item)
    result = Output(place, source.shape, how.item, out, in_place_of=source, apart_from=[by, limit])
    if limit:
        result.prefill()
    call = library().wf_exclusive_scan_by_key if exclusive else library().wf_inclusive_scan_by_key
    types, rows = (by.item.code, how.type, how.op), by.count if width > 0 else 0
    with place.queue() as queue:
        call(queue, *types, by.address, source.address, result.address, rows, how.options)
    return result.finish()
