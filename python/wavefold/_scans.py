"""Scans, reductions and adjacent differences."""

from typing import Any, Literal

from ._arrays import along
from ._combining import Combining, Op, op_code
from ._functions import Code
from ._library import library
from ._operands import Input, Output, axis_number, comparable, copy_of, output_type, require_same_struct
from ._places import Array, PyTorch, Shape, locate
from ._records import as_structs, spread_of
from ._repeats import RESULT, SOURCE, Call, repeat
from ._segments import Pieces
from ._tensors import is_compiled, needs_operator, outside_graphs
from ._user_types import Operator


class _Call:
    """What a scan, a reduction and an adjacent difference share."""

    def __init__(self, x: Array, op: str | Operator, map: Code | None) -> None:
        self.place, x = locate("x", x)
        self.queue = self.place.queue()
        # A map takes the place of the one that makes a bool's byte 0 or 1.
        self.memory = Input(self.place, "x", x) if map is None else comparable(self.place, "x", x)
        self.source, self._spread = self.memory, None
        if isinstance(op, Operator) and op.item.kind == "struct":
            if map is None and self.memory.item.kind != "struct":
                self.source = as_structs(self.memory, op.item)
            if self.source is not self.memory or isinstance(self.place, PyTorch):
                self._spread = spread_of(op.item)

    def output(self, shape: Shape, how: Combining, out: Array | None, **overlaps: Any) -> Output:
        item = how.item
        if self._spread:
            item, shape = self._spread[0], (*shape, self._spread[1])
        if self._spread and out is not None:
            output_type(self.place, self.place.dtype(item), out, item)
        require_same_struct(self.place, out, item)
        return Output(self.place, shape, item, out, **overlaps)


@outside_graphs
def combine(
    name: str,
    x: Array,
    op: str | Operator,
    axis: int | None,
    offsets: Array | None,
    initial: object,
    dtype: object,
    out: Array | None = None,
    device_n: Array | None = None,
    map: Code | None = None,
    store: Code | None = None,
) -> Array:
    call = _Call(x, op, map)
    place, source = call.place, call.source
    pieces = Pieces(place, source, axis, offsets, device_n)
    how = Combining(place, source, op, initial, dtype, out, pieces.width, pieces.limit, map=map, store=store)
    others = [pieces.offsets, pieces.limit]
    if store is not None:
        result = None
    elif name == "reduce":
        result = call.output(pieces.reduced, how, out, apart_from=[call.memory, *others])
    else:
        result = call.output(pieces.scanned, how, out, in_place_of=call.memory, apart_from=others)
        if any(others):  # items may lie outside all segments, or past the limit
            result.prefill()
    arguments = (how.type, how.op, source.address, result.address if result else None, pieces.rows)
    with call.queue as handle:
        if pieces.segments is None:
            getattr(library(), f"wf_{name}")(handle, *arguments, how.options)
        else:
            getattr(library(), f"wf_segmented_{name}")(handle, *arguments, pieces.segments, how.options)
    if pieces.offsets and place.device is None:
        call.queue.wait()  # raises bad offsets at once
    return result.finish() if result else None


def describe_combining(x: Array, axis: int | None, variant: tuple[str, str, object]) -> Call:
    name, op, dtype = variant
    call = _Call(x, op, None)
    pieces = Pieces(call.place, call.source, axis, None)
    how = Combining(call.place, call.source, op, None, dtype, None, pieces.width, None)
    arguments = (how.type, how.op, SOURCE, RESULT, pieces.rows)
    shape = pieces.reduced if name == "reduce" else pieces.scanned
    if pieces.segments is None:
        return Call(call.queue, f"wf_{name}", (*arguments, how.options), shape, how.item, how)
    return Call(
        call.queue, f"wf_segmented_{name}", (*arguments, pieces.segments, how.options), shape, how.item, how
    )


def _dispatch(
    name: str,
    x: Array,
    op: str | Operator,
    axis: int | None,
    offsets: Array | None,
    initial: object,
    dtype: object,
    out: Array | None,
    device_n: Array | None,
    map: Code | None,
    store: Code | None,
) -> Array:
    if isinstance(op, str) and out is None and device_n is None and map is None and store is None:
        is_plain = offsets is None and initial is None
        if is_plain and (result := repeat(describe_combining, x, axis, (name, op, dtype))) is not None:
            return result
        if needs_operator(x):
            from . import _operators

            op_code(op)
            return _operators.combine(name, x, op, axis, offsets, initial, dtype)
    return combine(name, x, op, axis, offsets, initial, dtype, out, device_n, map, store)


