"""A short way for a scan or reduction of a plain tensor, whose checks and arguments are kept for its shape.

A small call on a GPU takes a few microseconds, so every step here counts. Whatever is unusual gets None, and
takes the long way, which has the errors.
"""

import ctypes
import functools
import operator
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from ._combining import Combining
from ._library import raise_status, unchecked
from ._operands import Input
from ._places import Array, Shape, locate
from ._queues import Queue
from ._segments import Pieces

MOST_PLANS = 256


class _Plan(NamedTuple):
    allocate: Callable[[Array], Array]
    source: ctypes.c_void_p
    result: ctypes.c_void_p
    call: Callable[[], int]
    queue: Queue
    how: Combining  # holds what the options point to


class _ThisThread(threading.local):
    """A call writes its addresses into the plan, so threads cannot share one."""

    def __init__(self) -> None:
        self.plans: dict[tuple[object, ...], _Plan] = {}


_this_thread = _ThisThread()


def _allocator(torch: Any, x: Array, shape: Shape, dtype: object) -> Any:
    """The fewer arguments PyTorch has to parse, the sooner it returns."""
    if dtype != x.dtype:
        return operator.methodcaller("new_empty", shape, dtype=dtype)
    return torch.empty_like if shape == x.shape else operator.methodcaller("new_empty", shape)


def _plan(torch: Any, call: str, op: str, x: Array, axis: int | None) -> _Plan:
    place = locate("x", x)[0]
    queue, source = place.queue(), Input(place, "x", x)
    pieces = Pieces(place, source, axis, None)
    how = Combining(place, source, op, None, None, None, pieces.width, None)
    shape = pieces.reduced if call == "reduce" else pieces.scanned
    allocate = _allocator(torch, x, shape, place.dtype(how.item))
    pointers = ctypes.c_void_p(), ctypes.c_void_p()
    arguments = [queue.handle, source.item.code, how.op, *pointers, ctypes.c_size_t(pieces.rows)]
    if pieces.segments is not None:
        call = f"segmented_{call}"
        arguments.append(ctypes.byref(pieces.segments))
    bound = functools.partial(unchecked(f"wf_{call}"), *arguments, ctypes.byref(how.options))
    return _Plan(allocate, *pointers, bound, queue, how)


def repeat(call: str, op: str, x: Array, axis: object) -> Array | None:
    torch = sys.modules.get("torch")
    if (
        torch is None
        or type(x) is not torch.Tensor
        or torch.compiler.is_compiling()
        or not (axis is None or type(axis) is int)
        or (x.requires_grad and torch.is_grad_enabled())
        or torch.overrides.has_torch_function_unary(x)  # as under make_fx
        or torch.jit.is_tracing()
        or torch.autograd.forward_ad._current_level >= 0
    ):
        return None
    try:
        address, shape, size = x.data_ptr(), x.shape, x.itemsize
        if not x.is_contiguous() or x.is_neg() or address % size or address <= x.storage_offset() * size:
            return None
    except RuntimeError:  # it is sparse or nested, or wraps another
        return None
    device = x.get_device()
    stream = torch._C._cuda_getCurrentRawStream(device) if x.is_cuda else None
    key = (call, op, axis, shape, x.dtype, device, stream)
    plans = _this_thread.plans
    plan = plans.get(key)
    if plan is None:
        if not shape or 0 in shape or x.is_complex():
            return None
        if len(plans) >= MOST_PLANS:
            plans.clear()
        plan = plans[key] = _plan(torch, call, op, x, axis)
    allocate, source, target, run, queue, _ = plan
    result = allocate(x)
    if type(result) is not torch.Tensor:  # a fake one
        return None
    with queue:
        source.value, target.value = address, result.data_ptr()
        if status := run():
            raise_status(status)
    return result
