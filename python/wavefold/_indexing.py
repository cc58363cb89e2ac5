"""NumPy's functions that cut arrays up and put them together: take, diff, nonzero and unique."""

import math
import operator
from typing import Any, Literal

from . import _declarations as c
from ._arrays import along, as_array, as_pairs, from_pairs, is_complex, module_of, permuted
from ._counts import Count
from ._errors import BadIndexError
from ._library import library
from ._moving import sequence, take_rows
from ._operands import Input, Output, axis_number, beside, comparable, copy_of, deliver
from ._places import Array, Place, locate
from ._scans import adjacent_difference, scan
from ._select import count_selected, distinct_items
from ._sort import argsort
from ._tensors import needs_operator, outside_graphs
from ._types import TYPES, dtype_name, item_type

INDEX = TYPES["int64"]


def _positions(place: Place, indices: Array, n: int, mode: str) -> Array:
    """As C takes them. One that is out of range stays as it is, for C to report."""
    item, count = item_type(indices.dtype), math.prod(indices.shape)
    if count == 0:
        return indices
    if not (item.is_integer or item.kind == "bool"):
        raise TypeError(f"`indices` holds {item.name}; it must hold integers")
    if n == 0:
        raise BadIndexError("cannot do a non-empty take from an empty axis", "WF_ERROR_ARGUMENT")
    if mode == "raise" and item.size >= 4 and (item.kind == "unsigned" or not place.may_copy()):
        return indices
    if item.size < 4 or item.kind == "unsigned" or n >= 1 << 31:
        indices = comparable(place, "indices", indices, INDEX).array
    place.will_copy("indices")
    with place.selected():
        if mode == "raise":
            return module_of(indices).where((indices < 0) & (indices >= -n), indices + n, indices)
        return indices % n if mode == "wrap" else indices.clip(0, n - 1)


@outside_graphs
def take_along(
    x: Array, indices: Array, axis: int | None, out: Array | None, mode: str, device_n: Array | None
) -> Array:
    place, x = locate("x", x)
    place.queue()  # refuses the wrong device before anything is copied
    shape = tuple(x.shape)
    number = 0 if axis is None else axis_number("x", shape or (1,), axis)
    axis = axis if shape else None
    n = math.prod(shape) if axis is None else shape[number]
    indices = _positions(place, beside(place, "indices", indices), n, mode)
    if number == 0:
        return take_rows(x, indices, axis is None, out, device_n)
    if device_n is not None:
        raise ValueError(f"axis is {axis}; with `device_n` it must be 0 or None")
    before, after = range(number), range(number + 1, len(shape))
    rows = take_rows(permuted(x, [number, *before, *after]), indices, False, None, None)
    k = rows.ndim - len(shape) + 1  # the indices' dimensions
    moved = permuted(rows, [*range(k, k + number), *range(k), *range(k + number, rows.ndim)])
    if out is not None and item_type(as_array("out", out).dtype) != item_type(x.dtype):
        raise TypeError(f"`out` holds {out.dtype}, and the result is {x.dtype}")
    return copy_of(place, moved, item_type(x.dtype), None) if out is None else deliver(moved, out)


def _take_complex(
    x: Array, indices: Array, axis: Any, out: Array | None, mode: Any, device_n: Array | None
) -> Array:
    number = 0 if axis is None else axis_number("x", tuple(x.shape) or (1,), axis)
    pairs = as_pairs(x).reshape(math.prod(x.shape), 2) if axis is None or x.ndim == 0 else as_pairs(x)
    if out is not None and dtype_name(as_array("out", out).dtype) != dtype_name(x.dtype):
        raise TypeError(f"`out` holds {out.dtype}, and the result is {x.dtype}")
    if out is not None and device_n is not None:
        raise TypeError("complex numbers take `out` or `device_n`, and not both")
    return deliver(from_pairs(take(pairs, indices, number, None, mode, device_n=device_n)), out)


def take(
    x: Array,
    indices: Array,
    axis: int | None = None,
    out: Array | None = None,
    mode: Literal["raise", "wrap", "clip"] = "raise",
    *,
    device_n: Array | None = None,
) -> Array:
    """As numpy.take. Any axis but the first costs copies. `device_n` limits the flattened `indices`.

    An index that is out of range raises IndexError: on a GPU, from a later call or from `synchronize`.
    """
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode is {mode!r}; it must be 'raise', 'wrap' or 'clip'")
    x = as_array("x", x)
    if is_complex(x):
        return _take_complex(x, indices, axis, out, mode, device_n)
    if out is None and device_n is None and needs_operator(x):
        from . import _operators

        return _operators.take(x, indices, axis, mode)
    return take_along(x, indices, axis, out, mode, device_n)


@outside_graphs
def _extended(place: Place, x: Array, axis: int, prepend: object, append: object) -> Array:
    parts = []
    for name, value in (("prepend", prepend), ("x", x), ("append", append)):
        if value is not None:
            part = beside(place, name, value)
            edge = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
            if part.ndim > 0 and (*part.shape[:axis], 1, *part.shape[axis + 1 :], part.ndim) != (
                *edge,
                x.ndim,
            ):
                raise ValueError(
                    f"`{name}` has the shape {tuple(part.shape)}; off the axis it must have {tuple(x.shape)}"
                )
            parts.append(module_of(x).broadcast_to(part, edge) if part.ndim == 0 else part)
    place.will_copy("x")
    with place.selected():
        return module_of(x).concatenate(parts, axis)


