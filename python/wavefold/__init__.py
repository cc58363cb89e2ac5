"""Scans, reductions and random numbers whose bits are the same on every run and device.

Each function takes NumPy, CuPy or PyTorch arrays, and returns the same kind, on the same device. On a GPU it
runs on that library's current stream, and does not wait.
"""

from ._library import Error, Info, info
from ._random import Generator
from ._scans import adjacent_difference, cumsum, reduce, scan, sum

__all__ = ["Error", "Generator", "Info", "adjacent_difference", "cumsum", "info", "reduce", "scan", "sum"]
