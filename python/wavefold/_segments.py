"""The pieces of an array that a scan or reduction takes one by one: all of it, its rows, or CSR segments."""

import math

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
            source.require_last_axis(axis)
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
