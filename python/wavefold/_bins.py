"""Sums that no order changes: each is exact, and rounded once."""

import ctypes
import math
import operator
from typing import Any

import numpy as np

from . import _declarations as c
from ._combining import TRUTH
from ._library import library
from ._operands import Input, Output, axis_number, companion, comparable, output_type, require_place
from ._places import Array, Place, PyTorch, locate, place_of
from ._scans import reduce
from ._search import searchsorted
from ._segments import Pieces
from ._tensors import needs_operator, outside_graphs
from ._types import TYPES, ItemType, item_type


def _converted(place: Place, name: str, value: object, item: ItemType) -> Input:
    return comparable(place, name, require_place(place, name, value), item)


def _indices(place: Place, name: str, value: object) -> Input:
    found = companion(place, name, value)
    if found.item.kind in ("float", "struct") and found.count > 0:
        raise TypeError(f"`{name}` holds {found.item.name}; it must hold integers")
    is_ready = found.item.is_integer and found.item.size >= 4
    return found if is_ready else _converted(place, name, value, TYPES["int32"])


def _options(source: ItemType, result: ItemType, **others: int) -> c.Options:
    return c.Options(out_type=result.code, map=TRUTH if source.kind == "bool" else None, **others)


def fsum(
    x: Array,
    axis: int | None = None,
    *,
    offsets: Array | None = None,
    initial: float | None = None,
    dtype: object = None,
    out: Array | None = None,
) -> Array:
    """As math.fsum: the exact sum of `initial` and the items, rounded once, to `dtype`.

    `dtype` defaults to that of `x`, or float64 for integers. Items are not converted to it first.
    `axis` and `offsets` are as in `reduce`.
    """
    if out is None and needs_operator(x):
        from . import _operators

        return _operators.combine("reduce", x, "exact", axis, offsets, initial, dtype)
    return exact_sum(x, axis, offsets, initial, dtype, out)


@outside_graphs
def exact_sum(
    x: Array, axis: int | None, offsets: Array | None, initial: float | None, dtype: object, out: Array | None
) -> Array:
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    item = output_type(place, dtype, out, source.item if source.item.kind == "float" else TYPES["float64"])
    if item.kind != "float":
        raise TypeError(
            f"the result would be {item.name}; fsum gives floats, and `sum` is exact for integers"
        )
    pieces = Pieces(place, source, axis, offsets)
    options = _options(source.item, item, width=pieces.width)
    if initial is not None:
        init = ctypes.create_string_buffer(item.pack("initial", initial))
        options.init = ctypes.addressof(init)
    result = Output(place, pieces.reduced, item, out, apart_from=[source, pieces.offsets])
    arguments = (source.item.code, c.WF_EXACT_SUM, source.address, result.address, pieces.rows)
    with queue as handle:
        if pieces.segments is None:
            library().wf_reduce(handle, *arguments, options)
        else:
            library().wf_segmented_reduce(handle, *arguments, pieces.segments, options)
    if pieces.offsets and place.device is None:
        queue.wait()  # raises bad offsets at once
    return result.finish()


@outside_graphs
def bincount(x: Array, weights: Array | None = None, minlength: int = 0) -> Array:
    """As numpy.bincount or torch.bincount, with exact sums of weights. It waits, to find the length."""
    place, x = locate("x", x)
    queue = place.queue()
    indices = _indices(place, "x", x)
    indices.require_one_dimension()
    bins = operator.index(minlength)
    if bins < 0:
        raise ValueError(f"minlength is {minlength}; it must not be negative")
    items = None if weights is None else companion(place, "weights", weights)
    if items and items.shape != indices.shape:
        raise ValueError(f"`weights` has the shape {items.shape}, and `x` has {indices.shape}")
    if indices.count > 0:
        if (lowest := int(reduce(x, "min"))) < 0:
            raise ValueError(f"`x` holds {lowest}; it must have no negative item")
        bins = max(bins, int(reduce(x, "max")) + 1)
    keeps_type = items and items.item.name == "float32" and isinstance(place, PyTorch)
    item = TYPES["int64" if items is None else "float32" if keeps_type else "float64"]
    given = items.item if items else item
    result = Output(place, (bins,), item)
    arrays = (indices.address, items.address if items else None, indices.count, result.address, bins)
    with queue as handle:
        library().wf_scatter_reduce(
            handle, given.code, c.WF_SUM, indices.item.code, *arrays, _options(given, item)
        )
    return result.finish()


def _edges_of(x: Array, source: Input, bins: Any, limits: tuple[float, float] | None) -> Array:
    """NumPy's own, on the host. It needs only the items' type and their extremes."""
    if isinstance(bins, str | float):
        raise TypeError(f"bins is {bins!r}; it must be a number of bins, or their edges")
    if place_of("bins", bins) and not isinstance(bins, np.ndarray):
        bins = bins.tolist()
    has_extremes = limits is None and np.ndim(bins) == 0 and source.count > 0
    extremes = [reduce(x, "min").item(), reduce(x, "max").item()] if has_extremes else []
    name = {"bfloat16": "float32", "bool": "uint8"}.get(source.item.name, source.item.name)
    return np.histogram_bin_edges(np.array(extremes, name), bins, limits)


