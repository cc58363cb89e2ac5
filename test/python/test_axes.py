"""Any axis, and segments of rows, against NumPy."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from test_scans import pairwise_cumsum, sample

import wavefold

SHAPES = [(700, 3), (3, 700), (4, 5, 6), (2, 300, 1, 33), (1, 9, 1), (0, 3), (3, 0), (2, 0, 3), (2, 3, 0)]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_axis_matches_numpy(arrays, shape):
    x = sample(np.prod(shape)).reshape(shape)
    for axis in range(-len(shape), len(shape)):
        arrays.check(wavefold.cumsum(arrays.put(x), axis), np.cumsum(x, axis))
        arrays.check(wavefold.sum(arrays.put(x), axis), np.sum(x, axis))


def test_a_column_has_the_bits_that_it_has_alone(arrays):
    x = np.random.default_rng(5).standard_normal((2, 10_007, 3)).astype("float32")
    expected = np.apply_along_axis(pairwise_cumsum, 1, x)
    assert not np.array_equal(expected, np.cumsum(x, 1))
    arrays.check(wavefold.cumsum(arrays.put(x), 1), expected)
    arrays.check(wavefold.sum(arrays.put(x), 1), expected[:, -1])


def test_the_first_axis_needs_no_copy(host):
    x = np.ones((4096, 256), "float32")
    tracemalloc.start()
    try:
        assert wavefold.cumsum(x, 0, out=x) is x
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 4
    finally:
        tracemalloc.stop()
    assert (x == np.arange(1, 4097)[:, None]).all()


def test_other_operators_types_and_initial(arrays):
    x = sample(60).reshape(3, 4, 5)
    arrays.check(wavefold.reduce(arrays.put(x), "max", axis=1, initial=7), x.max(1, initial=7))
    arrays.check(wavefold.scan(arrays.put(x), axis=0, exclusive=True, initial=2), np.cumsum(x, 0) - x + 2)
    arrays.check(wavefold.sum(arrays.put(x % 2 == 0), 0), np.sum(x % 2 == 0, 0))


@pytest.mark.parametrize("row", [(3,), (2, 20), (0,)])
def test_offsets_cut_the_first_axis(arrays, row):
    x, cuts = sample(500 * np.prod(row)).reshape(500, *row), [2, 2, 5, 400, 499]
    items, offsets = arrays.put(x), arrays.put(cuts)
    arrays.check(wavefold.reduce(items, offsets=offsets), [x[a:b].sum(0) for a, b in pairwise(cuts)])
    scanned = np.concatenate([0 * x[:2], *(x[a:b].cumsum(0) for a, b in pairwise(cuts)), 0 * x[499:]])
    arrays.check(wavefold.scan(items, offsets=offsets), scanned)


def test_differences_of_rows(arrays):
    x = sample(600).reshape(100, 2, 3)
    both = arrays.put(x)
    arrays.check(wavefold.adjacent_difference(both, axis=0, out=both), np.diff(x, axis=0, prepend=0))
    both = arrays.put(x)
    right = -np.diff(x, axis=1, append=0)
    arrays.check(wavefold.adjacent_difference(both, right=True, out=both, axis=1), right)
