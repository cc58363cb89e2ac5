"""Users' arrays as the plain memory that C takes. Only one that is not plain is copied."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._places import Array, Place, Shape, locate, place_of
from ._types import ItemType, item_type

AxisError = getattr(np, "exceptions", np).AxisError  # it moved in NumPy 1.25


def axis_number(name: str, shape: Shape, axis: Any) -> int:
    """Counted from the first."""
    if type(axis) is not int and (isinstance(axis, bool | np.bool_) or not hasattr(axis, "__index__")):
        raise TypeError(f"axis is {axis!r}; it must be an integer or None, or in some calls a tuple")
    number = operator.index(axis)
    if not -len(shape) <= number < len(shape):
        raise AxisError(number, len(shape), f"`{name}` has the shape {shape}")
    if type(axis) is int:
        return number % len(shape)
    # Under torch.compile a NumPy integer gives a symbol, which only a comparison makes a number.
    return next(each for each in range(len(shape)) if each == number % len(shape))


def other_axes(count: int, axes: Sequence[int]) -> list[int]:
    """Not by `in`: torch.compile may make an axis a symbol, which PyTorch 2.11 then finds in no list."""
    return [each for each in range(count) if all(each != axis for axis in axes)]


class Input:
    def __init__(self, place: Place, name: str, array: Array) -> None:
        self.name = name
        self.item = item_type(array.dtype)
        self.shape: Shape = tuple(array.shape)
        self.count = math.prod(self.shape)
        self.array = array
        if not place.is_plain(array):
            place.will_copy(name)
            self.array = place.empty(self.shape, self.item)
            place.assign(self.array, array)
        self.address = place.address(self.array)

    def require_one_dimension(self) -> None:
        if len(self.shape) != 1:
            raise ValueError(f"`{self.name}` has the shape {self.shape}; it must have one dimension")

    def require_index_type(self) -> None:
        if not self.item.is_integer or self.item.size < 4:
            raise TypeError(f"`{self.name}` holds {self.item.name}; it must hold 32- or 64-bit integers")

    def rows_and_width(self) -> tuple[int, int]:
        if not self.shape:
            raise ValueError(f"`{self.name}` has the shape (); it must have at least one dimension")
        return self.shape[0], math.prod(self.shape[1:])

    def is_spoilt_by(self, address: int, count: int, item: ItemType, works_in_place: bool) -> bool:
        if works_in_place and address == self.address and item.size == self.item.size:
            return False
        return (
            address < self.address + self.count * self.item.size
            and self.address < address + count * item.size
        )


def require_place(place: Place, name: str, value: object) -> Array:
    found, array = locate(name, value)
    if found != place:
        raise TypeError(f"`{name}` is {found}; it must be {place}")
    return array


def beside(place: Place, name: str, value: object) -> Array:
    """Python's numbers and lists are brought to the place. An array must be there."""
    if isinstance(value, int | float | complex | np.generic | list | tuple | range):
        place.will_copy(name)
        return place.upload(np.asarray(value))
    return require_place(place, name, value)


def companion(place: Place, name: str, value: object) -> Input:
    """A further input, which must be where the first is."""
    return Input(place, name, require_place(place, name, value))


def comparable(place: Place, name: str, array: Array, item: ItemType | None = None) -> Input:
    """An input that C compares: converted to `item`, and with each bool's byte 0 or 1."""
    own = item_type(array.dtype)
    if own.kind != "bool" and item in (None, own):
        return Input(place, name, array)
    place.will_copy(name)
    copy = place.empty(tuple(array.shape), item or own)
    place.assign(copy, place.truths(array) if own.kind == "bool" else array)
    return Input(place, name, copy)


def _require_out_in(place: Place, out: object) -> None:
    found = place_of("out", out)
    if found != place:
        raise TypeError(f"`out` is {found or f'a {type(out).__name__}'}; it must be {place}")


def output_type(place: Place, dtype: object, out: Array | None, default: ItemType) -> ItemType:
    """Checks that `out` is an array in this place, too."""
    if out is None:
        return default if dtype is None else item_type(dtype)
    _require_out_in(place, out)
    item = item_type(out.dtype)
    if dtype is not None and item_type(dtype) != item:
        raise TypeError(f"`out` holds {item.name}, and the result is {item_type(dtype).name}")
    return item


def require_same_struct(place: Place, out: Array | None, item: ItemType) -> None:
    """A number converts into any `out` of numbers, and a struct into nothing."""
    held = output_type(place, None, out, item)
    if "struct" in (held.kind, item.kind) and held.layout != item.layout:
        raise TypeError(f"`out` holds {held.name}, and the result is {item.name}")


def claim(place: Place, out: Array, shape: Shape) -> None:
    """Before `out` is written."""
    if tuple(out.shape) != shape:
        raise ValueError(f"`out` has the shape {tuple(out.shape)}, and the result has {shape}")
    place.will_write(out)


def deliver(result: Array, out: Array | None) -> Array:
    """A finished result, converted into `out` if there is one. NumPy's 0-d results are scalars."""
    if out is None:
        return result[()] if isinstance(result, np.ndarray) and result.ndim == 0 else result
    place, result = locate("x", result)
    _require_out_in(place, out)
    claim(place, out, tuple(result.shape))
    place.will_copy("out")
    place.assign(out, result)
    return out


def copy_of(place: Place, items: Array, item: ItemType, out: Array | None) -> Array:
    """In a new array, or at the start of `out`."""
    result = place.empty(tuple(items.shape), item) if out is None else out[: len(items)]
    place.assign(result, items)
    return result


class Output:
    """Memory for a result: the user's `out` if C can write it as `item`, and else a new array.

    C may write over `in_place_of` item for item, and over no part of `apart_from`.
    """

    def __init__(
        self,
        place: Place,
        shape: Shape,
        item: ItemType,
        out: Array | None = None,
        *,
        in_place_of: Input | None = None,
        apart_from: Sequence[Input | None] = (),
    ) -> None:
        self._place, self._item, self._out = place, item, out
        is_direct = False
        if out is not None:
            claim(place, out, shape)
            inputs = [(in_place_of, True), *((each, False) for each in apart_from)]
            is_direct = (
                item_type(out.dtype).layout == item.layout
                and place.is_plain(out)
                and not any(
                    each and each.is_spoilt_by(place.address(out), math.prod(shape), item, works_in_place)
                    for each, works_in_place in inputs
                )
            )
            if not is_direct:
                place.will_copy("out")
        self._array: Array = out if is_direct else place.empty(shape, item)
        self.address = place.address(self._array)

    def fill(self, value: float | Array, part: tuple[slice, ...] = ()) -> None:
        self._place.assign(self._array[part] if part else self._array, value)

    def prefill(self) -> None:
        """For a call that may leave items unwritten: those of `out` stay, and a new array's are zero."""
        if self._out is None:
            self._place.clear(self._array)
        elif self._array is not self._out:
            self._place.assign(self._array, self._out)

    def finish(self) -> Array:
        if self._out is None:
            return self._place.result(self._array)
        if self._array is not self._out:
            self._place.assign(self._out, self._array)
        return self._out

    def finish_first(self, count: int) -> Array:
        written = self._array[:count]
        if self._array is self._out or (self._out is None and 2 * count >= len(self._array)):
            return written
        return copy_of(self._place, written, self._item, self._out)  # a view would keep all the memory
