"""Structs in arrays of numbers, whose last axis holds one struct each. PyTorch has no structured dtypes."""

import copy
import math

from ._operands import Input
from ._types import TYPES, ItemType, item_type


def _numbers_in(item: ItemType) -> list[ItemType]:
    if item.fields is None:
        return [item]
    fields = [item.fields[name] for name in item.fields.names or ()]
    return [number for each in fields for number in _numbers_in(item_type(each.base)) * math.prod(each.shape)]


def spread_of(item: ItemType) -> tuple[ItemType, int]:
    """The type and the number of the last axis's items: the fields if they are alike, and else bytes."""
    numbers = _numbers_in(item)
    return (numbers[0], len(numbers)) if len(set(numbers)) == 1 else (TYPES["uint8"], item.size)


def as_structs(source: Input, item: ItemType) -> Input:
    """The same memory, without its last axis."""
    number, length = spread_of(item)
    if source.item != number or source.shape[-1:] != (length,):
        raise TypeError(
            f"`{source.name}` holds {source.item.name} in the shape {source.shape}, and the operator takes "
            f"{item.name}; pass that dtype, or {number.name} with a last axis of {length}"
        )
    if source.address % item.alignment:
        raise ValueError(f"`{source.name}` must start at a multiple of {item.alignment} bytes")
    structs = copy.copy(source)
    structs.item, structs.shape, structs.count = item, source.shape[:-1], source.count // length
    return structs
