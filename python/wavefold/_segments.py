"""The pieces of an array that a call takes one by one: all of it, lines along an axis, or CSR segments."""

import math

from ._counts import limit_of
from ._declarations import Segments
from ._operands import Input, axis_number, companion
from ._places import Array, Place, Shape


class Pieces:
    """C sees `rows` rows of `width` items. Its segments count rows, and each column is taken alone."""

    def __init__(
        self,
        place: Place,
        source: Input,
        axis: int | None,
        offsets: Array | None,
        device_n: Array | None = None,
    ) -> None:
        self.segments: Segments | None = None  # None: the whole array
        self.offsets: Input | None = None
        self.limit = limit_of(place, device_n)
        self.rows, self.width = source.count, 1
        self.scanned: Shape = (source.count,)
        self.reduced: Shape = ()
        if axis is not None and offsets is not None:
            raise ValueError("give `axis` or `offsets`, and not both")
        if axis is not None:
            self._cut_along(source.shape, axis_number(source.name, source.shape, axis))
        elif offsets is not None:
            self._cut_at(source, companion(place, "offsets", offsets))
        if self.width == 0:  # which C would take for 1
            self.rows, self.width, self.segments, self.limit = 0, 1, Segments(count=0), None

    def _cut_along(self, shape: Shape, axis: int) -> None:
        if self.limit and axis > 0:
            raise ValueError(f"axis is {axis}; with `device_n` it must be 0 or None")
        slabs = math.prod(shape[:axis])
        self.rows, self.width = slabs * shape[axis], math.prod(shape[axis + 1 :])
        self.scanned, self.reduced = shape, shape[:axis] + shape[axis + 1 :]
        if slabs != 1:  # one has the same bits from the plain call, which is faster
            self.segments = Segments(count=slabs)

    def _cut_at(self, source: Input, cuts: Input) -> None:
        self.rows, self.width = source.rows_and_width()
        cuts.require_one_dimension()
        if cuts.count == 0:
            raise ValueError("`offsets` is empty; it has one item more than there are segments")
        cuts.require_index_type()
        self.offsets = cuts
        self.scanned, self.reduced = source.shape, (cuts.count - 1, *source.shape[1:])
        self.segments = Segments(count=cuts.count - 1, offsets=cuts.address, offset_type=cuts.item.code)
