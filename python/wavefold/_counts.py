"""Counts that stay on the device: one call writes its `count`, and the next reads that as its `device_n`."""

from functools import cached_property

from ._operands import Input, Output, companion
from ._places import Array, Place, locate, place_of
from ._types import TYPES


def _one_integer(place: Place, name: str, value: Array) -> Input:
    found = companion(place, name, value)
    if not found.item.is_integer or found.item.size != 8:
        raise TypeError(f"`{name}` holds {found.item.name}; it must hold a 64-bit integer")
    if found.count != 1:
        raise ValueError(f"`{name}` has the shape {found.shape}; it must have one item")
    return found


def limit_of(place: Place, device_n: Array | None) -> Input | None:
    return None if device_n is None else _one_integer(place, "device_n", device_n)


def value_of(device_n: Array) -> int:
    """It waits. C reads a negative count as a huge one."""
    return int(locate("device_n", device_n)[1].item()) % (1 << 64)


def address_or_null(operand: Input | None) -> int | None:
    return operand.address if operand else None


class Count:
    """The length of a call's results. It stays in the user's `count`, or else the call waits for it."""

    def __init__(self, place: Place, count: Array | None = None) -> None:
        self.stays = count is not None
        if count is None:
            count = place.empty((), TYPES["int64"])
        else:
            found = place_of("count", count)
            if found != place:
                raise TypeError(f"`count` is {found or repr(count)}; it must be {place}")
            if not place.is_plain(count):
                raise ValueError("`count` must be one aligned item, in this machine's byte order")
            _one_integer(place, "count", count)
            place.will_write(count)
        self._array = count
        self.address = place.address(count)

    @cached_property
    def value(self) -> int:
        return int(self._array)

    def prepare(self, *outputs: Output) -> None:
        if self.stays:
            for output in outputs:
                output.prefill()

    def finish(self, output: Output, extra: int = 0) -> Array:
        return output.finish() if self.stays else output.finish_first(self.value + extra)
