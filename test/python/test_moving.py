"""Gathers, fills and sequences, against NumPy."""

import numpy as np
import pytest
from test_scans import sample

import wavefold


@pytest.mark.parametrize("axis", [None, 0])
@pytest.mark.parametrize("shape", [(), (0,), (5000,), (7, 3)])
def test_take_matches_numpy(arrays, axis, shape):
    x, indices = sample(600).reshape(100, 2, 3), np.random.default_rng(8).integers(0, 100, shape)
    arrays.check(wavefold.take(arrays.put(x), arrays.put(indices), axis), np.take(x, indices, axis))


def test_take_may_write_over_either_input(arrays):
    x, indices = arrays.put([5, 6, 7]), arrays.put([2, 0, 1])
    assert wavefold.take(x, indices, out=x) is x
    arrays.check(x, [7, 5, 6])
    arrays.check(wavefold.take(x, indices, out=indices), [6, 7, 5])


def test_gather_takes_any_number_of_any_rows(arrays):
    kinds = [("int8", (3,)), ("float64", ()), ("bool", ()), ("float16", (2, 5)), ("int32", (0,))] * 20
    columns = [
        (sample(50 * int(np.prod(row))) % (i + 2)).astype(dtype).reshape(50, *row)
        for i, (dtype, row) in enumerate(kinds)
    ]
    indices = np.random.default_rng(9).integers(0, 50, 333, "int32")
    found = wavefold.gather(arrays.put(indices), *map(arrays.put, columns))
    for result, column in zip(found, columns, strict=True):
        arrays.check(result, column[indices])


@pytest.mark.parametrize(("n", "bad"), [(3, 3), (3, -4)])
def test_a_bad_index_is_raised_once_and_on_the_host_at_once(arrays, n, bad):
    with pytest.raises(IndexError, match=rf"take or gather.* {bad}\b"):
        wavefold.take(arrays.put(np.ones(n)), arrays.put([0, bad]))
        if arrays.name in ("cupy", "torch_gpu"):
            wavefold.synchronize()
    wavefold.synchronize()


@pytest.mark.parametrize(
    ("dtype", "value"), [("bool", True), ("int8", -7), ("float16", 0.1), ("int64", 2**60)]
)
def test_fill_writes_its_view_alone(arrays, dtype, value):
    for part in (slice(1, -2), slice(None, None, 3), slice(0, 0)):
        expected = np.zeros(1000, dtype)
        out = arrays.put(expected)
        expected[part] = value
        wavefold.fill(out[part], value)
        arrays.check(out, expected)


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64"])
def test_a_sequence_wraps(arrays, dtype):
    out = arrays.put(np.zeros((100, 70), dtype))
    assert wavefold.sequence(out) is out
    arrays.check(out, np.arange(7000).reshape(100, 70).astype(dtype))
    expected = (5 - 1_000_003 * np.arange(7000)).reshape(100, 70).astype(dtype)
    arrays.check(wavefold.sequence(out, 5, -1_000_003), expected)


def test_a_sequence_may_start_above_int64(host):
    host.check(wavefold.sequence(np.zeros(2, "uint64"), 2**64 - 1), np.array([2**64 - 1, 0], "uint64"))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.take(put([1]), put([0.0])), TypeError, "`indices` holds float64"),
        (lambda put: wavefold.take(put([1])[:0], put([0])), IndexError, "from an empty axis"),
        (lambda put: wavefold.gather(put([0])), TypeError, "at least one array"),
        (
            lambda put: wavefold.gather(put([0]), put([1]), put([1, 2])),
            ValueError,
            r"`arrays\[1\]` has 2 rows",
        ),
        (lambda put: wavefold.fill([0], 1), TypeError, "`out` is a list"),
        (lambda put: wavefold.fill(put(np.int8([0])), 300), ValueError, "300, which does not fit int8"),
        (lambda put: wavefold.sequence(put([0.0])), TypeError, "needs integers"),
        (lambda put: wavefold.sequence(put([0]), 0.5), TypeError, "first is 0.5"),
        (lambda put: wavefold.sequence(put([0]), 0, 2**64), ValueError, "step is .* 64 bits"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
