"""Random numbers."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np

from . import _declarations as c
from ._library import library, when_collected, whole_number
from ._operands import Output, output_type
from ._places import Array, NumPy, Shape, locate
from ._seeds import engine_seed
from ._tensors import outside_graphs
from ._types import TYPES, ItemType

Kind: TypeAlias = Literal["philox4x32_10", "mrg32k3a", "mcg31m1", "mcg59"]
Size: TypeAlias = int | Sequence[int] | None

KINDS = {
    "philox4x32_10": c.WF_PHILOX4X32_10,
    "mrg32k3a": c.WF_MRG32K3A,
    "mcg31m1": c.WF_MCG31M1,
    "mcg59": c.WF_MCG59,
}
AMPLE_OFFSET = 1 << 40
OFFSET_WORDS = 3


def _numbers(name: str, value: Any, bits: int) -> tuple[int, ...]:
    is_list = isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0
    return tuple(whole_number(name, number, bits) for number in (value if is_list else [value]))


def _words(numbers: Sequence[int]) -> tuple[ctypes.Array[ctypes.c_uint64], int]:
    return (ctypes.c_uint64 * len(numbers))(*numbers), len(numbers)


def _outputs(name: str, value: int) -> tuple[ctypes.Array[ctypes.c_uint64], int]:
    number = whole_number(name, value, 64 * OFFSET_WORDS)
    return _words([(number >> 64 * i) % (1 << 64) for i in range(OFFSET_WORDS)])


def _whole(name: str, bound: Any) -> int:
    """A float such as 1e6 will do."""
    if bound % 1 != 0:
        raise ValueError(f"{name} is {bound}; it must be a whole number")
    return int(bound)


def _real(name: str, value: Any) -> float:
    try:
        return ctypes.c_double(value).value
    except (TypeError, ValueError, RuntimeError):
        raise TypeError(
            f"{name} is a {type(value).__name__}; it must be one number for all the values"
        ) from None


class Generator:
    """Random engines on a device, with the values of wf_generate.

    Its arrays are of the library and device of `like`; by default, NumPy's. `seed` is an integer or a list of
    them, of which every one counts. There are `engines` engines, and engine i starts (first + i) * offset
    outputs into the stream of `seed`. With more than one, the first dimension of every array is `engines`,
    and each fills its own row. A draw that would take an engine into its neighbour's outputs is refused.
    `offset` defaults to 2**40, which the periods of the MCGs are too short for.

    Each method takes `size`, `out` or both, and with neither gives one value an engine.
    """

    @outside_graphs
    def __init__(
        self,
        seed: int | Sequence[int],
        *,
        like: Array | None = None,
        kind: Kind = "philox4x32_10",
        engines: int = 1,
        first: int = 0,
        offset: int | None = None,
    ) -> None:
        if kind not in KINDS:
            raise ValueError(f"kind is {kind!r}; the kinds are {', '.join(KINDS)}")
        self._count = whole_number("engines", engines, 63)
        first = whole_number("first", first, 64)
        if offset is None and kind.startswith("mcg") and (self._count > 1 or first > 0):
            raise ValueError(
                f"{kind} has a short period, so give an `offset`: an odd one, above any engine's draws"
            )
        offset_words = _outputs("offset", AMPLE_OFFSET if offset is None else offset)
        seed_words = _words(engine_seed(kind, _numbers("seed", seed, 64)))

        self._place = (
            NumPy(None) if like is None else locate("like", getattr(like, "detach", lambda: like)())[0]
        )
        self._bits = TYPES["uint64" if kind == "mcg59" else "uint32"]
        self._engines = ctypes.c_void_p()
        with self._place.queue() as queue:
            library().wf_engines_create_wide(
                queue, KINDS[kind], first, self._count, *seed_words, *offset_words, self._engines
            )
        when_collected(self, library().wf_engines_destroy, self._engines)

    @outside_graphs
    def skip(self, outputs: int) -> None:
        """Moves every engine on by this many raw outputs, as if `bits` had drawn them."""
        with self._place.queue() as queue:
            library().wf_engines_skip(queue, self._engines, *_outputs("outputs", outputs))

    @outside_graphs
    def bits(self, size: Size = None, *, out: Array | None = None) -> Array:
        """Raw outputs, as uint32, or uint64 from mcg59."""
        return self._draw(c.Distribution(kind=c.WF_BITS), size, None, out, self._bits)

    @outside_graphs
    def uniform(
        self,
        low: float = 0,
        high: float = 1,
        size: Size = None,
        *,
        dtype: object = None,
        out: Array | None = None,
    ) -> Array:
        """Reals in [low, high), as float64 with 53 random bits, or as float32."""
        item = output_type(self._place, dtype, out, TYPES["float64"])
        if item.kind != "float":
            raise TypeError(f"uniform gives floats, not {item.name}; use integers")
        kind = c.WF_UNIFORM_53 if item.name == "float64" else c.WF_UNIFORM
        return self._draw(
            c.Distribution(kind=kind, a=_real("low", low), b=_real("high", high)), size, dtype, out, item
        )

    @outside_graphs
    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Size = None,
        *,
        dtype: object = None,
        endpoint: bool = False,
        out: Array | None = None,
    ) -> Array:
        """Integers in [low, high), or [0, low), by default as int64. With `endpoint`, the end is included."""
        item = output_type(self._place, dtype, out, TYPES["int64"])
        if item.kind in ("float", "bool"):
            raise TypeError(f"integers does not give {item.name}; use uniform or bernoulli")
        low, high = (0, _whole("high", low)) if high is None else (_whole("low", low), _whole("high", high))
        last = high if endpoint else high - 1
        least = -(1 << 8 * item.size - 1) if item.kind == "signed" else 0
        most = least + (1 << 8 * item.size) - 1
        if not least <= low <= last <= most:
            problem = "is empty" if last < low else f"leaves {item.name}, which runs from {least} to {most}"
            raise ValueError(f"the range [{low}, {high}{']' if endpoint else ')'} {problem}")
        distribution = c.Distribution(kind=c.WF_INTEGERS, low=low % (1 << 64), high=last % (1 << 64))
        return self._draw(distribution, size, dtype, out, item)

    @outside_graphs
    def bernoulli(
        self, p: float = 0.5, size: Size = None, *, dtype: object = None, out: Array | None = None
    ) -> Array:
        """True with probability p, as bool or any integer."""
        return self._draw(
            c.Distribution(kind=c.WF_BERNOULLI, a=_real("p", p)), size, dtype, out, TYPES["bool"]
        )

    @outside_graphs
    def normal(
        self,
        loc: float = 0,
        scale: float = 1,
        size: Size = None,
        *,
        dtype: object = None,
        out: Array | None = None,
    ) -> Array:
        """Gaussians, as float64 or float32. They come in pairs, and an odd number drops the spare."""
        return self._draw_spread(c.WF_GAUSSIAN, _real("loc", loc), _real("scale", scale), size, dtype, out)

    @outside_graphs
    def lognormal(
        self,
        mean: float = 0,
        sigma: float = 1,
        size: Size = None,
        *,
        dtype: object = None,
        out: Array | None = None,
    ) -> Array:
        """exp of normal(mean, sigma)."""
        return self._draw_spread(c.WF_LOGNORMAL, _real("mean", mean), _real("sigma", sigma), size, dtype, out)

    @outside_graphs
    def exponential(
        self, scale: float = 1, size: Size = None, *, dtype: object = None, out: Array | None = None
    ) -> Array:
        """Exponentials of mean `scale`, as float64 or float32."""
        return self._draw_spread(c.WF_EXPONENTIAL, 0, _real("scale", scale), size, dtype, out)

    @outside_graphs
    def poisson(
        self, lam: float = 1, size: Size = None, *, dtype: object = None, out: Array | None = None
    ) -> Array:
        """Counts of mean `lam`, by default as int64."""
        return self._draw(
            c.Distribution(kind=c.WF_POISSON, a=_real("lam", lam)), size, dtype, out, TYPES["int64"]
        )

    @property
    @outside_graphs
    def state(self) -> bytes:
        """A checkpoint. Assign it to a generator of the same kind and number of engines, on any device."""
        checkpoint = ctypes.create_string_buffer(library().wf_engines_export_size(self._engines))
        with self._place.queue() as queue:
            library().wf_engines_export(queue, self._engines, checkpoint, len(checkpoint))
        return checkpoint.raw

    @state.setter
    @outside_graphs
    def state(self, checkpoint: bytes) -> None:
        checkpoint = bytes(memoryview(checkpoint))
        with self._place.queue() as queue:
            library().wf_engines_import(queue, self._engines, checkpoint, len(checkpoint))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Generator cannot be copied or pickled; its `state` can")

    def _shape(self, size: Size, out: Array | None) -> Shape:
        if size is not None:
            shape = _numbers("size", size, 63)
        elif out is not None:
            shape = tuple(out.shape)
        else:
            shape = () if self._count == 1 else (self._count,)
        if self._count != 1 and shape[:1] != (self._count,):
            raise ValueError(
                f"the shape is {shape}; its first dimension must be the number of engines, {self._count}"
            )
        return shape

    def _draw_spread(
        self, kind: int, a: float, b: float, size: Size, dtype: object, out: Array | None
    ) -> Array:
        if b != 0:
            return self._draw(c.Distribution(kind=kind, a=a, b=b), size, dtype, out, TYPES["float64"])
        # C refuses a scale of 0. In NumPy it gives a constant, and still moves the stream.
        constant = float(np.exp(a) if kind == c.WF_LOGNORMAL else a)
        return self._draw(c.Distribution(kind=kind, b=1), size, dtype, out, TYPES["float64"], constant)

    def _draw(
        self,
        distribution: c.Distribution,
        size: Size,
        dtype: object,
        out: Array | None,
        default: ItemType,
        constant: float | None = None,
    ) -> Array:
        item = output_type(self._place, dtype, out, default)
        shape = self._shape(size, out)
        result = Output(self._place, shape, item, out)
        each = math.prod(shape) // max(self._count, 1)
        with self._place.queue() as queue:
            library().wf_generate(queue, self._engines, distribution, item.code, result.address, each, None)
        if constant is not None:
            result.fill(constant)
        return result.finish()
