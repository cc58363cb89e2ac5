"""Selection. Only the device knows a result's length, so these wait for it unless given a `count`."""

import math
import numbers

from . import _declarations as c
from ._counts import Count, address_or_null, limit_of, value_of
from ._functions import Code, Function, bound
from ._library import library
from ._operands import Input, Output, claim, companion, comparable, copy_of, output_type
from ._places import Array, Place, locate
from ._sort import sort
from ._tensors import outside_graphs
from ._types import TYPES, item_type


def _located(x: Array) -> tuple[Place, Array]:
    place, x = locate("x", x)
    place.queue()  # refuses the wrong device before anything is copied
    return place, x


def _source(place: Place, x: Array) -> Input:
    source = Input(place, "x", x)
    source.require_one_dimension()
    return source


def _require_bytes(flags: Input) -> None:
    if flags.item.size != 1 and flags.count > 0:
        raise TypeError(f"`mask` holds {flags.item.name}; pass mask != 0")


def _flags(place: Place, mask: Array, source: Input) -> Input:
    flags = companion(place, "mask", mask)
    if flags.shape != source.shape:
        raise ValueError(f"`mask` has the shape {flags.shape}, and `x` has {source.shape}")
    _require_bytes(flags)
    return flags


def _run(
    call: str, place: Place, source: Input, count: Count, limit: Input | None, *addresses: object
) -> None:
    options = c.Options(device_n=limit.address) if limit else None
    with place.queue() as queue:
        getattr(library(), call)(
            queue, source.item.code, source.address, *addresses, source.count, count.address, options
        )


def _output(place: Place, source: Input, out: Array | None, count: Count, *others: Input | None) -> Output:
    item = output_type(place, source.array.dtype, out, source.item)
    output = Output(place, source.shape, item, out, in_place_of=source, apart_from=others)
    count.prepare(output)
    return output


@outside_graphs
def select(
    x: Array,
    mask: Array | Code,
    *,
    out: Array | None = None,
    count: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """As x[mask], in one dimension. In place of a mask, a lambda `(T x, uint64_t i, ...)` may choose.

    `out` is as long as `x`, and may be `x`. The result is then a view of its start.

    With `count`, an array of one int64, the call writes the length there and does not wait. The result is
    then as long as `x`, and past the count is zero, or what `out` held. With `device_n`, such a count or this
    very one, only x[:device_n] is read.
    """
    if isinstance(x, list | tuple) and x and getattr(x[0], "ndim", 0) > 0:
        raise TypeError("select takes items and a mask, not numpy.select's lists of conditions and choices")
    place, x = _located(x)
    is_code = isinstance(mask, Function | str)
    source = _source(place, comparable(place, "x", x).array if is_code else x)
    flags = None if is_code else _flags(place, mask, source)
    found, limit = Count(place, count), limit_of(place, device_n)
    kept = _output(place, source, out, found, flags, limit)
    if flags:
        _run("wf_select", place, source, found, limit, flags.address, kept.address)
    else:
        _run("wf_select_if", place, source, found, limit, bound(place, "mask", mask), kept.address)
    return found.finish(kept)


@outside_graphs
def count_selected(mask: Array, *, device_n: Array | None = None) -> Array:
    """How many bools or bytes of the flattened `mask` are not 0, with no wait. On a GPU it is a 0-d array."""
    place, mask = locate("mask", mask)
    queue = place.queue()
    flags = Input(place, "mask", mask)
    _require_bytes(flags)
    limit, count = limit_of(place, device_n), Output(place, (), TYPES["int64"])
    options = c.Options(device_n=address_or_null(limit))
    with queue as handle:
        library().wf_select(handle, c.WF_I64, None, flags.address, None, flags.count, count.address, options)
    return count.finish()


@outside_graphs
def partition(
    x: Array, mask: Array, *, count: Array | None = None, device_n: Array | None = None
) -> tuple[Array, Array]:
    """As (x[mask], x[~mask]), in one dimension and one pass. `count` and `device_n` are as in `select`."""
    if isinstance(mask, numbers.Integral):
        raise TypeError(
            "partition takes a mask, not numpy.partition's `kth`; sort(x) puts every item in its place"
        )
    place, x = _located(x)
    source = _source(place, x)
    flags = _flags(place, mask, source)
    found, limit = Count(place, count), limit_of(place, device_n)
    kept, rest = _output(place, source, None, found), _output(place, source, None, found)
    _run("wf_partition", place, source, found, limit, flags.address, kept.address, rest.address)
    if found.stays:
        return kept.finish(), rest.finish()
    taken = source.count if device_n is None else min(value_of(device_n), source.count)
    return kept.finish_first(found.value), rest.finish_first(taken - found.value)


@outside_graphs
def unique_consecutive(
    x: Array, *, out: Array | None = None, count: Array | None = None, device_n: Array | None = None
) -> Array:
    """The first of each run of equal items, in one dimension. Every NaN is kept. Keywords are `select`'s."""
    place, x = _located(x)
    source = comparable(place, "x", x)
    source.require_one_dimension()
    found, limit = Count(place, count), limit_of(place, device_n)
    kept = _output(place, source, out, found, limit)
    _run("wf_unique", place, source, found, limit, kept.address)
    return found.finish(kept)


def _sorted_keys(place: Place, x: Array) -> Array:
    """A new, flat array. Narrow items widen to 32 bits, whose sorts need no compiler."""
    item = item_type(x.dtype)
    if item.size >= 4:
        return sort(x, None)
    wide = place.empty(tuple(x.shape), TYPES["float32" if item.kind == "float" else "int32"])
    place.assign(wide, place.truths(x) if item.kind == "bool" else x)
    keys = wide.reshape(-1)
    return sort(keys, out=keys)


def distinct_items(x: Array, out: Array | None) -> Array:
    """`unique` with no options, which need not know where the items came from."""
    place, x = _located(x)
    item = item_type(x.dtype)
    if out is not None:
        output_type(place, x.dtype, out, item)
        claim(place, out, (math.prod(x.shape),))
    keys = _sorted_keys(place, x)
    source = Input(place, "x", keys)
    found = Count(place)
    _run("wf_unique", place, source, found, None, source.address)
    count = found.value
    if item.kind == "float":
        count -= max(place.count_nans(keys[:count]) - 1, 0)
    return copy_of(place, keys[:count], item, out)
