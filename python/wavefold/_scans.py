"""Scans, reductions and adjacent differences."""

from typing import Literal

from ._combining import Combining, Op
from ._library import library
from ._operands import Input, Output, axis_number
from ._places import Array, locate
from ._segments import Pieces


def _combine(
    call: str,
    x: Array,
    op: str,
    axis: int | None,
    offsets: Array | None,
    initial: float | None,
    dtype: object,
    out: Array | None,
    device_n: Array | None,
) -> Array:
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    pieces = Pieces(place, source, axis, offsets, device_n)
    how = Combining(place, source, op, initial, dtype, out, pieces.width, pieces.limit)
    others = [pieces.offsets, pieces.limit]
    if call == "reduce":
        result = Output(place, pieces.reduced, how.item, out, apart_from=[source, *others])
    else:
        result = Output(place, pieces.scanned, how.item, out, in_place_of=source, apart_from=others)
        if any(others):  # items may lie outside all segments, or past the limit
            result.prefill()
    arguments = (source.item.code, how.op, source.address, result.address, pieces.rows)
    with queue as handle:
        if pieces.segments is None:
            getattr(library(), f"wf_{call}")(handle, *arguments, how.options)
        else:
            getattr(library(), f"wf_segmented_{call}")(handle, *arguments, pieces.segments, how.options)
    if pieces.offsets and place.device is None:
        queue.wait()  # raises bad offsets at once
    return result.finish()


def scan(
    x: Array,
    op: Op = "sum",
    *,
    exclusive: bool = False,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: float | None = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """Item i is `op` over `initial` and x[0] to x[i], or to x[i - 1] if `exclusive`.

    `initial` defaults to the operator's identity. Items convert to `dtype` first. That defaults to the dtype
    of `x`, whose integers widen to 64 bits for "sum" and "product". With `out`, which may be `x`, it defaults
    to one that holds both, and the results convert to `out`.

    `x` is flattened, unless there is an `axis`: then each line along it is scanned alone. With `offsets`,
    each segment is, along the first axis: number s is x[offsets[s]:offsets[s + 1]]. With `device_n`, a count
    on the device, only x[:device_n] is. Items that are left out are zero, or what `out` held.
    Offsets that fall or leave `x` raise ValueError: on a GPU, from a later call or from `synchronize`.
    """
    call = "exclusive_scan" if exclusive else "inclusive_scan"
    return _combine(call, x, op, axis, offsets, initial, dtype, out, device_n)


def reduce(
    x: Array,
    op: Op = "sum",
    *,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: float | None = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """The last item of `scan`, to the bit, or `initial` if there is none; likewise for each line or segment.

    On a GPU, a single result is a 0-d array.
    """
    return _combine("reduce", x, op, axis, offsets, initial, dtype, out, device_n)


def cumsum(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.cumsum, but added pairwise, with the same bits on every run and device.

    Along an axis, a line's result does not depend on the other lines.
    """
    return scan(x, axis=axis, dtype=dtype, out=out)


def sum(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.sum, with the bits of the last item of `cumsum`."""
    return reduce(x, axis=axis, dtype=dtype, out=out)


def adjacent_difference(
    x: Array,
    op: Op | Literal["subtract"] = "subtract",
    *,
    right: bool = False,
    axis: int | None = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
) -> Array:
    """Item i is op(x[i], x[i - 1]), and the first is copied. With `right`: op(x[i], x[i + 1]), and the last.

    `x` has one dimension, unless `axis` is its first. `out` may be `x`. `device_n` is as in `scan`.
    """
    place, x = locate("x", x)
    queue = place.queue()
    source = Input(place, "x", x)
    if axis is None:
        source.require_one_dimension()
    elif axis_number("x", source.shape, axis) != 0:
        raise ValueError(f"axis is {axis}; it must be the first, so pass x.swapaxes({axis}, 0)")
    pieces = Pieces(place, source, axis, None, device_n)
    how = Combining(place, source, op, None, dtype, out, pieces.width, pieces.limit, of_neighbours=True)
    result = Output(place, source.shape, how.item, out, in_place_of=source, apart_from=[pieces.limit])
    if pieces.limit:
        result.prefill()
    call = library().wf_adjacent_difference_right if right else library().wf_adjacent_difference
    with queue as handle:
        call(handle, source.item.code, how.op, source.address, result.address, pieces.rows, how.options)
    return result.finish()
