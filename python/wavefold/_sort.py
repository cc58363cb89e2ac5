"""Stable sorts along any axis. C sorts rows, so another axis is swapped with the last, in a copy."""

import math
from typing import Any

from ._declarations import Segments
from ._functions import Code, bound
from ._library import library, whole_number
from ._operands import Input, Output, axis_number, claim, companion, output_type
from ._places import Array, Place, Shape, locate
from ._repeats import RESULT, SOURCE, Call, repeat
from ._tensors import is_compiled, outside_graphs
from ._types import TYPES, item_type

_INDEX = TYPES["int64"]


def _as_keys(place: Place, x: Array) -> Array:
    return place.truths(x) if item_type(x.dtype).kind == "bool" and x.ndim > 0 else x


class _Rows:
    """`x` as the rows that are sorted."""

    def __init__(self, x: Array, axis: int | None) -> None:
        self.place, x = locate("x", x)
        self.queue = self.place.queue()
        number = None if axis is None else axis_number("x", tuple(x.shape), axis)
        self._swapped = None if number is None or number == len(x.shape) - 1 else number
        self.source = Input(self.place, "x", self.swap(_as_keys(self.place, x)))
        self.shape: Shape = (self.source.count,) if axis is None else self.source.shape
        self.segments = Segments(count=math.prod(self.shape[:-1]))

    def swap(self, array: Array) -> Array:
        """From the user's axes to these rows, or back."""
        return array if self._swapped is None else array.swapaxes(self._swapped, -1)

    def call(
        self, descending: bool, source: int, keys: int | None, places: int | None
    ) -> tuple[str, tuple[Any, ...]]:
        """The C function that gives either the keys or their places, and its arguments after the queue."""
        key_type, order, n = self.source.item.code, int(bool(descending)), self.source.count
        pairs = (key_type, _INDEX.code, order, source, keys, None, places, n)
        if self.segments.count != 1:
            return "wf_segmented_sort", (*pairs, self.segments, None)
        if keys is None:
            return "wf_sort_pairs", (*pairs, None)
        return "wf_sort", (key_type, order, source, keys, n, None)

    def sort(self, descending: bool, keys: int | None, places: int | None) -> None:
        name, arguments = self.call(descending, self.source.address, keys, places)
        with self.queue as handle:
            getattr(library(), name)(handle, *arguments)


def _describe_sort(x: Array, axis: int | None, variant: tuple[bool, bool]) -> Call | None:
    descending, gives_places = variant
    if axis not in (None, -1, x.ndim - 1) or item_type(x.dtype).kind == "bool":
        return None
    rows = _Rows(x, axis)
    if gives_places:
        return Call(rows.queue, *rows.call(descending, SOURCE, None, RESULT), rows.shape, _INDEX)
    return Call(rows.queue, *rows.call(descending, SOURCE, RESULT, None), rows.shape, rows.source.item)


def _require_known(kind: str | None) -> None:
    if kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        raise ValueError(f"kind is {kind!r}; it must be 'quicksort', 'mergesort', 'heapsort' or 'stable'")


def sort(
    x: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    out: Array | None = None,
) -> Array:
    """A stable sort, in which -0 equals +0 and every NaN is above +inf.

    `x` is flattened if `axis` is None. `out` may be `x`. NumPy's `kind` and `stable` change nothing.
    """
    _require_known(kind)
    if out is None and (result := repeat(_describe_sort, x, axis, (bool(descending), False))) is not None:
        return result
    if out is None and is_compiled(x):
        from . import _plain_operators

        return _plain_operators.sort(x, axis, descending, False)
    return sorted_items(x, axis, descending, out)


@outside_graphs
def sorted_items(x: Array, axis: int | None, descending: bool, out: Array | None) -> Array:
    rows = _Rows(x, axis)
    item = output_type(rows.place, rows.source.array.dtype, out, rows.source.item)
    if out is not None and axis is not None:
        claim(rows.place, out, tuple(locate("x", x)[1].shape))
    result = Output(
        rows.place, rows.shape, item, None if out is None else rows.swap(out), in_place_of=rows.source
    )
    rows.sort(descending, result.address, None)
    done = result.finish()
    return rows.swap(done) if out is None else out


def argsort(
    x: Array,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """The int64 indices along the axis that `sort` takes its items from."""
    _require_known(kind)
    if (result := repeat(_describe_sort, x, axis, (bool(descending), True))) is not None:
        return result
    if is_compiled(x):
        from . import _plain_operators

        return _plain_operators.sort(x, axis, descending, True)
    return sorted_places(x, axis, descending)


@outside_graphs
def sorted_places(x: Array, axis: int | None, descending: bool) -> Array:
    x = locate("x", x)[1]
    rows = _Rows(x if x.ndim else x.reshape(1), axis)
    places = Output(rows.place, rows.shape, _INDEX)
    rows.sort(descending, None, places.address)
    return rows.swap(places.finish())


def top_k(x: Array, k: int, axis: int | None = -1, *, largest: bool = True) -> tuple[Array, Array]:
    """The k largest or smallest items along the axis, in order, and their int64 indices. Of equal items, the
    first are taken."""
    if is_compiled(x):
        from . import _plain_operators

        found: tuple[Array, Array] = _plain_operators.top_k(x, k, axis, largest)
        return found
    return first_of_sort(x, k, axis, largest)


@outside_graphs
def first_of_sort(x: Array, k: int, axis: int | None, largest: bool) -> tuple[Array, Array]:
    rows = _Rows(x, axis)
    source, k = rows.source, whole_number("k", k, 63)
    if not 0 <= k <= rows.shape[-1]:
        raise ValueError(f"k is {k}; it must be from 0 to {rows.shape[-1]}, the length of the axis")
    items, places = (Output(rows.place, (*rows.shape[:-1], k), item) for item in (source.item, _INDEX))
    arrays = (source.address, items.address, places.address, source.count)
    with rows.queue as handle:
        library().wf_top_k(handle, source.item.code, bool(largest), *arrays, k, rows.segments, None)
    return rows.swap(items.finish()), rows.swap(places.finish())


@outside_graphs
def sort_pairs(keys: Array, values: Array, *, descending: bool = False) -> tuple[Array, Array]:
    """`sort(keys)`, and the values in that order. Both have one dimension."""
    place, keys = locate("keys", keys)
    queue = place.queue()
    keys_in, values_in = Input(place, "keys", _as_keys(place, keys)), companion(place, "values", values)
    keys_in.require_one_dimension()
    if values_in.shape != keys_in.shape:
        raise ValueError(f"`values` has the shape {values_in.shape}, and `keys` has {keys_in.shape}")
    keys_out = Output(place, keys_in.shape, keys_in.item)
    values_out = Output(place, values_in.shape, values_in.item)
    types = (keys_in.item.code, values_in.item.code)
    arrays = (keys_in.address, keys_out.address, values_in.address, values_out.address)
    with queue as handle:
        library().wf_sort_pairs(handle, *types, bool(descending), *arrays, keys_in.count, None)
    return keys_out.finish(), values_out.finish()


@outside_graphs
def sort_by(x: Array, less: Code, *, out: Array | None = None) -> Array:
    """A stable sort of one dimension, of any dtype, by a lambda `(T a, T b, ...)`. `out` may be `x`."""
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", _as_keys(place, x))
    source.require_one_dimension()
    result = Output(
        place, source.shape, output_type(place, x.dtype, out, source.item), out, in_place_of=source
    )
    arrays = (source.address, result.address, source.count)
    with queue as handle:
        library().wf_sort_by(handle, source.item.code, bound(place, "less", less), *arrays, None)
    return result.finish()
