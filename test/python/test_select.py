"""Selection, against NumPy, on every kind of array."""

import numpy as np
import pytest
from test_scans import sample

import wavefold


def first_of_runs(x):
    return x[np.r_[True, x[1:] != x[:-1]]]


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99, 1])
@pytest.mark.parametrize("dtype", ["int32", "float64"])
def test_select_and_partition(arrays, dtype, share):
    x = sample(50_001, dtype)
    mask = np.random.default_rng(5).random(len(x)) < share
    arrays.check(wavefold.select(arrays.put(x), arrays.put(mask)), x[mask])
    kept, rest = wavefold.partition(arrays.put(x), arrays.put(mask))
    arrays.check(kept, x[mask])
    arrays.check(rest, x[~mask])


def test_unique_consecutive(arrays):
    x = sample(50_001) // 40
    arrays.check(wavefold.unique_consecutive(arrays.put(x)), first_of_runs(x))
    x = np.array([1, 1, np.nan, np.nan, 0.0, -0.0, 1])
    arrays.check(wavefold.unique_consecutive(arrays.put(x)), first_of_runs(x))


def test_nothing_to_select_from(arrays):
    x, mask = arrays.put(np.zeros(0)), arrays.put(np.zeros(0, bool))
    for result in (wavefold.select(x, mask), wavefold.unique_consecutive(x), *wavefold.partition(x, mask)):
        arrays.check(result, np.zeros(0))


def test_views_and_masks_of_bytes(arrays):
    x, mask = sample(200), sample(200, "int8") % 3 - 1
    arrays.check(wavefold.select(arrays.put(x)[::2], arrays.put(mask)[1::2]), x[::2][mask[1::2] != 0])


def test_out_is_written_at_its_start_alone(arrays):
    mask = arrays.put([False, True, False, True])
    for out in (arrays.put([9] * 4), arrays.put([9] * 8)[::2]):
        arrays.check(wavefold.select(arrays.put([1, 2, 3, 4]), mask, out=out), [2, 4])
        arrays.check(out, [2, 4, 9, 9])
    both = arrays.put([1, 1, 2, 3])
    arrays.check(wavefold.unique_consecutive(both, out=both), [1, 2, 3])
    arrays.check(both, [1, 2, 3, 3])
    arrays.check(wavefold.select(mask, mask, out=mask), [True, True])
    arrays.check(mask, [True, True, False, True])


def test_a_short_result_does_not_keep_the_memory_of_a_long_one(host):
    assert wavefold.unique_consecutive(np.zeros(1000)).base is None
    assert wavefold.unique(np.zeros(1000)).base is None


def test_a_mask_of_another_library_is_refused(tensors):
    with pytest.raises(TypeError, match="`mask` is a NumPy array on the host; it must be a PyTorch array"):
        wavefold.select(tensors.put([1]), np.array([True]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.select(put([1, 2]), put([True])), ValueError, r"`mask` has the shape \(1,\)"),
        (lambda put: wavefold.partition(put([1]), put([1])), TypeError, "pass mask != 0"),
        (lambda put: wavefold.unique_consecutive(put([[1]])), ValueError, "one dimension"),
        (
            lambda put: wavefold.unique_consecutive(put([1, 1]), out=put([0])),
            ValueError,
            r"`out` has the shape \(1,\)",
        ),
        (lambda put: wavefold.unique(put([1, 1]), out=put([0])), ValueError, r"`out` has the shape \(1,\)"),
        (lambda put: wavefold.unique(put([1]), out=put([0.0])), TypeError, "`out` holds float64"),
        (lambda put: wavefold.unique_consecutive(put([1]), out=put([0.0])), TypeError, "`out` holds float64"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
