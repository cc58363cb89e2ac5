"""NumPy's reductions and cumulative functions: its axes, conversions and errors, over `scan` and `reduce`."""

import math
from typing import Any, TypeAlias

from ._arrays import as_array, as_pairs, from_pairs, is_complex, is_tensor, module_of, permuted
from ._combining import Op
from ._operands import axis_number, deliver, other_axes, output_type
from ._places import Array, Shape, locate
from ._repeats import repeat
from ._scans import describe_combining, reduce, scan
from ._tensors import refuse_gradient
from ._types import common_type, dtype_name, item_type

Axes: TypeAlias = int | tuple[int, ...] | None


def _axes_of(shape: Shape, axis: Axes) -> list[int]:
    if axis is None:
        return list(range(len(shape)))
    if not isinstance(axis, tuple):
        return [axis_number("x", shape or (1,), axis)][: len(shape)]  # a 0-d array takes 0 and -1
    axes = sorted([axis_number("x", shape, each) for each in axis])
    if len(axes) + len(other_axes(len(shape), axes)) > len(shape):
        raise ValueError(f"axis is {axis}, which has a duplicate value")
    return axes


def _with_one_axis(x: Array, axes: list[int]) -> tuple[Array, int]:
    """Joins the axes, and gives the number of the joint one. Those that are not neighbours cost a copy."""
    if len(axes) == 1:
        return x, axes[0]
    first = axes[0] if axes else 0
    others = other_axes(x.ndim, axes)
    shape = [x.shape[each] for each in others]
    shape.insert(first, math.prod([x.shape[each] for each in axes]))
    x = permuted(x, others[:first] + axes + others[first:])
    if not is_tensor(x) and not x.flags.c_contiguous:
        locate("x", x)[0].will_copy("x")
    return x.reshape(shape), first


def _converted(x: Array, name: str) -> Array:
    if dtype_name(x.dtype) == name:
        return x
    if is_tensor(x):
        return x.to(getattr(module_of(x), name))
    place = locate("x", x)[0]
    place.will_copy("x")
    with place.selected():
        return x.astype(name)


def _of_complex(call: Any, x: Array, op: Op, axis: int, initial: Any) -> Array:
    """The real and the imaginary parts are two columns."""
    if op != "sum":
        raise TypeError(f"complex numbers have sums alone, and no {op}")
    result = from_pairs(call(as_pairs(x), op, axis=axis))
    if initial is not None:
        refuse_gradient("initial", initial)
        result += complex(initial)
    return result


def _combined(
    call: Any, x: Array, op: Op, axis: int, initial: Any, dtype: object, out: Array | None, shape: Shape
) -> Array:
    """The result has `shape`. `out` may hold any type, as in NumPy."""
    wanted = "" if dtype is None else dtype_name(dtype)
    is_out_complex = out is not None and is_complex(as_array("out", out))
    if is_complex(x) or wanted.startswith("complex"):
        if out is not None and not is_out_complex:
            raise TypeError("`out` is real, so it would drop the imaginary parts")
        if wanted and not wanted.startswith("complex"):
            raise TypeError(f"dtype is {wanted}, which would drop the imaginary parts; pass x.real")
        x = _converted(x, wanted) if wanted else x
        return deliver(_of_complex(call, x, op, axis, initial).reshape(shape), out)
    if wanted == "bool" or ("int" in wanted and "float" in dtype_name(x.dtype)):
        x = _converted(x, wanted)  # C does not convert these
    if out is None or is_out_complex:
        return deliver(call(x, op, axis=axis, initial=initial, dtype=dtype).reshape(shape), out)

    place, x = locate("x", x)
    source = item_type(x.dtype)
    held = output_type(place, None, out, source)
    if dtype is not None:
        working = item_type(dtype)
    elif op in ("sum", "product") and held.is_integer and source.is_integer:
        working = held  # the low bits are the same whether the items or the results wrap
    else:
        working = common_type(source, held)
    natural = tuple(x.shape) if call is scan else (*x.shape[:axis], *x.shape[axis + 1 :])
    if held == working and tuple(out.shape) == shape:
        if shape == natural:
            return call(x, op, axis=axis, initial=initial, out=out, dtype=working.name)
        if place.is_plain(out):
            call(x, op, axis=axis, initial=initial, out=out.reshape(natural), dtype=working.name)
            return out
    return deliver(call(x, op, axis=axis, initial=initial, dtype=working.name).reshape(shape), out)


def _reduction(
    op: Op, x: Array, axis: Axes, dtype: object, out: Array | None, keepdims: bool, initial: Any
) -> Array:
    is_plain = dtype is None and out is None and initial is None and not keepdims
    if is_plain and (result := repeat(describe_combining, x, axis, ("reduce", op, None))) is not None:
        return result
    x = as_array("x", x)
    shape = tuple(x.shape)
    axes = _axes_of(shape, axis)
    if op in ("min", "max") and initial is None and any(shape[each] == 0 for each in axes):
        raise ValueError(f"zero-size array to reduction operation {op}imum which has no identity")
    others = other_axes(len(shape), axes)
    reduced = [length if i in others else 1 for i, length in enumerate(shape) if keepdims or i in others]
    x, joint = _with_one_axis(x, axes)
    return _combined(reduce, x, op, joint, initial, dtype, out, tuple(reduced))


def _cumulative(op: Op, x: Array, axis: int | None, dtype: object, out: Array | None) -> Array:
    is_plain = dtype is None and out is None
    if is_plain and (result := repeat(describe_combining, x, axis, ("inclusive_scan", op, None))) is not None:
        return result
    x = as_array("x", x)
    if axis is None or x.ndim == 0:
        x = _with_one_axis(x, list(range(x.ndim)))[0]
    number = 0 if axis is None else axis_number("x", tuple(x.shape), axis)
    return _combined(scan, x, op, number, None, dtype, out, tuple(x.shape))


def cumsum(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.cumsum, but added pairwise, with the same bits on every run and device.

    Along an axis, a line's result does not depend on the other lines.
    """
    return _cumulative("sum", x, axis, dtype, out)


def cumprod(x: Array, axis: int | None = None, dtype: object = None, out: Array | None = None) -> Array:
    """As numpy.cumprod, but multiplied pairwise."""
    return _cumulative("product", x, axis, dtype, out)


def sum(
    x: Array,
    axis: Axes = None,
    dtype: object = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: complex | None = None,
) -> Array:
    """As numpy.sum, with the bits of the last item of `cumsum`. Several axes are taken in C order."""
    return _reduction("sum", x, axis, dtype, out, keepdims, initial)


def prod(
    x: Array,
    axis: Axes = None,
    dtype: object = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: float | None = None,
) -> Array:
    """As numpy.prod, with the bits of the last item of `cumprod`."""
    return _reduction("product", x, axis, dtype, out, keepdims, initial)


def min(
    x: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: float | None = None,
) -> Array:
    """As numpy.min. -0 counts as less than +0."""
    return _reduction("min", x, axis, None, out, keepdims, initial)


def max(
    x: Array,
    axis: Axes = None,
    out: Array | None = None,
    keepdims: bool = False,
    initial: float | None = None,
) -> Array:
    """As numpy.max. +0 counts as greater than -0."""
    return _reduction("max", x, axis, None, out, keepdims, initial)
