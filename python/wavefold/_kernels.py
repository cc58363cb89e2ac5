"""Users' kernels, over a range of work-items."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from . import _declarations as c
from ._combining import op_code
from ._counts import address_or_null, limit_of
from ._functions import Function, arguments, bound, is_boxed_scalar
from ._library import c_text, library, when_collected, whole_number
from ._operands import Output, output_type
from ._places import Array, Place, locate, place_of
from ._tensors import outside_graphs
from ._types import item_type

Sizes: TypeAlias = int | Sequence[int]


class Kernel:
    """A named kernel, `__device__ void name(wf::item it, ...)`, for `parallel_for`.

    `source` is its text, or the bytes of an image from `wavefold compile`. It is compiled or loaded at its
    first use on each device. `flags` are the compiler's, such as "-DN=4 -Iinclude".
    """

    def __init__(self, name: str, source: str | bytes, flags: str = "") -> None:
        if isinstance(source, bytes) and flags:
            raise ValueError("an image is compiled already, so it takes no flags")
        self._name, self._source, self._flags = c_text("name", name), source, c_text("flags", flags)
        self._handles: dict[int | None, ctypes.c_void_p] = {}

    def _handle(self, device: int | None, queue: ctypes.c_void_p) -> ctypes.c_void_p:
        if device not in self._handles:
            made = ctypes.c_void_p()
            if isinstance(self._source, bytes):
                library().wf_kernel_load(queue, self._name, self._source, len(self._source), made)
            else:
                library().wf_kernel_compile(
                    queue, self._name, c_text("source", self._source), self._flags, made
                )
            when_collected(self, library().wf_kernel_destroy, made)
            self._handles[device] = made
        return self._handles[device]


def _sizes(name: str, sizes: Any) -> tuple[int, ...]:
    return tuple(whole_number(name, each, 63) for each in (sizes if isinstance(sizes, Sequence) else [sizes]))


def _range(shape: Sizes, offset: Sizes | None, local: Sizes | None, shared_bytes: int) -> c.Range:
    fields = {"global": _sizes("shape", shape)}
    dimensions = len(fields["global"])
    if not 1 <= dimensions <= 3:
        raise ValueError(f"shape is {shape}; it must have one to three dimensions")
    for name, sizes in (("offset", offset), ("local", local)):
        if sizes is not None:
            fields[name] = _sizes(name, sizes)
            if len(fields[name]) != dimensions:
                raise ValueError(f"{name} is {sizes}; it must have {dimensions} dimensions, as shape does")
    return c.Range(
        dimensions=dimensions, shared_bytes=whole_number("shared_bytes", shared_bytes, 32), **fields
    )


def _first_place(args: Sequence[object]) -> Place:
    for i, value in sorted(enumerate(args), key=lambda each: is_boxed_scalar(each[1])):
        if place := place_of(f"args[{i}]", value):
            return place
    kinds = ", ".join(type(value).__name__ for value in args) or "none"
    raise TypeError(f"no argument is an array, so the device is unknown; those after `body` are: {kinds}")


@outside_graphs
def parallel_for(
    shape: Sizes,
    body: str | Kernel,
    *args: object,
    offset: Sizes | None = None,
    local: Sizes | None = None,
    shared_bytes: int = 0,
    device_n: Array | None = None,
) -> None:
    """Runs `body`, a lambda `(wf::item it, ...)` or a Kernel, for each index of `shape`.

    `args` are passed as in Function, and their arrays choose the device. With `local`, the work-items form
    groups of that shape, which have barriers and `shared_bytes` of shared memory. `device_n` limits a plain
    range of one dimension.
    """
    place = _first_place(args)
    queue, limit = place.queue(), limit_of(place, device_n)
    items, options = _range(shape, offset, local, shared_bytes), c.Options(device_n=address_or_null(limit))
    with queue as handle:
        if isinstance(body, Kernel):
            values, kernel = arguments(place, args), body._handle(place.device, handle)
            library().wf_parallel_for_kernel(handle, items, kernel, values, len(args), options)
        else:
            library().wf_parallel_for(handle, items, bound(place, "body", Function(body, *args)), options)
    if place.device is None:
        queue.wait()  # raises a bad barrier or logical group at once


@outside_graphs
def parallel_scatter(
    shape: Sizes,
    body: str,
    *args: object,
    out: Array,
    op: Literal["sum", "min", "max", "and", "or", "xor"] = "sum",
) -> Array:
    """Combines into the flattened `out` what `body`, `(wf::item it, wf::emitter<T> emit, ...)`, emits.

    It calls emit(bin, value) any number of times, and must have no other effect, because it may run twice.
    Sums are exact and rounded once. Each bin starts from its value in `out`, which is returned.
    """
    place, array = locate("out", out)
    queue, item = place.queue(), output_type(place, None, out, item_type(array.dtype))
    if item.kind == "bool":
        raise TypeError("`out` holds bool; it must hold numbers")
    result = Output(place, tuple(out.shape), item, out)
    result.prefill()
    emitting = (_range(shape, None, None, 0), bound(place, "body", Function(body, *args)))
    bins = (item.code, op_code(op), result.address, math.prod(out.shape))
    with queue as handle:
        library().wf_parallel_scatter(handle, *emitting, *bins, c.Options(accumulate=1))
    if place.device is None:
        queue.wait()  # raises a bad bin at once
    return result.finish()
