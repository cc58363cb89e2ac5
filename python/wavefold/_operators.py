"""PyTorch's custom operators, and their gradients. Importing this registers them, as torch.ops.wavefold.

Each gradient is made of these operators and of steps that only move items, so it is as repeatable as they
are, and has a gradient itself.
"""

from typing import Any, TypeAlias

import torch  # type: ignore[import-not-found, unused-ignore]

from . import _bins, _indexing, _scans
from ._operands import axis_number
from ._places import PyTorch
from ._tensors import refuse_gradient
from ._types import dtype_name, item_type

Tensor: TypeAlias = torch.Tensor


def _dtype(dtype: Any) -> Any:
    return dtype if dtype is None or isinstance(dtype, torch.dtype) else getattr(torch, dtype_name(dtype))


def _axis(x: Tensor, axis: Any) -> int | None:
    return None if axis is None else axis_number("x", tuple(x.shape), axis)


def _tensor(x: Tensor, values: Any) -> Tensor:
    return values if isinstance(values, torch.Tensor) else torch.as_tensor(values, device=x.device)


def _number(name: str, value: Any) -> Any:
    """A schema's Scalar takes only Python's own numbers."""
    if value is None or type(value) in (bool, int, float):
        return value
    refuse_gradient(name, value)
    return value.item() if hasattr(value, "item") else value


def _define(name: str, schema: str, run: Any, shape_only: Any, keep: Any, backward: Any) -> Any:
    operator = torch.library.custom_op(
        f"wavefold::{name}", run, mutates_args=(), schema=f"({schema}) -> Tensor"
    )
    operator.register_fake(shape_only)
    operator.register_autograd(backward, setup_context=keep)
    return getattr(torch.ops.wavefold, name).default


# ---- Scans and reductions

COMBINING = "Tensor x, str op, int? axis, Tensor? offsets, Scalar? initial, ScalarType? dtype"


def _combined_like(x: Tensor, op: str, dtype: Any, shape: Any) -> Tensor:
    if dtype is None and op == "exact" and not x.is_floating_point():
        dtype = torch.float64
    if dtype is None and op in ("sum", "product"):
        dtype = _dtype(PyTorch(None).total_type(item_type(x.dtype)).name)
    return x.new_empty(shape, dtype=dtype)


def _scan_like(
    x: Tensor, op: str, axis: Any, offsets: Any, _initial: Any, dtype: Any, _exclusive: bool
) -> Tensor:
    return _combined_like(x, op, dtype, [x.numel()] if axis is None and offsets is None else x.shape)


def _reduce_like(x: Tensor, op: str, axis: Any, offsets: Any, _initial: Any, dtype: Any) -> Tensor:
    if offsets is not None:
        return _combined_like(x, op, dtype, [offsets.shape[0] - 1, *x.shape[1:]])
    return _combined_like(x, op, dtype, [] if axis is None else [*x.shape[:axis], *x.shape[axis + 1 :]])


def _run_scan(x: Tensor, op: str, axis: Any, offsets: Any, initial: Any, dtype: Any, exclusive: bool) -> Any:
    call = "exclusive_scan" if exclusive else "inclusive_scan"
    return _scans.combine(call, x, op, axis, offsets, initial, dtype)


def _run_reduce(x: Tensor, op: str, axis: Any, offsets: Any, initial: Any, dtype: Any) -> Any:
    if op == "exact":
        return _bins.exact_sum(x, axis, offsets, initial, dtype, None)
    return _scans.combine("reduce", x, op, axis, offsets, initial, dtype)


