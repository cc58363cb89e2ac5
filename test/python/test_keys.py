"""Runs of keys, against NumPy."""

from itertools import pairwise

import numpy as np
import pytest
from test_scans import pairwise_cumsum, sample

import wavefold


def drawn_keys(n, dtype="int32"):
    """And their runs' offsets."""
    keys = (np.cumsum(np.random.default_rng(n).random(n) < 0.1) % 3).astype(dtype)
    return keys, np.r_[np.flatnonzero(np.diff(keys, prepend=-1)), n]


@pytest.mark.parametrize("dtype", ["int32", "int64", "float64"])
@pytest.mark.parametrize("n", [0, 1, 70_001])
def test_runs_match_numpy(arrays, n, dtype):
    keys, cuts = drawn_keys(n, dtype)
    found = wavefold.runs(arrays.put(keys))
    arrays.check(found.keys, keys[cuts[:-1]])
    arrays.check(found.offsets, cuts)
    arrays.check(found.lengths, np.diff(cuts))
    arrays.check(wavefold.count_runs(arrays.put(keys)), len(cuts) - 1)


def test_each_nan_is_a_run_and_zeros_are_one(arrays):
    found = wavefold.runs(arrays.put([np.nan, np.nan, -0.0, 0.0]))
    arrays.check(found.lengths, [1, 1, 2])
    assert np.signbit(arrays.get(found.keys)[2])


def test_any_true_bytes_are_one_run(host):
    host.check(wavefold.runs(np.uint8([1, 255, 0]).view(bool)).lengths, [2, 1])


@pytest.mark.parametrize("row", [(), (3,), (2, 2)])
def test_a_run_has_the_bits_that_it_has_alone(arrays, row):
    keys, cuts = drawn_keys(3001)
    x = np.random.default_rng(6).standard_normal((3001, *row)).astype("float32")
    sums = [np.apply_along_axis(pairwise_cumsum, 0, x[a:b]) for a, b in pairwise(cuts)]
    firsts, totals = wavefold.reduce_by_key(arrays.put(keys), arrays.put(x))
    arrays.check(firsts, keys[cuts[:-1]])
    arrays.check(totals, [each[-1] for each in sums])
    arrays.check(wavefold.scan_by_key(arrays.put(keys), arrays.put(x)), np.concatenate(sums))


def test_operators_initial_and_out(arrays):
    keys, x = arrays.put([1, 1, 2, 1]), arrays.put([1, 2, 3, 4])
    arrays.check(wavefold.reduce_by_key(keys, x, "max", initial=3)[1], [3, 3, 4])
    arrays.check(wavefold.scan_by_key(keys, x, exclusive=True, initial=10), [10, 11, 10, 10])
    assert wavefold.scan_by_key(keys, x, out=x) is x
    arrays.check(x, [1, 3, 3, 4])
    arrays.check(wavefold.scan_by_key(keys, x, out=keys), [1, 4, 3, 4])


@pytest.mark.parametrize(("n", "width", "count"), [(0, 2, 0), (4, 0, 1)])
def test_no_rows_or_no_columns(arrays, n, width, count):
    keys, x = arrays.put(np.full(n, 7)), arrays.put(sample(0).reshape(n, width))
    firsts, totals = wavefold.reduce_by_key(keys, x)
    arrays.check(firsts, np.full(count, 7))
    assert (totals.shape, wavefold.scan_by_key(keys, x).shape) == ((count, width), (n, width))


@pytest.mark.parametrize("call", [wavefold.reduce_by_key, wavefold.scan_by_key])
@pytest.mark.parametrize(
    ("keys", "x", "op", "message"),
    [
        ([[1]], [1], "sum", "`keys` .* one dimension"),
        ([1, 2], [1], "sum", "a row for each of 2 keys"),
        ([1], 1, "sum", "at least one dimension"),
        ([1], [1], "subtract", "not associative"),
    ],
)
def test_refusals_name_the_cause(arrays, call, keys, x, op, message):
    with pytest.raises(ValueError, match=message):
        call(arrays.put(keys), arrays.put(x), op)
