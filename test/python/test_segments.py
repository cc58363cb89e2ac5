"""Rows and segments, against NumPy, on every kind of array."""

from itertools import pairwise

import numpy as np
import pytest
from test_scans import pairwise_cumsum, sample

import wavefold


@pytest.mark.parametrize("shape", [(7, 1000), (3, 4, 5), (5000, 3), (1, 9), (9,), (4, 1), (0, 3), (3, 0)])
def test_the_last_axis_matches_numpy(arrays, shape):
    x = sample(np.prod(shape)).reshape(shape)
    for axis in (-1, len(shape) - 1):
        arrays.check(wavefold.cumsum(arrays.put(x), axis), np.cumsum(x, axis))
        arrays.check(wavefold.sum(arrays.put(x), axis), np.sum(x, axis))


def test_a_row_has_the_bits_that_it_has_alone(arrays):
    x = np.random.default_rng(2).standard_normal((5, 10_007)).astype("float32")
    expected = np.stack([pairwise_cumsum(row) for row in x])
    assert not np.array_equal(expected, np.cumsum(x, -1))
    arrays.check(wavefold.cumsum(arrays.put(x), axis=-1), expected)
    arrays.check(wavefold.sum(arrays.put(x), axis=-1), expected[:, -1])
    arrays.check(wavefold.cumsum(arrays.put(x)[3:4], axis=-1), expected[3:4])


def test_rows_of_views_and_in_place(arrays):
    x = sample(600).reshape(20, 30)
    arrays.check(wavefold.cumsum(arrays.put(x).swapaxes(0, -1), -1), np.cumsum(x, 0).T)
    both = arrays.put(x)
    assert wavefold.cumsum(both, -1, out=both) is both
    arrays.check(both, np.cumsum(x, -1))
    both = arrays.put(x)
    wavefold.sum(both, -1, out=both[0, :20])
    arrays.check(both[0, :20], x.sum(-1))


@pytest.mark.parametrize("offset_type", ["int32", "int64"])
def test_segments_have_the_pairwise_bits(arrays, offset_type):
    lengths = np.r_[0, np.random.default_rng(3).zipf(1.5, 200).clip(max=5000) - 1, 0]
    cuts = np.r_[0, np.cumsum(lengths)]
    x = np.random.default_rng(4).standard_normal(cuts[-1]).astype("float32")
    sums = [np.r_[np.float32(0), pairwise_cumsum(x[a:b])] for a, b in pairwise(cuts)]
    items, offsets = arrays.put(x), arrays.put(cuts.astype(offset_type))
    arrays.check(wavefold.scan(items, offsets=offsets), np.concatenate([each[1:] for each in sums]))
    arrays.check(
        wavefold.scan(items, offsets=offsets, exclusive=True), np.concatenate([each[:-1] for each in sums])
    )
    arrays.check(wavefold.reduce(items, offsets=offsets), np.array([each[-1] for each in sums]))


def test_initial_starts_every_segment(arrays):
    x, offsets = arrays.put([3, 1, 4, 1, 5]), arrays.put([0, 2, 2, 5])
    arrays.check(wavefold.scan(x, offsets=offsets, initial=10), [13, 14, 14, 15, 20])
    arrays.check(wavefold.reduce(x, "max", offsets=offsets, initial=-1), [3, -1, 5])


def test_offsets_are_positions_in_the_array(arrays):
    x, offsets = arrays.put([1, 2, 3, 4, 5, 6, 7]), arrays.put([2, 4, 6])
    arrays.check(wavefold.reduce(x, offsets=offsets), [7, 11])
    wavefold.cumsum(x)  # leaves other values than zeros in the memory that the next result is likely to get
    arrays.check(wavefold.scan(x, offsets=offsets), [0, 0, 3, 7, 5, 11, 0])
    for out in (arrays.put([9] * 7), arrays.put([9] * 14)[::2]):
        arrays.check(wavefold.scan(x, offsets=offsets, out=out), [9, 9, 3, 7, 5, 11, 9])
    arrays.check(wavefold.reduce(x, offsets=offsets[:1]), np.zeros(0, "int64"))


def test_offsets_may_be_overwritten(arrays):
    x, offsets = arrays.put([1, 2, 3, 4]), arrays.put([0, 3, 3, 4])
    arrays.check(wavefold.scan(x, offsets=offsets, out=offsets), [1, 3, 6, 4])


@pytest.mark.parametrize("call", [wavefold.scan, wavefold.reduce])
@pytest.mark.parametrize(("offsets", "bad"), [([0, 4, 1, 5], 1), ([0, 2, 7], 7), ([-3, 2], -3)])
def test_bad_offsets_are_raised_once_and_on_the_host_at_once(arrays, call, offsets, bad):
    x = arrays.put([1] * 6)
    with pytest.raises(ValueError, match=rf"wf_segmented_.* {bad}\b"):
        call(x, offsets=arrays.put(offsets))
        if arrays.name in ("cupy", "torch_gpu"):
            wavefold.synchronize()
    wavefold.synchronize()
    arrays.check(wavefold.sum(x), 6)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.sum(put([[1]]), 2), ValueError, r"has the shape \(1, 1\)"),
        (lambda put: wavefold.reduce(put(1), axis=-1), ValueError, r"has the shape \(\)"),
        (lambda put: wavefold.cumsum(put([[1]]), (0, 1)), TypeError, "an integer or None"),
        (lambda put: wavefold.sum(put([[1], [2]]), 1, out=put([0])), ValueError, r"result has \(2,\)"),
        (lambda put: wavefold.scan(put([1]), axis=0, offsets=put([0, 1])), ValueError, "not both"),
        (lambda put: wavefold.scan(put(1), offsets=put([0, 1])), ValueError, "`x` .* one dimension"),
        (
            lambda put: wavefold.scan(put([1]), offsets=put([[0, 1]])),
            ValueError,
            "`offsets` .* one dimension",
        ),
        (lambda put: wavefold.scan(put([1]), offsets=put([])), ValueError, "`offsets` is empty"),
        (lambda put: wavefold.scan(put([1]), offsets=put([0.0, 1.0])), TypeError, "holds float64"),
        (lambda put: wavefold.scan(put([1]), offsets=put([False, True])), TypeError, "holds bool"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