def scan(
    x: Array,
    op: Op | Operator = "sum",
    *,
    exclusive: bool = False,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: object = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
    map: Code | None = None,
    store: Code | None = None,
) -> Array:
    """Item i is `op` over `initial` and x[0] to x[i], or to x[i - 1] if `exclusive`.

    `initial` defaults to the operator's identity. Items convert to `dtype` first. That defaults to the dtype
    of `x`, whose integers widen to 64 bits for "sum" and "product". With `out`, which may be `x`, it defaults
    to one that holds both, and the results convert to `out`.

    `x` is flattened, unless there is an `axis`: then each line along it is scanned alone. With `offsets`,
    each segment is, along the first axis: number s is x[offsets[s]:offsets[s + 1]]. With `device_n`, a count
    on the device, only x[:device_n] is. Items that are left out are zero, or what `out` held.
    Offsets that fall or leave `x` raise ValueError: on a GPU, from a later call or from `synchronize`.

    `map`, a lambda `(T x, uint64_t i, ...)`, gives the item that is used in place of each one. `store`, a
    lambda `(T y, uint64_t i, ...)`, takes each output, and the call then returns None.
    """
    call = "exclusive_scan" if exclusive else "inclusive_scan"
    return _dispatch(call, x, op, axis, offsets, initial, dtype, out, device_n, map, store)


def reduce(
    x: Array,
    op: Op | Operator = "sum",
    *,
    axis: int | None = None,
    offsets: Array | None = None,
    initial: object = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
    map: Code | None = None,
    store: Code | None = None,
) -> Array:
    """The last item of `scan`, to the bit, or `initial` if there is none; likewise for each line or segment.

    On a GPU, a single result is a 0-d array.
    """
    return _dispatch("reduce", x, op, axis, offsets, initial, dtype, out, device_n, map, store)


def adjacent_difference(
    x: Array,
    op: Op | Operator | Literal["subtract"] = "subtract",
    *,
    right: bool = False,
    axis: int | None = None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
    map: Code | None = None,
    store: Code | None = None,
) -> Array:
    """Item i is op(x[i], x[i - 1]), and the first is copied. With `right`: op(x[i], x[i + 1]), and the last.

    `x` has one dimension, unless there is an `axis`. `out` may be `x`. The other keywords are `scan`'s.
    """
    is_plain = dtype is None and out is None and device_n is None and map is None and store is None
    if is_plain and isinstance(op, str) and is_compiled(x):
        from . import _plain_operators

        return _plain_operators.adjacent_difference(x, op, right, axis)
    return combine_neighbours(x, op, right, axis, dtype, out, device_n, map, store)


@outside_graphs
def combine_neighbours(
    x: Array,
    op: str | Operator,
    right: bool,
    axis: int | None,
    dtype: object = None,
    out: Array | None = None,
    device_n: Array | None = None,
    map: Code | None = None,
    store: Code | None = None,
) -> Array:
    call = _Call(x, op, map)
    place, source = call.place, call.source
    if axis is None:
        source.require_one_dimension()
    pieces = Pieces(place, source, axis, None, device_n)
    how = Combining(
        place,
        source,
        op,
        None,
        dtype,
        out,
        pieces.width,
        pieces.limit,
        of_neighbours=True,
        map=map,
        store=store,
    )
    # C takes all the lines as one, and so pairs each line's edge with an item of the next line.
    edge: tuple[slice, ...] = ()
    if pieces.segments is not None and source.count > 0:
        if map is not None or store is not None:
            raise ValueError(f"axis is {axis}; with `map` or `store` it must be the first")
        edge = along(axis_number("x", source.shape, axis), slice(-1, None) if right else slice(1))
        place.will_copy("x")
        edge_items = copy_of(place, comparable(place, "x", source.array[edge]).array, call.memory.item, None)
    result = None
    if store is None:
        result = call.output(source.shape, how, out, in_place_of=call.memory, apart_from=[pieces.limit])
        if pieces.limit:
            result.prefill()
    run = library().wf_adjacent_difference_right if right else library().wf_adjacent_difference
    with call.queue as handle:
        run(
            handle,
            how.type,
            how.op,
            source.address,
            result.address if result else None,
            pieces.rows,
            how.options,
        )
    if result and edge:
        result.fill(edge_items, edge)
    return result.finish() if result else None
