"""Scans, reductions and adjacent differences, against NumPy, on every kind of array."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wavefold

UFUNCS = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def sample(n, dtype="int64"):
    return np.random.default_rng(n).integers(0, 100, n).astype(dtype)


def pairwise_cumsum(x):
    """The order of docs/reproducibility.md."""
    x = x.copy()
    width = 1
    while width < len(x):
        later = np.flatnonzero(np.arange(len(x)) & width)
        x[later] = x[(later & ~(2 * width - 1)) + width - 1] + x[later]
        width *= 2
    return x


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_float_sums_have_the_pairwise_bits(arrays, dtype):
    x = np.random.default_rng(1).standard_normal(100_003).astype(dtype)
    expected = pairwise_cumsum(x)
    assert not np.array_equal(expected, np.cumsum(x))
    arrays.check(wavefold.cumsum(arrays.put(x)), expected)
    arrays.check(wavefold.sum(arrays.put(x)), expected[-1])


@pytest.mark.parametrize("op", UFUNCS)
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "int32", "int64", "float32", "float64"])
def test_operators_match_numpy(arrays, op, dtype):
    x = sample(5001, dtype)
    expected = UFUNCS[op].accumulate(x, dtype=dtype)
    arrays.check(wavefold.scan(arrays.put(x), op, dtype=dtype), expected)
    arrays.check(wavefold.reduce(arrays.put(x), op, dtype=dtype), expected[-1])


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "int32"])
def test_sums_widen_as_the_array_library_does(arrays, dtype):
    x = sample(1000, dtype)
    expected = np.cumsum(x, dtype="int64" if arrays.name.startswith("torch") else None)
    arrays.check(wavefold.cumsum(arrays.put(x)), expected)
    arrays.check(wavefold.sum(arrays.put(x)), expected[-1])
    arrays.check(
        wavefold.scan(arrays.put(sample(9, "int8")), "max"), np.maximum.accumulate(sample(9, "int8"))
    )


def test_exclusive_and_initial(arrays):
    x = arrays.put([3, 1, 4, 1, 5])
    arrays.check(wavefold.scan(x, exclusive=True), [0, 3, 4, 8, 9])
    arrays.check(wavefold.scan(x, initial=-10), [-7, -6, -2, -1, 4])
    arrays.check(wavefold.scan(x, "min", exclusive=True, initial=2), [2, 2, 1, 1, 1])
    arrays.check(wavefold.reduce(arrays.put([0.5, 2.0]), initial=0.25), 2.75)
    arrays.check(wavefold.scan(arrays.put([1.0, 2.0]), "max", exclusive=True), [-np.inf, 1.0])


def test_empty_and_zero_dimensional(arrays):
    arrays.check(wavefold.cumsum(arrays.put(np.zeros((0, 3)))), np.zeros(0))
    arrays.check(wavefold.sum(arrays.put(np.zeros(0))), 0.0)
    arrays.check(wavefold.reduce(arrays.put(np.zeros(0)), "min"), np.inf)
    arrays.check(wavefold.adjacent_difference(arrays.put(np.zeros(0))), np.zeros(0))
    arrays.check(wavefold.cumsum(arrays.put(7)), [7])
    arrays.check(wavefold.sum(arrays.put(7)), 7)


def test_views_are_read_in_their_own_order(arrays):
    x = sample(600).reshape(20, 30)
    for view in (lambda a: a, lambda a: a.T, lambda a: a[3:, ::2], lambda a: a[:, 5], lambda a: a[1, 1:]):
        arrays.check(wavefold.cumsum(view(arrays.put(x))), np.cumsum(view(x)))


def test_out_is_written_and_returned(arrays):
    x = sample(100, "int32")
    out = arrays.put(np.zeros(100, "int64"))
    assert wavefold.cumsum(arrays.put(x), out=out) is out
    arrays.check(out, np.cumsum(x))
    total = arrays.put(0)
    assert wavefold.sum(arrays.put(x), out=total) is total
    arrays.check(total, x.sum())


def test_out_may_be_strided_or_overlap(arrays):
    x = sample(9000)
    both = arrays.put(x)
    wavefold.cumsum(both, out=both)
    arrays.check(both, np.cumsum(x))

    both = arrays.put(x)
    wavefold.cumsum(both[:-1], out=both[1:])
    arrays.check(both, np.r_[x[0], np.cumsum(x[:-1])])

    both = arrays.put(x)
    wavefold.sum(both, out=both[:1].reshape(()))
    arrays.check(both, np.r_[x.sum(), x[1:]])

    both = arrays.put(x)
    wavefold.cumsum(both[::2], out=both[1::2])
    arrays.check(both, np.stack([x[::2], np.cumsum(x[::2])], 1).ravel())


def test_adjacent_difference(arrays):
    x = sample(5001, "float32")
    arrays.check(wavefold.adjacent_difference(arrays.put(x)), np.r_[x[:1], np.diff(x)])
    both = arrays.put(x)
    wavefold.adjacent_difference(both, right=True, out=both)
    arrays.check(both, np.r_[-np.diff(x), x[-1:]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.scan(put([1j])), TypeError, "complex128 is not supported"),
        (lambda put: wavefold.scan(put([1]), "add"), ValueError, "operators are sum, min"),
        (lambda put: wavefold.scan(put([1]), "subtract"), ValueError, "not associative"),
        (lambda put: wavefold.scan(put([1.0]), "xor"), wavefold.Error, "needs an integer type"),
        (lambda put: wavefold.scan(put([1.0]), dtype="int32"), ValueError, "do not convert to integers"),
        (lambda put: wavefold.scan(put([2]), dtype=bool), TypeError, "does not convert to bool"),
        (lambda put: wavefold.cumsum(put([1, 2]), out=put([0])), ValueError, r"shape \(1,\)"),
        (lambda put: wavefold.cumsum(put([1]), out=[0]), TypeError, "`out` is a list"),
        (lambda put: wavefold.scan(put([1]), dtype="int8", out=put([0])), TypeError, "holds int64"),
        (lambda put: wavefold.scan(put([1]), initial=0.5), TypeError, "must be an integer"),
        (lambda put: wavefold.scan(put([1.0]), initial="1"), TypeError, "must be a real number"),
        (lambda put: wavefold.scan(put([1]), initial=128, dtype="int8"), ValueError, "does not fit int8"),
        (lambda put: wavefold.scan(put([True]), "or", initial=2), ValueError, "does not fit bool"),
        (lambda put: wavefold.adjacent_difference(put([[1]])), ValueError, "one dimension"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
    arrays.check(wavefold.cumsum(arrays.put([1, 2])), [1, 3])


def test_threads(arrays):
    def work(seed):
        x = sample(20_000 + seed)
        on_device = arrays.put(x)
        for _ in range(10):
            arrays.check(wavefold.cumsum(on_device), np.cumsum(x))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
