"""Binary searches, argmin and argmax, against NumPy."""

import numpy as np
import pytest
from test_axes import SHAPES

import wavefold


@pytest.mark.parametrize("dtype", ["int32", "int64", "float32", "float64"])
@pytest.mark.parametrize(("n", "shape"), [(0, (3,)), (5, (0,)), (1, ()), (10_001, (70, 100))])
def test_searchsorted_matches_numpy(arrays, dtype, n, shape):
    random = np.random.default_rng(n)
    a, v = (
        np.sort(random.integers(-900, 900, n)).astype(dtype),
        random.integers(-999, 999, shape).astype(dtype),
    )
    for side in ("left", "right"):
        arrays.check(wavefold.searchsorted(arrays.put(a), arrays.put(v), side), np.searchsorted(a, v, side))


def test_zeros_are_equal_and_nans_are_last(arrays):
    a, v = arrays.put([-np.inf, -0.0, 0.0, 1, 1, np.nan]), arrays.put([0, 1, np.inf, np.nan])
    arrays.check(wavefold.searchsorted(a, v), [1, 3, 5, 5])
    arrays.check(wavefold.searchsorted(a, v, "right"), [3, 5, 5, 6])


@pytest.mark.parametrize("v", [2, 2.5, 2**40, -(2**40), 0.1, True, np.float32(0.1), np.int8(3)])
@pytest.mark.parametrize("a", [np.int32([0, 1, 2, 3]), np.float32([0, 0.1, 2, 3])])
def test_needles_of_another_type_are_not_rounded(arrays, a, v):
    expected = np.searchsorted(a, np.array([v]), "right")
    arrays.check(wavefold.searchsorted(arrays.put(a), arrays.put([v]), "right"), expected)
    arrays.check(wavefold.searchsorted(arrays.put(a), v, "right"), expected[0])


def test_out_chooses_the_index_type_and_may_be_either_input(arrays):
    a, v = arrays.put(np.int32([10, 20, 30])), arrays.put(np.int32([35, 5, 20]))
    arrays.check(wavefold.searchsorted(a, a, "right", out=a), np.int32([1, 2, 3]))
    arrays.check(wavefold.searchsorted(a, v, out=v), np.int32([3, 3, 3]))


def test_cell_numbers_become_offsets(arrays):
    cells = arrays.put([0, 0, 2, 2, 2, 5])
    arrays.check(wavefold.cell_offsets(cells, 6), [0, 2, 2, 5, 5, 5, 6])
    arrays.check(wavefold.cell_offsets(cells, 0), [0])
    narrow = np.int8([-3, 0, 127, 127])
    arrays.check(wavefold.cell_offsets(arrays.put(narrow), 300), np.searchsorted(narrow, np.arange(301)))


@pytest.mark.parametrize("name", ["argmin", "argmax"])
@pytest.mark.parametrize("dtype", ["int32", "float64"])
@pytest.mark.parametrize("shape", [(), (70_001,), *SHAPES])
def test_argmin_and_argmax_match_numpy_on_every_axis(arrays, name, dtype, shape):
    x = np.random.default_rng(7).integers(-50, 50, shape).astype(dtype)
    for axis in (None, *range(len(shape))):
        if (x.size if axis is None else shape[axis]) == 0:
            with pytest.raises(ValueError, match=f"{name} has no items"):
                getattr(wavefold, name)(arrays.put(x), axis)
        else:
            arrays.check(getattr(wavefold, name)(arrays.put(x), axis), getattr(np, name)(x, axis))


def test_the_first_nan_wins_and_true_bytes_tie(arrays):
    x = arrays.put([1, np.nan, 9, np.nan])
    arrays.check(wavefold.argmax(x), 1)
    arrays.check(wavefold.argmin(x), 1)
    arrays.check(wavefold.argmax(arrays.put(np.uint8([0, 1, 255]).view(bool))), 1)


def test_segments_count_from_their_start(arrays):
    x, offsets = np.array([3.0, 4, 1, 5, 9, 2]), arrays.put([0, 2, 2, 6])
    values, indices = wavefold.arg_reduce(arrays.put(x), "max", offsets=offsets)
    arrays.check(values, [4, -np.inf, 9])
    arrays.check(indices, [1, -1, 2])
    arrays.check(wavefold.argmin(arrays.put(np.c_[x, -x]), offsets=offsets), [[0, 1], [-1, -1], [0, 2]])
    with pytest.raises(ValueError, match="wf_arg_reduce.* 6"):
        wavefold.argmin(arrays.put(x[:5]), offsets=offsets)
        wavefold.synchronize()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.searchsorted(put([1]), 1, "middle"), ValueError, "side is 'middle'"),
        (lambda put: wavefold.searchsorted(put([[1]]), 1), ValueError, "`a` .* one dimension"),
        (lambda put: wavefold.searchsorted(put([1]), put([1]), out=put([1.0])), TypeError, "holds float64"),
        (lambda put: wavefold.cell_offsets(put([1.0]), 2), TypeError, "`cells` holds float64"),
        (lambda put: wavefold.cell_offsets(put([1]), -1), ValueError, "n is -1"),
        (lambda put: wavefold.arg_reduce(put([1]), "sum"), ValueError, "op is 'sum'"),
        (lambda put: wavefold.argmax(put([1]), 1), ValueError, "axis 1 is out of bounds"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
