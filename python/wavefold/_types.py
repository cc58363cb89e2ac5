"""The item types, by the names that NumPy, CuPy and PyTorch share."""

import math
import operator
import struct
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _declarations as c


@dataclass(frozen=True, eq=False)
class ItemType:
    """There is one of each, in TYPES."""

    name: str
    code: int
    kind: Literal["bool", "signed", "unsigned", "float"]
    size: int

    def pack(self, name: str, value: Any) -> bytes:
        """A Python number as one item. One that does not fit is refused."""
        try:
            if self.kind == "float":
                return self._pack_float(value)
            number = int(value) if isinstance(value, np.bool_) else operator.index(value)
            if self.kind == "bool" and number > 1:
                raise OverflowError
            return number.to_bytes(self.size, "little", signed=self.kind == "signed")
        except OverflowError:
            raise ValueError(f"{name} is {value!r}, which does not fit {self.name}") from None
        except TypeError:
            wanted = "a real number" if self.kind == "float" else "an integer"
            raise TypeError(f"{name} is {value!r}; for {self.name} it must be {wanted}") from None

    def _pack_float(self, value: Any) -> bytes:
        is_finite = math.isfinite(value)
        if self.name != "bfloat16":
            return struct.pack({2: "<e", 4: "<f", 8: "<d"}[self.size], float(value))
        if is_finite and value != 0:
            last_place = max(math.frexp(value)[1] - 8, -133)
            value = math.copysign(math.ldexp(round(math.ldexp(value, -last_place)), last_place), value)
        return struct.pack("<f", float(value))[2:]


TYPES = {
    item.name: item
    for item in (
        ItemType("bool", c.WF_U8, "bool", 1),
        ItemType("int8", c.WF_I8, "signed", 1),
        ItemType("uint8", c.WF_U8, "unsigned", 1),
        ItemType("int16", c.WF_I16, "signed", 2),
        ItemType("uint16", c.WF_U16, "unsigned", 2),
        ItemType("int32", c.WF_I32, "signed", 4),
        ItemType("uint32", c.WF_U32, "unsigned", 4),
        ItemType("int64", c.WF_I64, "signed", 8),
        ItemType("uint64", c.WF_U64, "unsigned", 8),
        ItemType("float32", c.WF_F32, "float", 4),
        ItemType("float64", c.WF_F64, "float", 8),
        ItemType("float16", c.WF_F16, "float", 2),
        ItemType("bfloat16", c.WF_BF16, "float", 2),
    )
}
_known: dict[object, ItemType] = {"bfloat16": TYPES["bfloat16"]}  # NumPy takes microseconds to name a dtype


def common_type(a: ItemType, b: ItemType) -> ItemType:
    """What NumPy combines items of these two types in. It lacks bfloat16, which float32 holds."""
    if a == b:
        return a
    return item_type(
        np.promote_types(*("float32" if each.name == "bfloat16" else each.name for each in (a, b)))
    )


def item_type(dtype: Any) -> ItemType:
    """Takes a PyTorch dtype, or whatever numpy.dtype does."""
    found = _known.get(dtype)
    if found is None:
        is_torch = type(dtype).__module__ == "torch"
        name = str(dtype).removeprefix("torch.") if is_torch else np.dtype(dtype).name
        if name not in TYPES:
            raise TypeError(f"the dtype {name} is not supported; the dtypes are {', '.join(TYPES)}")
        found = _known[dtype] = TYPES[name]
    return found
