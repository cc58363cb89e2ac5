"""Scans, reductions, selection, searches, sorts and random numbers, with the same bits on every device.

Each function takes NumPy, CuPy or PyTorch arrays, and returns the same kind, on the same device. On a GPU it
runs on that library's current stream, and waits only where it must learn the length of its result.
"""

from ._bins import bincount, fsum, histogram, index_add
from ._errors import Error
from ._functions import Function, add_header
from ._indexing import diff, flatnonzero, nonzero, take, unique
from ._kernels import Kernel, parallel_for, parallel_scatter
from ._keys import Runs, count_runs, reduce_by_key, runs, scan_by_key
from ._library import Info, info, load_bundle
from ._moving import fill, gather, sequence
from ._queues import synchronize
from ._random import Generator
from ._reductions import cumprod, cumsum, max, min, prod, sum
from ._scans import adjacent_difference, reduce, scan
from ._search import arg_reduce, argmax, argmin, cell_offsets, searchsorted
from ._select import count_selected, partition, select, unique_consecutive
from ._sort import argsort, sort, sort_by, sort_pairs, top_k
from ._tensors import register_operators
from ._user_types import Operator, struct

__all__ = [
    "Error",
    "Function",
    "Generator",
    "Info",
    "Kernel",
    "Operator",
    "Runs",
    "add_header",
    "adjacent_difference",
    "arg_reduce",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "cell_offsets",
    "count_runs",
    "count_selected",
    "cumprod",
    "cumsum",
    "diff",
    "fill",
    "flatnonzero",
    "fsum",
    "gather",
    "histogram",
    "index_add",
    "info",
    "load_bundle",
    "max",
    "min",
    "nonzero",
    "parallel_for",
    "parallel_scatter",
    "partition",
    "prod",
    "reduce",
    "reduce_by_key",
    "register_operators",
    "runs",
    "scan",
    "scan_by_key",
    "searchsorted",
    "select",
    "sequence",
    "sort",
    "sort_by",
    "sort_pairs",
    "struct",
    "sum",
    "synchronize",
    "take",
    "top_k",
    "unique",
    "unique_consecutive",
]
