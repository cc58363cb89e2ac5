"""Counts that stay on the device, and feed the next call."""

import numpy as np
import pytest
from test_scans import sample

import wavefold


@pytest.mark.parametrize("shape", [(0,), (70_001,), (30, 7)])
def test_counting_matches_numpy(arrays, shape):
    mask = np.random.default_rng(10).integers(0, 3, shape, "uint8")
    for each in (mask, mask > 1):
        arrays.check(wavefold.count_selected(arrays.put(each)), np.count_nonzero(each))


def test_a_count_feeds_the_next_calls_and_may_be_their_own(arrays):
    x = np.sort(sample(5000))
    count = arrays.put(-1)
    kept = wavefold.select(arrays.put(x), arrays.put(x % 3 == 1), count=count)
    expected = x[x % 3 == 1]
    arrays.check(count, len(expected))
    arrays.check(kept, np.r_[expected, np.zeros(len(x) - len(expected), x.dtype)])
    arrays.check(wavefold.reduce(kept, "min", device_n=count), expected.min())
    assert wavefold.unique_consecutive(kept, out=kept, count=count, device_n=count) is kept
    arrays.check(kept[: int(count)], np.unique(expected))


def test_results_past_a_count_are_zero_and_offsets_stay_valid(arrays):
    keys, x, count = arrays.put([7, 7, 5, 7]), arrays.put([1, 2, 3, 4]), arrays.put([0])
    found = wavefold.runs(keys, count=count)
    for array, expected in zip(
        (*found, count), ([7, 5, 7, 0], [0, 2, 3, 4, 4], [2, 1, 1, 0], [3]), strict=True
    ):
        arrays.check(array, expected)
    arrays.check(wavefold.reduce(x, offsets=found.offsets), [3, 3, 4, 0])
    arrays.check(wavefold.reduce_by_key(keys, x, count=count, device_n=count)[1], [3, 3, 0, 0])
    arrays.check(count, [2])
    kept, rest = wavefold.partition(x, keys == 5, count=count)
    arrays.check(kept, [3, 0, 0, 0])
    arrays.check(rest, [1, 2, 4, 0])


@pytest.mark.parametrize("limit", [0, 1, 777, 5000])
def test_device_n_takes_the_start_alone(arrays, limit):
    n = 1000
    all_x, all_keys = np.random.default_rng(11).integers(0, n, n), np.arange(n) // 7
    x, keys, taken = arrays.put(all_x), arrays.put(all_keys), min(limit, n)
    rows = arrays.put(np.c_[all_x, all_keys])
    calls = [
        lambda cut, **given: wavefold.scan(cut(x), **given),
        lambda cut, **given: wavefold.scan(cut(rows), axis=0, **given),
        lambda cut, **given: wavefold.reduce(cut(rows), axis=0, **given),
        lambda cut, **given: wavefold.adjacent_difference(cut(x), **given),
        lambda cut, **given: wavefold.scan_by_key(cut(keys), cut(rows), **given),
        lambda cut, **given: wavefold.reduce_by_key(cut(keys), cut(x), **given)[1],
        lambda cut, **given: wavefold.runs(cut(keys), **given).offsets,
        lambda cut, **given: wavefold.count_runs(cut(keys), **given),
        lambda cut, **given: wavefold.count_selected(cut(x > 500), **given),
        lambda cut, **given: wavefold.partition(cut(x), cut(x > 500), **given)[1],
        lambda cut, **given: wavefold.arg_reduce(cut(x), "max", **given)[1],
        lambda cut, **given: wavefold.searchsorted(cut(keys), x, **given),
        lambda cut, **given: wavefold.cell_offsets(cut(keys), 150, **given),
        lambda cut, **given: wavefold.take(keys, cut(x), **given),
        lambda cut, **given: wavefold.gather(cut(x), keys, rows, **given)[1],
        lambda cut, **given: wavefold.fill(cut(0 * x), 5, **given),
        lambda cut, **given: wavefold.sequence(cut(0 * x), 5, **given),
    ]
    for number, call in enumerate(calls):
        expected = arrays.get(call(lambda array: array[:taken])).ravel()
        found = arrays.get(call(lambda array: array, device_n=arrays.put(limit))).ravel()
        assert np.array_equal(found[: expected.size], expected) and not found[expected.size :].any(), number


def test_out_keeps_its_items_past_device_n(arrays):
    for out in (arrays.put([9] * 4), arrays.put([9] * 8)[::2]):
        arrays.check(wavefold.scan(arrays.put([1] * 4), out=out, device_n=arrays.put(2)), [1, 2, 9, 9])
        arrays.check(wavefold.fill(out, 5, device_n=arrays.put(1)), [5, 2, 9, 9])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.runs(put([1]), count=0), TypeError, "`count` is 0; it must be a"),
        (lambda put: wavefold.runs(put([1]), count=put(np.int32(0))), TypeError, "`count` holds int32"),
        (lambda put: wavefold.scan(put([1]), device_n=put(1.0)), TypeError, "`device_n` holds float64"),
        (lambda put: wavefold.scan(put([1]), device_n=put([1, 1])), ValueError, "must have one item"),
        (lambda put: wavefold.scan(put([[1]]), axis=1, device_n=put(1)), ValueError, "must be 0 or None"),
        (lambda put: wavefold.count_selected(put([1])), TypeError, "pass mask != 0"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
