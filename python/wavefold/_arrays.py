"""Changes of shape that work on all three libraries' arrays. Autograd and torch.compile can follow them."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._places import Array, locate
from ._tensors import require_dense


def is_tensor(x: object) -> bool:
    return "torch" in sys.modules and isinstance(x, sys.modules["torch"].Tensor)


def as_array(name: str, x: object) -> Array:
    """Unlike `locate`, it takes a tensor that needs gradients."""
    if not is_tensor(x):
        return locate(name, x)[1]
    require_dense(name, x)
    return x


def module_of(x: Array) -> Any:
    return sys.modules["torch" if is_tensor(x) else "numpy" if isinstance(x, np.ndarray) else "cupy"]


def permuted(x: Array, order: Sequence[int]) -> Array:
    return x.permute(order) if is_tensor(x) else x.transpose(order)


def along(axis: int, part: slice) -> tuple[slice, ...]:
    """The index that takes that part of one axis."""
    return (*[slice(None)] * axis, part)


def is_complex(x: Array) -> bool:
    return bool(x.is_complex() if is_tensor(x) else x.dtype.kind == "c")


def as_pairs(x: Array) -> Array:
    """Complex numbers as real ones, with a last axis of two."""
    if is_tensor(x):
        return sys.modules["torch"].view_as_real(x.resolve_conj())
    place = locate("x", x)[0]
    if not place.is_plain(x):
        place.will_copy("x")
        with place.selected():
            x = x.astype(x.dtype.newbyteorder("="), order="C")
    return x.reshape(-1).view(f"f{x.itemsize // 2}").reshape((*x.shape, 2))


def from_pairs(pairs: Array) -> Array:
    """Of a contiguous array."""
    if is_tensor(pairs):
        return sys.modules["torch"].view_as_complex(pairs)
    return pairs.reshape(-1).view(f"c{pairs.itemsize * 2}").reshape(pairs.shape[:-1])
