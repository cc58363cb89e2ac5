"""fsum, bincount, histogram and index_add, against math.fsum and NumPy's meanings."""

import math

import numpy as np
import pytest

import wavefold

RANDOM = np.random.default_rng(7)
WILD = RANDOM.standard_normal(600) * 10.0 ** RANDOM.integers(-30, 30, 600)
PLACES = RANDOM.integers(0, 9, 600)


def sums_by(places, values, count):
    return np.array([math.fsum(values[places == place]) for place in range(count)])


def test_fsum_is_that_of_math(arrays):
    arrays.check(wavefold.fsum(arrays.put(WILD)), math.fsum(WILD))
    arrays.check(wavefold.fsum(arrays.put([1e100, 1.0]), initial=-1e100), 1.0)
    arrays.check(
        wavefold.fsum(arrays.put([1, 2.0**-24, 2.0**-60]), dtype="float32"), np.float32(1 + 2.0**-23)
    )
    with pytest.raises(TypeError, match="fsum gives floats"):
        wavefold.fsum(arrays.put([1]), dtype="int64")


def test_fsum_takes_any_axis_and_offsets(arrays):
    cube = WILD.reshape(5, 12, 10)
    for axis in (0, 1, -1):
        arrays.check(wavefold.fsum(arrays.put(cube), axis), np.apply_along_axis(math.fsum, axis, cube))
    arrays.check(wavefold.fsum(arrays.put(np.zeros((0, 3))), 0), np.zeros(3))
    arrays.check(wavefold.fsum(arrays.put(np.zeros((3, 0))), 0), np.zeros(0))
    sums = wavefold.fsum(arrays.put(WILD), offsets=arrays.put([0, 0, 100, 600]))
    arrays.check(sums, [0, math.fsum(WILD[:100]), math.fsum(WILD[100:])])


def test_bincount(arrays):
    for dtype in (np.int32, np.uint8):
        arrays.check(wavefold.bincount(arrays.put(PLACES.astype(dtype))), np.bincount(PLACES))
    places = arrays.put(PLACES.astype(np.int32))
    arrays.check(wavefold.bincount(places, arrays.put(WILD), 12), sums_by(PLACES, WILD, 12))
    arrays.check(wavefold.bincount(places[:0], minlength=2), [0, 0])
    with pytest.raises(ValueError, match="holds -1"):
        wavefold.bincount(arrays.put(np.int32([1, -1])))
    with pytest.raises(TypeError, match="must hold integers"):
        wavefold.bincount(arrays.put([1.0]))


@pytest.mark.parametrize("bins", [(10,), (7, (0.1, 0.8)), ([0, 0.3, 0.3, 0.7, 2],)])
def test_histogram_is_that_of_numpy(arrays, bins):
    x = (np.arange(101) / 100).astype(np.float32)
    for found, expected in zip(wavefold.histogram(arrays.put(x), *bins), np.histogram(x, *bins), strict=True):
        arrays.check(found, expected)


@pytest.mark.parametrize("last", [1_700_000_001 * 10**9, 2**63 - 1])
def test_histogram_tells_large_integers_apart(arrays, last):
    start = 1_700_000_000 * 10**9
    x, edges = np.array([0, start, start + 99, start + 100, last]), np.array([start, start + 100, last])
    arrays.check(wavefold.histogram(arrays.put(x), edges)[0], np.histogram(x, edges)[0])


def test_histogram_sums_weights_exactly(arrays):
    sums, _ = wavefold.histogram(arrays.put(PLACES + 0.5), 9, (0, 9), weights=arrays.put(WILD))
    arrays.check(sums, sums_by(PLACES, WILD, 9))
    with pytest.raises(ValueError, match="not finite"):
        wavefold.histogram(arrays.put([1, math.nan]))


@pytest.mark.parametrize("dim", [0, -1])
def test_index_add(arrays, dim):
    x, source, index = WILD[:27].reshape(9, 3), WILD.reshape(200, 3), PLACES[:200]
    columns = [sums_by(np.r_[index, :9], np.r_[2 * source[:, i], x[:, i]], 9) for i in range(3)]
    x, source, expected = (each.swapaxes(0, dim).copy() for each in (x, source, np.transpose(columns)))
    target = arrays.put(x)
    arrays.check(wavefold.index_add(target, dim, arrays.put(index), arrays.put(source), alpha=2), expected)
    arrays.check(target, x)
    assert wavefold.index_add(target, dim, arrays.put(index), arrays.put(2 * source), out=target) is target
    arrays.check(target, expected)


def test_index_add_refuses_mistakes(arrays):
    x = arrays.put(np.zeros(3))
    with pytest.raises(ValueError, match=r"must have \(2,\)"):
        wavefold.index_add(x, 0, arrays.put([0, 1]), x)
    with pytest.raises(ValueError, match="index_add was given the index 3,"):
        wavefold.index_add(x, 0, arrays.put(np.int32([0, 1, 3])), x)
        wavefold.synchronize()
