"""The pieces of an array that a scan or reduction takes one by one: all of it, its rows, or CSR segments."""

import math
import operator
from typing import Any

from ._declarations import Segments
from ._operands import Input, companion
from ._places import Array, Place, Shape


class Pieces:
    def __init__(self, place: Place, source: Input, axis: int | None, offsets: Array | None) -> None:
        self.segments: Segments | None = None  # None: the whole array
        self.offsets: Input | None = None
        self.scanned: Shape = (source.count,)
        self.reduced: Shape = ()
        if axis is not None:
            if offsets is not None:
                raise ValueError("give `axis` or `offsets`, and not both")
            _require_last(axis, source.shape)
            self.scanned, self.reduced = source.shape, source.shape[:-1]
            rows = math.prod(self.reduced)
            if rows != 1:  # one row has the same bits from the plain call, which is faster
                self.segments = Segments(count=rows)
        elif offsets is not None:
            source.require_one_dimension()
            self.offsets = cuts = companion(place, "offsets", offsets)
            cuts.require_one_dimension()
            if cuts.count == 0:
                raise ValueError("`offsets` is empty; it has one item more than there are segments")
            if cuts.item.kind == "float" or cuts.item.size < 4:
                raise TypeError(f"`offsets` holds {cuts.item.name}; it must hold 32- or 64-bit integers")
            self.reduced = (cuts.count - 1,)
            self.segments = Segments(count=cuts.count - 1, offsets=cuts.address, offset_type=cuts.item.code)


def _require_last(axis: Any, shape: Shape) -> None:
    try:
        number = operator.index(axis)
    except TypeError:
        raise TypeError(f"axis is {axis!r}; it must be an integer or None") from None
    if not -len(shape) <= number < len(shape):
        raise ValueError(f"axis is {number}, and `x` has the shape {shape}")
    if number not in (-1, len(shape) - 1):
        raise ValueError(f"axis is {number}; it must be the last, so pass x.swapaxes({number}, -1)")
