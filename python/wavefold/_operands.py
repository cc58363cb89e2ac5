"""Users' arrays as the plain memory that C takes. Only one that is not plain is copied."""

import math

from ._places import Array, Place, Shape, place_of
from ._types import ItemType, item_type


class Input:
    def __init__(self, place: Place, array: Array) -> None:
        self.item = item_type(array.dtype)
        self.shape: Shape = tuple(array.shape)
        self.count = math.prod(self.shape)
        self._array = array
        if not place.is_plain(array):
            self._array = place.empty(self.shape, self.item)
            place.assign(self._array, array)
        self.address = place.address(self._array)

    def is_spoilt_by(self, address: int, count: int, item: ItemType, works_in_place: bool) -> bool:
        if works_in_place and address == self.address and item.size == self.item.size:
            return False
        return (
            address < self.address + self.count * self.item.size
            and self.address < address + count * item.size
        )


def output_type(place: Place, dtype: object, out: Array | None, default: ItemType) -> ItemType:
    """Checks that `out` is an array in this place, too."""
    if out is None:
        return default if dtype is None else item_type(dtype)
    found = place_of("out", out)
    if found != place:
        raise TypeError(f"`out` is {found or f'a {type(out).__name__}'}; it must be {place}")
    item = item_type(out.dtype)
    if dtype is not None and item_type(dtype) != item:
        raise TypeError(f"`out` holds {item.name}, and the result is {item_type(dtype).name}")
    return item


class Output:
    """Memory for a result: the user's `out` if C can write it, and else a new array."""

    def __init__(
        self,
        place: Place,
        shape: Shape,
        item: ItemType,
        out: Array | None = None,
        source: Input | None = None,
        works_in_place: bool = True,
    ) -> None:
        self._place, self._out = place, out
        is_direct = False
        if out is not None:
            if tuple(out.shape) != shape:
                raise ValueError(f"`out` has the shape {tuple(out.shape)}, and the result has {shape}")
            place.will_write(out)
            is_direct = place.is_plain(out) and not (
                source and source.is_spoilt_by(place.address(out), math.prod(shape), item, works_in_place)
            )
        self._array = out if is_direct else place.empty(shape, item)
        self.address = place.address(self._array)

    def finish(self) -> Array:
        if self._out is None:
            return self._place.result(self._array)
        if self._array is not self._out:
            self._place.assign(self._out, self._array)
        return self._out