def _keep_pieces(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, ctx.op, ctx.axis, offsets = inputs[:4]
    ctx.shape, ctx.dtype, ctx.last = x.shape, x.dtype, inputs[-1]
    ctx.save_for_backward(offsets)


def _require_sum(op: str) -> None:
    if op not in ("sum", "exact"):
        raise ValueError(f"`x` requires grad, and only sums have gradients, not {op!r}; pass x.detach()")


def _scan_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    """The same scan, from the other end."""
    _require_sum(ctx.op)
    (offsets,), axis = ctx.saved_tensors, ctx.axis or 0
    if offsets is not None:
        offsets = (grad.shape[0] - offsets.long()).flip(0)
    sums = _scan(grad.flip(axis), "sum", ctx.axis, offsets, None, None, ctx.last).flip(axis)
    return (sums.reshape(ctx.shape).to(ctx.dtype), *[None] * 6)


def _reduce_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    _require_sum(ctx.op)
    (offsets,), grad = ctx.saved_tensors, grad.to(ctx.dtype)
    if offsets is None:
        spread = (grad if ctx.axis is None else grad.unsqueeze(ctx.axis)).expand(ctx.shape)
    else:
        zeros = grad.new_zeros((1, *grad.shape[1:]))  # for the items before and after all segments
        rows = torch.arange(ctx.shape[0], device=grad.device)
        segments = torch.searchsorted(offsets.long().contiguous(), rows, right=True)
        spread = _take(torch.cat([zeros, grad, zeros]), segments, 0, "raise")
    return (spread, *[None] * 5)


_scan = _define("scan", f"{COMBINING}, bool exclusive", _run_scan, _scan_like, _keep_pieces, _scan_backward)
_reduce = _define("reduce", COMBINING, _run_reduce, _reduce_like, _keep_pieces, _reduce_backward)


def combine(call: str, x: Tensor, op: str, axis: Any, offsets: Any, initial: Any, dtype: Any) -> Any:
    if x.requires_grad and torch.is_grad_enabled():
        _require_sum(op)
    arguments = (
        x,
        op,
        _axis(x, axis),
        None if offsets is None else _tensor(x, offsets),
        _number("initial", initial),
        _dtype(dtype),
    )
    return _reduce(*arguments) if call == "reduce" else _scan(*arguments, call == "exclusive_scan")


# ---- take and index_add, each the other's gradient


def _run_take(x: Tensor, indices: Tensor, axis: int, mode: str) -> Any:
    return _indexing.take_along(x, indices, axis, None, mode, None)


def _take_like(x: Tensor, indices: Tensor, axis: int, _mode: str) -> Tensor:
    return x.new_empty([*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]])


def _keep_indices(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, indices, ctx.axis, ctx.mode = inputs
    ctx.shape = x.shape
    ctx.save_for_backward(indices)


def _take_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    indices, shape, axis = ctx.saved_tensors[0].reshape(-1).long(), ctx.shape, ctx.axis
    if shape[axis] > 0:
        indices = indices.clamp(0, shape[axis] - 1) if ctx.mode == "clip" else indices % shape[axis]
    slices = grad.reshape([*shape[:axis], indices.shape[0], *shape[axis + 1 :]])
    return _index_add(grad.new_zeros(shape), axis, indices, slices, 1), None, None, None


def _run_index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float) -> Any:
    return _bins.add_slices(x, dim, index, source, alpha, None)


def _keep_index(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    _, ctx.dim, index, _, ctx.alpha = inputs
    ctx.save_for_backward(index)


def _index_add_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    slices = None
    if ctx.needs_input_grad[3]:
        slices = _take(grad, ctx.saved_tensors[0], ctx.dim, "raise")
        slices = slices if ctx.alpha == 1 else slices * ctx.alpha
    return grad, None, None, slices, None


_take = _define(
    "take",
    "Tensor x, Tensor indices, int axis, str mode",
    _run_take,
    _take_like,
    _keep_indices,
    _take_backward,
)
_index_add = _define(
    "index_add",
    "Tensor x, int dim, Tensor index, Tensor source, Scalar alpha",
    _run_index_add,
    lambda x, *_: x.new_empty(x.shape),
    _keep_index,
    _index_add_backward,
)


def take(x: Tensor, indices: Any, axis: Any, mode: str) -> Any:
    if axis is None or x.ndim == 0:
        x = x.reshape(-1)
    return _take(x, _tensor(x, indices), _axis(x, axis) or 0, mode)


def index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float) -> Any:
    return _index_add(x, axis_number("x", tuple(x.shape), dim), index, source, _number("alpha", alpha))
