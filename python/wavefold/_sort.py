"""Stable sorts."""

from ._library import library
from ._operands import Input, Output, companion, output_type
from ._places import Array, locate


def _require_sortable(source: Input) -> None:
    if source.item.size < 4:
        raise TypeError(f"`{source.name}` holds {source.item.name}; sorts take items of 32 or 64 bits")


def sort(x: Array, axis: int | None = -1, *, descending: bool = False, out: Array | None = None) -> Array:
    """A stable sort, in which -0 equals +0 and every NaN is above +inf.

    `x` has one dimension, or is flattened if `axis` is None. `out` may be `x`.
    """
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    if axis is not None:
        source.require_last_axis(axis)
        source.require_one_dimension()
    _require_sortable(source)
    item = output_type(place, source.item.name, out, source.item)
    result = Output(place, (source.count,), item, out, in_place_of=source)
    with queue as handle:
        library().wf_sort(
            handle, item.code, bool(descending), source.address, result.address, source.count, None
        )
    return result.finish()


def sort_pairs(keys: Array, values: Array, *, descending: bool = False) -> tuple[Array, Array]:
    """`sort(keys)`, and the values in that order. With `arange` as the values, those are a stable argsort."""
    place, keys = locate("keys", keys)
    queue = place.queue()
    keys_in, values_in = Input(place, "keys", keys), companion(place, "values", values)
    keys_in.require_one_dimension()
    _require_sortable(keys_in)
    _require_sortable(values_in)
    if values_in.shape != keys_in.shape:
        raise ValueError(f"`values` has the shape {values_in.shape}, and `keys` has {keys_in.shape}")
    keys_out = Output(place, keys_in.shape, keys_in.item)
    values_out = Output(place, values_in.shape, values_in.item)
    types = (keys_in.item.code, values_in.item.code)
    arrays = (keys_in.address, keys_out.address, values_in.address, values_out.address)
    with queue as handle:
        library().wf_sort_pairs(handle, *types, bool(descending), *arrays, keys_in.count, None)
    return keys_out.finish(), values_out.finish()
