"""A wf_allocator that lends C the memory of an array library.

The libraries' pools reuse a block in the order of the stream that it was allocated on, which is the queue's.
So a block may go back as soon as the call has launched its kernels.
"""

import ctypes
from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any, TypeAlias

from ._declarations import Allocator

# Gives an array of that many bytes, and its address.
Source: TypeAlias = Callable[[int], tuple[object, int]]

# A Ctrl-C that came while C ran is raised on entry to the next Python function, before any `try` in it, and
# ctypes would then hand C an unset pointer. A generator resumes inside its `try`, so one is the context.
_ALLOCATE = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_size_t)(GeneratorType.send)
_DO_NOTHING = ctypes.CFUNCTYPE(None)(int)
_FIELD_TYPES: dict[str, Any] = dict(Allocator._fields_)


def _borrow(source: Source, size: int, blocks: list[object]) -> int:
    block, address = source(size)
    blocks.append(block)
    return address


def _lend(source: Source, blocks: list[object], failures: list[BaseException]) -> Generator[int, int, None]:
    while True:
        try:
            address = 0
            while True:
                address = _borrow(source, (yield address), blocks)
        except GeneratorExit:
            return
        except BaseException as failure:
            failures.append(failure)


class Lender:
    def __init__(self, source: Source) -> None:
        self.blocks: list[object] = []
        self._failures: list[BaseException] = []
        self._context = _lend(source, self.blocks, self._failures)
        next(self._context)
        self.allocator = Allocator(
            allocate=ctypes.cast(_ALLOCATE, _FIELD_TYPES["allocate"]),
            release=ctypes.cast(_DO_NOTHING, _FIELD_TYPES["release"]),
            context=id(self._context),
        )

    def end_call(self, error: BaseException | None) -> None:
        """Takes back the call's blocks. If none could be had, the reason joins the call's `error`."""
        self.blocks.clear()
        if self._failures:
            failure = self._failures.pop()
            if not isinstance(failure, Exception):  # such as KeyboardInterrupt
                raise failure from None
            if error:
                error.__cause__ = failure
