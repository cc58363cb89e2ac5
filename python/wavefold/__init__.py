"""Scans, reductions, selection, searches, sorts and random numbers, with the same bits on every device.

Each function takes NumPy, CuPy or PyTorch arrays, and returns the same kind, on the same device. On a GPU it
runs on that library's current stream, and waits only where it must learn the length of its result.
"""

from ._bins import bincount, fsum, histogram, index_add
from ._errors import Error
from ._keys import Runs, count_runs, reduce_by_key, runs, scan_by_key
from ._library import Info, info, load_bundle
from ._moving import fill, gather, sequence, take
from ._queues import synchronize
from ._random import Generator
from ._scans import adjacent_difference, cumsum, reduce, scan, sum
from ._search import arg_reduce, argmax, argmin, cell_offsets, searchsorted
from ._select import count_selected, partition, select, unique, unique_consecutive
from ._sort import argsort, sort, sort_pairs, top_k

__all__ = [
    "Error",
    "Generator",
    "Info",
    "Runs",
    "adjacent_difference",
    "arg_reduce",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "cell_offsets",
    "count_runs",
    "count_selected",
    "cumsum",
    "fill",
    "fsum",
    "gather",
    "histogram",
    "index_add",
    "info",
    "load_bundle",
    "partition",
    "reduce",
    "reduce_by_key",
    "runs",
    "scan",
    "scan_by_key",
    "searchsorted",
    "select",
    "sequence",
    "sort",
    "sort_pairs",
    "sum",
    "synchronize",
    "take",
    "top_k",
    "unique",
    "unique_consecutive",
]
