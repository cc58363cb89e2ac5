import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wavefold

# Random123's known answer for a key and a counter of zero.
PHILOX_OF_ZERO = np.array([0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8], "uint32")


def generator(arrays, seed, **options):
    return wavefold.Generator(seed, like=arrays.put(0), **options)


def test_known_bits(arrays):
    arrays.check(generator(arrays, 0).bits(4), PHILOX_OF_ZERO)
    arrays.check(generator(arrays, 0).bits(), PHILOX_OF_ZERO[0])
    arrays.check(generator(arrays, 0, engines=2, offset=2).bits((2, 2)), PHILOX_OF_ZERO.reshape(2, 2))
    arrays.check(generator(arrays, 0, engines=3, first=1, offset=1).bits(), PHILOX_OF_ZERO[1:])


def test_a_stream_goes_on_across_calls_and_checkpoints(arrays):
    whole = arrays.get(generator(arrays, 7).uniform(size=3000, dtype="float32"))
    first, second = generator(arrays, 7), generator(arrays, 8)
    arrays.check(first.uniform(size=(10, 100), dtype="float32"), whole[:1000].reshape(10, 100))
    second.state = first.state
    out = arrays.put(np.zeros(4000, "float32"))
    second.uniform(out=out[::2])
    arrays.check(out, np.stack([whole[1000:], np.zeros(2000, "float32")], 1).ravel())


def test_normal_has_its_moments(arrays):
    values = arrays.get(generator(arrays, 1).normal(5, 2, 100_000))
    assert (values.mean(), values.std()) == pytest.approx((5, 2), rel=0.01)
    assert arrays.get(generator(arrays, 1).normal(size=0)).shape == (0,)


@pytest.mark.parametrize(
    ("method", "arguments", "dtype", "mean", "variance"),
    [
        ("uniform", (2, 8), "float64", 5, 3),
        ("integers", (-1, 4), "int64", 1, 2),
        ("bernoulli", (0.25,), "bool", 0.25, 0.1875),
        ("lognormal", (1, 0.25), "float64", 2.8046, 0.5073),
        ("exponential", (3,), "float64", 3, 9),
        ("poisson", (4,), "int64", 4, 4),
    ],
)
def test_distributions_have_their_moments(host, method, arguments, dtype, mean, variance):
    values = getattr(wavefold.Generator(1), method)(*arguments, 200_000)
    assert values.dtype == dtype
    assert (values.mean(), values.var()) == pytest.approx((mean, variance), rel=0.02)


def test_kinds_seeds_and_wide_offsets(host):
    assert wavefold.Generator(3, kind="mcg59").bits(2).tolist() == [3, 3 * 13**13]
    assert wavefold.Generator(3, kind="mcg31m1").bits(2).tolist() == [3, 3 * 1132489760 % (2**31 - 1)]
    assert wavefold.Generator([12345] * 6, kind="mrg32k3a").uniform() == pytest.approx(0.1270111220)
    skipped = wavefold.Generator(5, first=1, offset=4 << 64)
    host.check(skipped.bits(4), wavefold.Generator(np.array([5, 0, 1])).bits(4))


def test_threads_that_share_a_generator_share_its_stream(host):
    shared = wavefold.Generator(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.concatenate(list(pool.map(shared.bits, [50_000] * 40)))
    host.check(np.sort(drawn), np.sort(wavefold.Generator(1).bits(len(drawn))))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: wavefold.Generator(-1), ValueError, "seed is -1"),
        (lambda: wavefold.Generator(1 << 64), ValueError, "seed is 1844"),
        (lambda: wavefold.Generator(None), TypeError, "seed is None"),
        (lambda: wavefold.Generator(1, kind="pcg"), ValueError, "kinds are philox"),
        (lambda: wavefold.Generator(1, kind="mcg59", engines=2), ValueError, "give an `offset`"),
        (lambda: wavefold.Generator(1, engines=2).bits(4), ValueError, "number of engines, 2"),
        (lambda: wavefold.Generator(1).bits(-1), ValueError, "size is -1"),
        (lambda: wavefold.Generator(1).uniform(1, 1), ValueError, "is empty"),
        (lambda: wavefold.Generator(1).uniform(dtype=int), TypeError, "use integers"),
        (lambda: wavefold.Generator(1).integers(0, 9, dtype=bool), TypeError, "does not give bool"),
        (lambda: wavefold.Generator(1).integers(0, 2**53 + 1), ValueError, "within 2"),
        (lambda: wavefold.Generator(1).normal(scale=-1), ValueError, "must not be negative"),
        (lambda: setattr(wavefold.Generator(1), "state", b"short"), wavefold.Error, "checkpoint"),
        (lambda: copy.copy(wavefold.Generator(1)), TypeError, "its `state` can"),
    ],
)
def test_refusals_name_the_cause(host, call, error, message):
    with pytest.raises(error, match=message):
        call()
