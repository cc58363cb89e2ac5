"""Selection. The length of a result is known only on the device, so these wait for it."""

import math
import numbers

from ._library import library
from ._operands import Input, Output, claim, companion, copy_of, output_type
from ._places import Array, Place, locate
from ._sort import sort
from ._types import TYPES, item_type


def _located(x: Array) -> tuple[Place, Array]:
    place, x = locate("x", x)
    place.queue()  # refuses the wrong device before anything is copied
    return place, x


def _source(place: Place, x: Array) -> Input:
    source = Input(place, "x", x)
    source.require_one_dimension()
    return source


def _flags(place: Place, mask: Array, source: Input) -> Input:
    flags = companion(place, "mask", mask)
    if flags.shape != source.shape:
        raise ValueError(f"`mask` has the shape {flags.shape}, and `x` has {source.shape}")
    if flags.item.size != 1 and flags.count > 0:
        raise TypeError(f"`mask` holds {flags.item.name}; pass mask != 0")
    return flags


def _run(call: str, place: Place, source: Input, *addresses: int) -> int:
    count = place.empty((), TYPES["int64"])
    with place.queue() as queue:
        getattr(library(), call)(
            queue, source.item.code, source.address, *addresses, source.count, place.address(count), None
        )
    return int(count)


def _output(place: Place, source: Input, out: Array | None, *others: Input) -> Output:
    item = output_type(place, source.item.name, out, source.item)
    return Output(place, source.shape, item, out, in_place_of=source, apart_from=others)


def select(x: Array, mask: Array, *, out: Array | None = None) -> Array:
    """As x[mask], in one dimension.

    `out` is as long as `x`, and may be `x`. The result is then a view of its start.
    """
    if isinstance(x, list | tuple) and x and getattr(x[0], "ndim", 0) > 0:
        raise TypeError("select takes items and a mask, not numpy.select's lists of conditions and choices")
    place, x = _located(x)
    source = _source(place, x)
    flags = _flags(place, mask, source)
    kept = _output(place, source, out, flags)
    return kept.finish_first(_run("wf_select", place, source, flags.address, kept.address))


def partition(x: Array, mask: Array) -> tuple[Array, Array]:
    """As (x[mask], x[~mask]), in one dimension and one pass."""
    if isinstance(mask, numbers.Integral):
        raise TypeError(
            "partition takes a mask, not numpy.partition's `kth`; sort(x) puts every item in its place"
        )
    place, x = _located(x)
    source = _source(place, x)
    flags = _flags(place, mask, source)
    kept, rest = _output(place, source, None), _output(place, source, None)
    count = _run("wf_partition", place, source, flags.address, kept.address, rest.address)
    return kept.finish_first(count), rest.finish_first(source.count - count)


def unique_consecutive(x: Array, *, out: Array | None = None) -> Array:
    """The first of each run of equal items, in one dimension. Every NaN is kept. `out` is as in `select`."""
    place, x = _located(x)
    source = _source(place, place.truths(x) if item_type(x.dtype).kind == "bool" and x.ndim > 0 else x)
    kept = _output(place, source, out)
    return kept.finish_first(_run("wf_unique", place, source, kept.address))


def _sorted_keys(place: Place, x: Array) -> Array:
    """A new, flat array. Items that are too narrow for `sort` widen to 32 bits."""
    item = item_type(x.dtype)
    if item.size >= 4:
        return sort(x, None)
    wide = place.empty(tuple(x.shape), TYPES["float32" if item.kind == "float" else "int32"])
    place.assign(wide, place.truths(x) if item.kind == "bool" else x)
    keys = wide.reshape(-1)
    return sort(keys, out=keys)


def unique(x: Array, *, out: Array | None = None) -> Array:
    """As numpy.unique: the distinct items of the flattened `x`, sorted, with one NaN for all.

    `out` has one dimension and as many items as `x`, and may be `x`. The result is then a view of its start.
    """
    place, x = _located(x)
    item = item_type(x.dtype)
    if out is not None:
        output_type(place, item.name, out, item)
        claim(place, out, (math.prod(x.shape),))
    keys = _sorted_keys(place, x)
    source = Input(place, "x", keys)
    count = _run("wf_unique", place, source, source.address)
    if item.kind == "float":
        count -= max(place.count_nans(keys[:count]) - 1, 0)
    return copy_of(place, keys[:count], item, out)
