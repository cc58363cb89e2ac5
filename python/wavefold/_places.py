"""Where an array lives: its library and its device. All that differs between the libraries is here."""

import importlib
import sys
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._library import info
from ._queues import PER_THREAD_STREAM, Queue, Stream, current_queue
from ._tensors import address_of, device_of, refuse_tracing, require_ordinary
from ._types import TYPES, ItemType, item_type

# A NumPy, CuPy or PyTorch array. Neither of the last two need be installed, so their types cannot be named.
Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

NO_STREAM = Stream(0)
DLPACK_HOST_DEVICES = (1, 3, 11)  # kDLCPU, kDLCUDAHost and kDLROCMHost


@dataclass(frozen=True)
class Place(ABC):
    device: int | None  # None: the host

    def __str__(self) -> str:
        return (
            f"a {type(self).__name__} array on {'the host' if self.device is None else f'GPU {self.device}'}"
        )

    def queue(self) -> Queue:
        platform = info().platform
        if self.device is None and not platform.endswith("cpu"):
            raise TypeError(
                f"this is {self}, and libwavefold was built for {platform} GPUs; move the array to a GPU, "
                "or use a build with -DWAVEFOLD_PLATFORM=cpu"
            )
        if self.device is not None and platform.endswith("cpu"):
            raise TypeError(
                f"this is {self}, and libwavefold was built for the CPU; move the array to the host, "
                "or use a build with -DWAVEFOLD_PLATFORM=amd or nvidia"
            )
        return current_queue(self)

    def current_stream(self) -> Stream:
        return NO_STREAM

    def wait_for_device(self) -> None:  # noqa: B027 (a call on the host ends before it returns)
        """For all of its streams."""

    def scratch(self, size: int) -> tuple[Array, int]:
        block = self.empty((size,), TYPES["uint8"])
        return block, self.address(block)

    def total_type(self, item: ItemType) -> ItemType:
        """What this library sums and multiplies such items in."""
        if item.kind in ("float", "struct"):
            return item
        return TYPES["uint64" if item.kind == "unsigned" else "int64"]

    def result(self, array: Array) -> Array:
        """A new array as this library's own functions would return it."""
        return array

    def will_write(self, array: Array) -> None:  # noqa: B027 (only some have anything to do)
        """Called on an array of the user's before it is overwritten."""

    def may_copy(self) -> bool:
        return True

    def will_copy(self, name: str) -> None:  # noqa: B027
        """Called before an array of the user's is replaced by a copy that lasts only for the call."""

    def selected(self) -> AbstractContextManager[object]:
        """Within it, the library's own operators run on this device."""
        return nullcontext()

    def dtype(self, item: ItemType) -> object:
        return item.name if item.fields is None else item.fields

    def truths(self, bools: Array) -> Array:
        """A copy whose bytes are 0 or 1. Any byte but 0 is true, and masks from images hold 255."""
        with self.selected():
            return bools.view(self.dtype(TYPES["uint8"])) != 0

    def upload(self, values: Array) -> Array:
        """A NumPy array as one in this place."""
        return values

    def count_nans(self, array: Array) -> int:
        with self.selected():
            return int((array != array).sum())

    @abstractmethod
    def empty(self, shape: Shape, item: ItemType) -> Array: ...

    @abstractmethod
    def clear(self, array: Array) -> None: ...

    @abstractmethod
    def address(self, array: Array) -> int: ...

    @abstractmethod
    def is_plain(self, array: Array) -> bool:
        """Whether C can take its memory as it is."""

    @abstractmethod
    def assign(self, array: Array, values: Array) -> None:
        """Converts them too."""


class NumPy(Place):
    def result(self, array: Array) -> Array:
        return array[()] if array.ndim == 0 else array

    def will_write(self, array: Array) -> None:
        if not array.flags.writeable:
            raise ValueError("`out` is read-only")

    def empty(self, shape: Shape, item: ItemType) -> Array:
        return np.empty(shape, self.dtype(item))

    def address(self, array: Array) -> int:
        return int(array.ctypes.data)

    def is_plain(self, array: Array) -> bool:
        if array.dtype.names and self.address(array) % item_type(array.dtype).alignment:
            return False  # NumPy takes a dtype that was not made with align=True for aligned anywhere
        return bool(array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative)

    def clear(self, array: Array) -> None:
        array.fill(0)

    def assign(self, array: Array, values: Array) -> None:
        array[...] = values


