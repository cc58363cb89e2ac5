"""PyTorch's custom operators for the calls that have no gradient. Importing this registers them."""

import operator
from typing import Any, TypeAlias

import torch  # type: ignore[import-not-found, unused-ignore]

from . import _scans, _search, _sort
from ._operands import axis_number

Tensor: TypeAlias = torch.Tensor


def _define(name: str, schema: str, run: Any, shape_only: Any) -> Any:
    torch.library.custom_op(f"wavefold::{name}", run, mutates_args=(), schema=schema).register_fake(
        shape_only
    )
    return getattr(torch.ops.wavefold, name).default


def _shape_with(x: Tensor, axis: int | None, *lengths: int) -> list[int]:
    """With those lengths in place of the axis, or of all axes."""
    if axis is None:
        return list(lengths)
    number = axis_number("x", tuple(x.shape), axis)
    return [*x.shape[:number], *lengths, *x.shape[number + 1 :]]


def _run_sort(x: Tensor, axis: int | None, descending: bool, places: bool) -> Any:
    found = (
        _sort.sorted_places(x, axis, descending) if places else _sort.sorted_items(x, axis, descending, None)
    )
    return found.contiguous()


def _sort_like(x: Tensor, axis: int | None, _descending: bool, places: bool) -> Tensor:
    shape = [x.numel()] if axis is None or x.ndim == 0 else x.shape
    return x.new_empty(shape, dtype=torch.int64 if places else x.dtype)


def _top_k_like(x: Tensor, k: int, axis: int | None, _largest: bool) -> tuple[Tensor, Tensor]:
    shape = _shape_with(x, axis, k)
    return x.new_empty(shape), x.new_empty(shape, dtype=torch.int64)


_sort_op = _define(
    "sort", "(Tensor x, int? axis, bool descending, bool places) -> Tensor", _run_sort, _sort_like
)
_top_k = _define(
    "top_k",
    "(Tensor x, SymInt k, int? axis, bool largest) -> (Tensor, Tensor)",
    lambda *arguments: tuple(each.contiguous() for each in _sort.first_of_sort(*arguments)),
    _top_k_like,
)
_arg_extreme = _define(
    "arg_extreme",
    "(Tensor x, str op, int? axis) -> Tensor",
    lambda x, op, axis: _search.find_extremes(op, x, axis, None, None, with_values=False)[1],
    lambda x, _op, axis: x.new_empty(_shape_with(x, axis), dtype=torch.int64),
)
searchsorted = _define(
    "searchsorted",
    "(Tensor a, Tensor v, str side) -> Tensor",
    lambda a, v, side: _search.search(a, v, side, None, None, None),
    lambda _a, v, _side: v.new_empty(v.shape, dtype=torch.int64),
)
_adjacent_difference = _define(
    "adjacent_difference",
    "(Tensor x, str op, bool right, int? axis) -> Tensor",
    _scans.combine_neighbours,
    lambda x, *_: x.new_empty(x.shape),
)


def _axis(x: Tensor, axis: Any) -> int | None:
    """A schema takes only Python's own integers."""
    return None if axis is None else axis_number("x", tuple(x.shape) or (1,), axis)


def sort(x: Tensor, axis: Any, descending: bool, places: bool) -> Any:
    return _sort_op(x, _axis(x, axis), bool(descending), places)


def top_k(x: Tensor, k: Any, axis: Any, largest: bool) -> Any:
    return _top_k(x, k if isinstance(k, int) else operator.index(k), _axis(x, axis), bool(largest))


def arg_extreme(x: Tensor, op: str, axis: Any) -> Any:
    return _arg_extreme(x, op, _axis(x, axis))


def adjacent_difference(x: Tensor, op: str, right: bool, axis: Any) -> Any:
    return _adjacent_difference(x, op, bool(right), _axis(x, axis))
