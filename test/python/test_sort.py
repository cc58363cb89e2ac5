"""Sorts, against NumPy, on every kind of array."""

import math

import numpy as np
import pytest
from test_scans import sample

import wavefold


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", ["int32", "int64", "float32", "float64"])
def test_sorts_are_stable(arrays, dtype, descending):
    keys = sample(20_001, dtype) - 50
    order = np.argsort(-keys if descending else keys, kind="stable")
    arrays.check(wavefold.sort(arrays.put(keys), descending=descending), keys[order])
    for values in (np.arange(len(keys)), np.arange(len(keys), dtype="float32")):
        found = wavefold.sort_pairs(arrays.put(keys), arrays.put(values), descending=descending)
        arrays.check(found[0], keys[order])
        arrays.check(found[1], values[order])


@pytest.mark.parametrize("dtype", ["uint32", "uint64"])
def test_unsigned_keys(host, dtype):
    keys = np.array([np.iinfo(dtype).max, 0, 7], dtype)
    host.check(wavefold.sort(keys), np.sort(keys))


@pytest.mark.parametrize("axis", [None, 0, 1, -1])
@pytest.mark.parametrize("shape", [(5, 70, 3), (1, 3000), (0, 4), (4, 0)])
def test_any_axis(arrays, shape, axis):
    x = (sample(math.prod(shape), "int32") % 40).reshape(shape)
    order = np.argsort(-x, axis, kind="stable")
    arrays.check(wavefold.sort(arrays.put(x), axis), np.sort(x, axis))
    arrays.check(wavefold.argsort(arrays.put(x), axis, descending=True), order)
    k = min(2, order.shape[axis or 0])
    items, places = wavefold.top_k(arrays.put(x), k, axis)
    arrays.check(places, order.take(range(k), axis))
    arrays.check(items, -np.sort(-x, axis).take(range(k), axis))
    if axis is not None:
        both = arrays.put(x)
        assert wavefold.sort(both, axis, out=both) is both
        arrays.check(both, np.sort(x, axis))


def test_narrow_keys_and_values(arrays):
    keys, values = wavefold.sort_pairs(
        arrays.put(np.array([2, -1, 0], "float16")), arrays.put([True, False, True])
    )
    arrays.check(keys, np.array([-1, 0, 2], "float16"))
    arrays.check(values, [False, True, True])
    arrays.check(wavefold.top_k(arrays.put(np.array([5, 7, 3, 3], "float32")), 2, largest=False)[1], [2, 3])


def test_zeros_are_equal_and_every_nan_is_last(arrays):
    keys = np.array([np.nan, 0.0, np.inf, -0.0, -np.nan, 0.0, -np.inf])
    found, order = wavefold.sort_pairs(arrays.put(keys), arrays.put(np.arange(7)))
    arrays.check(order, [6, 1, 3, 5, 2, 0, 4])
    assert arrays.get(found).tobytes() == keys[arrays.get(order)].tobytes()
    arrays.check(wavefold.sort(arrays.put(keys)), np.sort(keys))
    arrays.check(wavefold.sort(arrays.put(keys), descending=True), np.sort(keys)[::-1])


def test_out_views_and_nothing(arrays):
    x = sample(1001)
    both = arrays.put(x)
    assert wavefold.sort(both, out=both) is both
    arrays.check(both, np.sort(x))
    both = arrays.put(x)
    arrays.check(wavefold.sort(both[:-1], out=both[1:]), np.sort(x[:-1]))
    both = arrays.put(x)
    arrays.check(wavefold.sort_pairs(both[::2], both[::2])[1], np.sort(x[::2]))
    arrays.check(wavefold.sort_pairs(both, both)[1], np.sort(x))
    arrays.check(wavefold.sort(arrays.put(np.zeros(0))), np.zeros(0))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda put: wavefold.sort(put([[1, 2]]), 0, out=put([[1], [2]])),
            ValueError,
            r"result has \(1, 2\)",
        ),
        (lambda put: wavefold.top_k(put([1, 2]), 3), ValueError, "k is 3; it must be from 0 to 2"),
        (lambda put: wavefold.sort(put([1]), out=put([0.0])), TypeError, "`out` holds float64"),
        (
            lambda put: wavefold.sort_pairs(put([1]), put([1, 2])),
            ValueError,
            r"`values` has the shape \(2,\)",
        ),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
