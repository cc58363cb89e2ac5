"""Sorts, against NumPy, on every kind of array."""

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
        (lambda put: wavefold.sort(put([[1]])), ValueError, "one dimension"),
        (lambda put: wavefold.sort(put(np.ones(1, "int16"))), TypeError, "`x` holds int16"),
        (lambda put: wavefold.sort(put([1]), out=put([0.0])), TypeError, "`out` holds float64"),
        (lambda put: wavefold.sort_pairs(put([1]), put([True])), TypeError, "`values` holds bool"),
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
