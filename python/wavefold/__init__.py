"""Scans, reductions, selection, sorts and random numbers whose bits are the same on every run and device.

Each function takes NumPy, CuPy or PyTorch arrays, and returns the same kind, on the same device. On a GPU it
runs on that library's current stream, and only selection and `unique` wait.
"""

from ._errors import Error
from ._library import Info, info
from ._queues import synchronize
from ._random import Generator
from ._scans import adjacent_difference, cumsum, reduce, scan, sum
from ._select import partition, select, unique, unique_consecutive
from ._sort import sort, sort_pairs

__all__ = [
    "Error",
    "Generator",
    "Info",
    "adjacent_difference",
    "cumsum",
    "info",
    "partition",
    "reduce",
    "scan",
    "select",
    "sort",
    "sort_pairs",
    "sum",
    "synchronize",
    "unique",
    "unique_consecutive",
]
