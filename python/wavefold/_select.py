"""Selection. The length of a result is known only on the device, so these wait for it."""

from ._library import library
from ._operands import Input, Output, companion, output_type
from ._places import Array, Place, locate
from ._types import TYPES


def _source(x: Array) -> tuple[Place, Input]:
    place, x = locate("x", x)
    place.queue()  # refuses the wrong device before anything is copied
    source = Input(place, "x", x)
    source.require_one_dimension()
    return place, source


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
    place, source = _source(x)
    flags = _flags(place, mask, source)
    kept = _output(place, source, out, flags)
    return kept.finish_first(_run("wf_select", place, source, flags.address, kept.address))


def partition(x: Array, mask: Array) -> tuple[Array, Array]:
    """As (x[mask], x[~mask]), in one dimension and one pass."""
    place, source = _source(x)
    flags = _flags(place, mask, source)
    kept, rest = _output(place, source, None), _output(place, source, None)
    count = _run("wf_partition", place, source, flags.address, kept.address, rest.address)
    return kept.finish_first(count), rest.finish_first(source.count - count)


def unique(x: Array, *, out: Array | None = None) -> Array:
    """The first of each run of equal items. Unlike NumPy's, it does not sort. `out` is as in `select`."""
    place, source = _source(x)
    kept = _output(place, source, out)
    return kept.finish_first(_run("wf_unique", place, source, kept.address))