class CuPy(Place):
    def current_stream(self) -> Stream:
        cuda = sys.modules["cupy"].cuda
        stream = cuda.get_current_stream(self.device)
        if stream.ptr <= PER_THREAD_STREAM:
            return Stream(stream.ptr)
        if isinstance(stream, cuda.Stream):
            return Stream(stream.ptr, owner=stream)
        return Stream(stream.ptr, is_external=True)

    def wait_for_device(self) -> None:
        sys.modules["cupy"].cuda.Device(self.device).synchronize()

    def may_copy(self) -> bool:
        return not sys.modules["cupy"].cuda.get_current_stream(self.device).is_capturing()

    def will_copy(self, name: str) -> None:
        if not self.may_copy():
            raise ValueError(
                f"`{name}` needs a temporary copy, which CuPy's pool would reuse while the graph still "
                "writes it; in a capture, pass contiguous arrays, and an `out` of the result's dtype that "
                "overlaps no input"
            )

    def selected(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = sys.modules["cupy"].cuda.Device(self.device)
        return device

    def empty(self, shape: Shape, item: ItemType) -> Array:
        with self.selected():
            return sys.modules["cupy"].empty(shape, self.dtype(item))

    def upload(self, values: Array) -> Array:
        with self.selected():
            return sys.modules["cupy"].asarray(values)

    def address(self, array: Array) -> int:
        return int(array.data.ptr)

    def is_plain(self, array: Array) -> bool:
        alignment = item_type(array.dtype).alignment if array.dtype.names else array.itemsize
        return bool(array.flags.c_contiguous and array.data.ptr % alignment == 0)

    def clear(self, array: Array) -> None:
        with self.selected():
            (array.reshape(-1).view("uint8") if array.dtype.names else array).fill(0)

    def assign(self, array: Array, values: Array) -> None:
        with self.selected():
            sys.modules["cupy"].copyto(array, values, casting="unsafe")


class PyTorch(Place):
    def queue(self) -> Queue:
        refuse_tracing()
        return super().queue()

    def current_stream(self) -> Stream:
        if self.device is None:
            return NO_STREAM
        stream = sys.modules["torch"].cuda.current_stream(self.device)
        handle = stream.cuda_stream
        # PyTorch numbers its own streams, which it never destroys, and knows others by their handles.
        return Stream(handle, is_external=handle > PER_THREAD_STREAM and stream.stream_id == handle)

    def wait_for_device(self) -> None:
        if self.device is not None:
            sys.modules["torch"].cuda.synchronize(self.device)

    def total_type(self, item: ItemType) -> ItemType:
        return item if item.kind == "float" or item.size == 8 else TYPES["int64"]

    def will_write(self, array: Array) -> None:
        # So that autograd notices if a backward pass needs the old values.
        if not array.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(array)

    def dtype(self, item: ItemType) -> object:
        return getattr(sys.modules["torch"], item.name)

    def empty(self, shape: Shape, item: ItemType) -> Array:
        return sys.modules["torch"].empty(shape, dtype=self.dtype(item), device=device_of(self.device))

    def upload(self, values: Array) -> Array:
        return sys.modules["torch"].tensor(values, device=device_of(self.device))

    def address(self, array: Array) -> int:
        return address_of(array)

    def is_plain(self, array: Array) -> bool:
        is_aligned = address_of(array) % array.element_size() == 0
        return bool(is_aligned and array.is_contiguous() and not array.is_neg())

    def clear(self, array: Array) -> None:
        array.zero_()

    def assign(self, array: Array, values: Array) -> None:
        array.copy_(values)


def place_of(name: str, array: object) -> Place | None:
    """None if it is no array of the three libraries. One that was never imported has made none."""
    if isinstance(array, np.ndarray):
        if hasattr(array, "mask"):
            raise TypeError(f"`{name}` is a masked array; pass {name}.filled(value) or {name}.compressed()")
        return NumPy(None)
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(array, torch.Tensor):
        require_ordinary(name, array)
        return PyTorch(array.device.index if array.is_cuda else None)
    if cupy and isinstance(array, cupy.ndarray):
        return CuPy(array.device.id)
    return None


def _view_of_foreign(name: str, value: Any) -> Array:
    has_dlpack = hasattr(value, "__dlpack_device__")
    if has_dlpack:
        is_on_gpu = value.__dlpack_device__()[0] not in DLPACK_HOST_DEVICES
    else:
        is_on_gpu = hasattr(value, "__cuda_array_interface__")
    if not is_on_gpu:
        return np.from_dlpack(value) if has_dlpack and not hasattr(value, "__array__") else np.asarray(value)
    try:
        cupy = importlib.import_module("cupy")
    except ImportError:
        raise TypeError(
            f"`{name}` is a {type(value).__name__} on a GPU, which is read through CuPy; "
            f"install CuPy, or pass torch.from_dlpack({name})"
        ) from None
    return cupy.from_dlpack(value) if has_dlpack else cupy.asarray(value)


def locate(name: str, value: object) -> tuple[Place, Array]:
    """Any array-like as an array of the three libraries, in the same memory if it has any."""
    place = place_of(name, value)
    return (place, value) if place else locate(name, _view_of_foreign(name, value))