@outside_graphs
def histogram(
    x: Array, bins: Any = 10, range: tuple[float, float] | None = None, *, weights: Array | None = None
) -> tuple[Array, Array]:
    """As numpy.histogram: the counts, or the exact sums of `weights`, and the bins' edges.

    `bins` is a number, or the edges. With a number and no `range`, it waits to find the extremes of `x`.
    """
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    if source.item.kind == "bool":
        source = _converted(place, "x", x, TYPES["uint8"])
    items = None if weights is None else companion(place, "weights", weights)
    if items and items.item.kind == "bool":
        items = _converted(place, "weights", weights, TYPES["int64"])
    if items and items.shape != source.shape:
        raise ValueError(f"`weights` has the shape {items.shape}, and `x` has {source.shape}")
    edges = _edges_of(x, source, bins, range)
    if len(edges) < 2:
        raise ValueError("`bins` must have two edges at least")
    if (
        edges.dtype.name == source.item.name
        and edges.dtype.kind in "iu"
        and max(-int(edges[0]), int(edges[-1])) >> 53
    ):
        # Doubles would round these, so each item's bin is found among the integers.
        ends = edges[:-1] if edges[-1] == np.iinfo(edges.dtype).max else np.append(edges[:-1], edges[-1:] + 1)
        place.will_copy("bins")
        numbers = searchsorted(place.upload(ends), x, "right")
        return histogram(numbers, len(edges) - 1, (0.5, len(edges) - 0.5), weights=weights)[0], place.upload(
            edges
        )
    described = c.Bins(count=len(edges) - 1, low=edges[0], high=edges[-1])
    are_even = np.isfinite(described.high - described.low) and described.low < described.high
    if not (are_even and np.array_equal(edges, np.linspace(described.low, described.high, len(edges)))):
        place.will_copy("bins")
        doubles = place.upload(edges.astype(np.float64))
        described.edges = place.address(doubles)
    item = items.item if items else TYPES["int64"]
    result = Output(place, (described.count,), item)
    arrays = (source.address, items.address if items else None, source.count)
    with queue as handle:
        library().wf_histogram(handle, source.item.code, item.code, *arrays, described, result.address, None)
    if described.edges and place.device is None:
        queue.wait()  # raises a NaN among the edges at once
    return result.finish(), place.upload(edges)


def index_add(
    x: Array, dim: int, index: Array, source: Array, *, alpha: float = 1, out: Array | None = None
) -> Array:
    """As torch.index_add: `x`, with slice i of alpha * `source` along `dim` added to slice index[i].

    Each result is the exact sum, rounded once. `out` may be `x`. An index that is negative or too large
    raises IndexError: on a GPU, from a later call or from `synchronize`.
    """
    if out is None and needs_operator(x, source):
        from . import _operators

        return _operators.index_add(x, dim, index, source, alpha)
    return add_slices(x, dim, index, source, alpha, out)


@outside_graphs
def add_slices(x: Array, dim: int, index: Array, source: Array, alpha: float, out: Array | None) -> Array:
    place, x = locate("x", x)
    queue = place.queue()
    dim = axis_number("x", tuple(x.shape), dim)
    item = output_type(place, x.dtype, out, item_type(x.dtype))
    indices, given = _indices(place, "index", index), companion(place, "source", source)
    indices.require_one_dimension()
    shape = tuple(x.shape)
    if given.shape != (wanted := (*shape[:dim], indices.count, *shape[dim + 1 :])):
        raise ValueError(f"`source` has the shape {given.shape}; it must have {wanted}")
    if given.item != item or item.kind == "bool":
        raise TypeError(
            f"`source` holds {given.item.name}, and `x` {item.name}; they must hold one type of number"
        )
    if out is not None and tuple(out.shape) != shape:
        raise ValueError(f"`out` has the shape {tuple(out.shape)}, and the result has {shape}")
    item.pack("alpha", alpha)  # refuses a fraction for integers
    if alpha != 1 or dim > 0:
        place.will_copy("source")
        with place.selected():
            source = locate("source", source)[1]
            given = Input(place, "source", (source if alpha == 1 else source * alpha).swapaxes(0, dim))

    # C moves rows, so `dim` comes first.
    is_in_place = out is x
    out = place.empty(shape, item) if out is None else out
    rows = out.swapaxes(0, dim) if dim > 0 else out
    result = Output(place, tuple(rows.shape), item, rows, apart_from=[given, indices])
    if not is_in_place or result.address != place.address(x):
        result.fill(x.swapaxes(0, dim))
    options = c.Options(accumulate=1, width=math.prod(rows.shape[1:]))
    if options.width > 0:
        arrays = (indices.address, given.address, indices.count, result.address, shape[dim])
        with queue as handle:
            library().wf_scatter_reduce(handle, item.code, c.WF_SUM, indices.item.code, *arrays, options)
    if place.device is None:
        queue.wait()  # raises a bad index at once
    result.finish()
    return out
