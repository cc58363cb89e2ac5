"""The item types, by the names that NumPy, CuPy and PyTorch share."""

import math
import operator
import struct
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _declarations as c
from ._tensors import refuse_gradient


@dataclass(frozen=True, eq=False)
class ItemType:
    """There is one of each number, in TYPES."""

    name: str
    code: int
    kind: Literal["bool", "signed", "unsigned", "float", "struct"]
    size: int
    fields: np.dtype[Any] | None = None
    struct_alignment: int = 0

    @property
    def alignment(self) -> int:
        return self.struct_alignment or self.size

    @property
    def layout(self) -> object:
        """Equal for the types that one dtype stands for."""
        return (self.name,) if self.fields is None else (None, self.fields)

    @property
    def is_integer(self) -> bool:
        return self.kind in ("signed", "unsigned")

    def pack(self, name: str, value: Any) -> bytes:
        """A Python number as one item. One that does not fit is refused."""
        refuse_gradient(name, value)
        if self.fields is not None:
            return self._pack_struct(name, value, self.fields)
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

    def _pack_struct(self, name: str, value: Any, fields: Any) -> bytes:
        names, is_sequence = fields.names, isinstance(value, tuple | list | np.void)
        if not is_sequence or len(value) != len(names):
            raise TypeError(f"{name} is {value!r}; for {self.name} it must be a tuple of {', '.join(names)}")
        packed = bytearray(self.size)
        for i, field in enumerate(names):
            kind, offset = fields.fields[field][:2]
            parts = np.broadcast_to(np.array(value[i], object), kind.shape).flat if kind.shape else [value[i]]
            data = b"".join(item_type(kind.base).pack(f"{name}'s {field}", part) for part in parts)
            packed[offset : offset + len(data)] = data
        return bytes(packed)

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
    if "struct" in (a.kind, b.kind):
        raise TypeError(f"{a.name} and {b.name} have no common type")
    return item_type(
        np.promote_types(*("float32" if each.name == "bfloat16" else each.name for each in (a, b)))
    )


def dtype_name(dtype: Any) -> str:
    """Of any dtype, supported or not. torch.compile can follow it, unlike `item_type`."""
    if isinstance(dtype, str) and dtype in TYPES:
        return dtype
    return str(dtype).removeprefix("torch.") if str(dtype).startswith("torch.") else np.dtype(dtype).name


def register(item: ItemType) -> None:
    """Arrays of its dtype hold this struct from now on."""
    _known[item.fields] = item


def item_type(dtype: Any) -> ItemType:
    """Takes a PyTorch dtype, or whatever numpy.dtype does."""
    found = _known.get(dtype)
    if found is None:
        name = dtype_name(dtype)
        if name.startswith("void") and np.dtype(dtype).names:
            raise TypeError(f"the dtype {dtype} is not supported until wavefold.struct has declared it")
        if name not in TYPES:
            raise TypeError(f"the dtype {name} is not supported; the dtypes are {', '.join(TYPES)}")
        found = _known[dtype] = TYPES[name]
    return found