def diff(x: Array, n: int = 1, axis: int = -1, prepend: object = None, append: object = None) -> Array:
    """As numpy.diff. The result is a view, which leaves out the start of the axis."""
    if operator.index(n) == 0:
        return x
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    x = as_array("x", x)
    if x.ndim == 0:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = axis_number("x", tuple(x.shape), axis)
    if prepend is not None or append is not None:
        x = _extended(*locate("x", x), axis, prepend, append)
    result = adjacent_difference(as_pairs(x) if is_complex(x) else x, axis=axis)
    for _ in range(min(n, x.shape[axis]) - 1):  # each spoils one more item at the start
        result = adjacent_difference(result, axis=axis)
    return (from_pairs(result) if is_complex(x) else result)[along(axis, slice(n, None))]


@outside_graphs
def flatnonzero(x: Array) -> Array:
    """As numpy.flatnonzero. It waits, to learn the length."""
    place, x = locate("x", x)
    queue = place.queue()
    if not is_complex(x) and item_type(x.dtype).kind == "struct":
        raise TypeError(f"`x` holds {item_type(x.dtype).name}; pass one of its fields")
    if is_complex(x) or item_type(x.dtype).size > 1:
        with place.selected():
            x = locate("x", x != 0)[1]
    flags = Input(place, "x", x)
    length = int(count_selected(flags.array))
    result, count = Output(place, (length,), INDEX), Count(place)
    if length > 0:  # C takes a capacity of 0 for no limit
        arrays = (None, flags.address, result.address, flags.count, count.address)
        with queue as handle:
            library().wf_select(handle, INDEX.code, *arrays, c.Options(capacity=length))
    return result.finish()


@outside_graphs
def nonzero(x: Array) -> tuple[Array, ...]:
    """As numpy.nonzero: an array of indices for each axis. It waits, to learn their length."""
    place, x = locate("x", x)
    if x.ndim == 0:
        raise ValueError("nonzero is not allowed on 0-d arrays; pass x.reshape(1)")
    flat, later = flatnonzero(x), []
    with place.selected():
        for length in reversed(x.shape[1:]):
            later.append(flat % max(length, 1))
            flat = flat // max(length, 1)
    return (flat, *reversed(later))


def _order_of_rows(place: Place, rows: Array) -> Array:
    """Stable sorts by each column, from the last to the first."""
    width = rows.shape[1]
    order = argsort(rows[:, -1]) if width else sequence(place.empty((len(rows),), INDEX))
    for column in reversed(range(width - 1)):
        keys = take_rows(rows[:, column], order, False, None, None)
        order = take_rows(order, argsort(keys), False, None, None)
    return order


def _starts_a_run(place: Place, ordered: Array, equal_nan: bool) -> Array:
    """1 for each row that differs from the one before it, and else 0."""
    starts = place.empty((len(ordered),), INDEX)
    later, earlier = ordered[1:], ordered[:-1]
    with place.selected():
        differs = later != earlier
        if equal_nan:
            differs &= earlier == earlier  # only NaNs follow a NaN
        starts[:1] = 1
        place.assign(starts[1:], differs.any(1))
    return starts


@outside_graphs
def unique(
    x: Array,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    out: Array | None = None,
) -> Any:
    """As numpy.unique: the distinct items of the flattened `x`, or its distinct slices along `axis`, sorted.

    `out`, which goes with no other option, has one dimension and as many items as `x`, and may be `x`. The
    result is then a view of its start.
    """
    if axis is None and equal_nan and not (return_index or return_inverse or return_counts):
        return distinct_items(x, out)
    if out is not None:
        raise TypeError("unique takes `out` only with no other option")
    place, x = locate("x", x)
    place.queue()  # refuses the wrong device before anything is copied
    shape = tuple(x.shape)
    number = 0 if axis is None else axis_number("x", shape, axis)
    others = [each for each in range(len(shape)) if each != number]
    slices = comparable(place, "x", x if axis is None else permuted(x, [number, *others])).array
    slices = slices.reshape(-1) if axis is None else slices
    rows = slices.reshape(len(slices), math.prod(slices.shape[1:]))

    order = _order_of_rows(place, rows)
    is_start = _starts_a_run(place, take_rows(rows, order, False, None, None), equal_nan and slices.ndim == 1)
    starts = flatnonzero(is_start)
    firsts = take_rows(order, starts, False, None, None)
    distinct = take_rows(slices, firsts, False, None, None)
    results = [module_of(x).moveaxis(distinct, 0, number)]
    if return_index:
        results.append(firsts)
    with place.selected():
        if return_inverse:
            inverse = place.empty((len(rows),), INDEX)
            inverse[order] = scan(is_start, initial=-1, out=is_start)
            results.append(inverse.reshape(shape) if axis is None else inverse)
        if return_counts:
            results.append(diff(starts, append=len(rows)))
    return tuple(results) if len(results) > 1 else results[0]
