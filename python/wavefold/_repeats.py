"""The way into _short_way.pyx, for calls that read one tensor and make another."""

import ctypes
import functools
import importlib
import importlib.util
import math
import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from ._library import library
from ._places import Array, PyTorch, Shape
from ._queues import Queue
from ._types import ItemType

# pip compiles it. A checkout that is used as it stands takes the long way, to the same results.
IS_COMPILED = importlib.util.find_spec("._short_way", __package__) is not None

# These stand for the two addresses among a call's arguments.
SOURCE, RESULT = -1, -2


class Call(NamedTuple):
    """A call of the C library that serves every tensor of one shape and dtype."""

    queue: Queue
    name: str
    arguments: tuple[int | ctypes.Structure | None, ...]  # those after the queue
    shape: Shape  # of the result
    item: ItemType
    kept: object = None  # what the arguments point to

    def function(self) -> int | None:
        return ctypes.cast(getattr(library(), self.name), ctypes.c_void_p).value

    def words(self) -> list[int | None]:
        words = [ctypes.addressof(a) if isinstance(a, ctypes.Structure) else a or 0 for a in self.arguments]
        return [self.queue.handle.value, *words]

    def allocator(self, x: Array) -> Any:
        """These are the calls whose arguments PyTorch parses soonest."""
        shape, dtype = self.shape, PyTorch(None).dtype(self.item)
        if (shape, dtype) == (x.shape, x.dtype):
            return sys.modules["torch"].empty_like
        strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        other_type = {} if dtype == x.dtype else {"dtype": dtype}
        return operator.methodcaller("new_empty_strided", shape, strides, **other_type)


# Takes the tensor, the axis and the variant. It gives None where one call is not enough.
Describe: TypeAlias = Callable[[Array, int | None, Any], Call | None]


@functools.cache
def _short_way() -> Callable[..., Array | None]:
    """Imported late, since it imports PyTorch."""
    run: Callable[..., Array | None] = importlib.import_module("._short_way", __package__).run
    return run


def repeat(describe: Describe, x: Array, axis: object, variant: object) -> Array | None:
    """None if the call must take the long way. torch.compile reads this, and cannot read compiled code."""
    torch = sys.modules.get("torch")
    if torch is None or type(x) is not torch.Tensor or torch.compiler.is_compiling() or not IS_COMPILED:
        return None
    return _short_way()(describe, x, axis, variant)
