import copy
import itertools
import os
import signal
import threading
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
    skipped = wavefold.Generator(np.array([5]))
    skipped.skip(4 << 64)
    host.check(skipped.bits(4), wavefold.Generator(5, first=1, offset=4 << 64).bits(4))


@pytest.mark.parametrize(
    ("kind", "seeds"),
    [
        ("philox4x32_10", [7, [7, 0], [7, 1], [7, 0, 0], [7, 0, 0, 1], [7, 0, 0, 2]]),
        (
            "mrg32k3a",
            [7, [7, 1], 7 + 4294967087, 7 + 2**32, [7, 0, 0, 0, 0, 0], [7, 0, 0, 1, 0, 0], [7] * 6, [7] * 7],
        ),
        ("mcg31m1", [0, 1, 2**31 - 1, 2**31, [1, 0], [1, 1]]),
        ("mcg59", [0, 1, 2**58, 2**59, 2**59 + 1, [1, 0], [1, 1]]),
    ],
)
def test_different_seeds_share_no_outputs(host, kind, seeds):
    # Pairs of outputs, since MRG32k3a's streams may have single ones in common.
    streams = [wavefold.Generator(seed, kind=kind).bits(201).tolist() for seed in seeds]
    pairs = [pair for stream in streams for pair in itertools.pairwise(stream)]
    assert len(set(pairs)) == len(pairs)


def test_a_hashed_seed_keeps_its_stream(host):
    assert wavefold.Generator([1, 2]).bits(2).tolist() == [2874888442, 1419914460]


@pytest.mark.parametrize("kind", ["philox4x32_10", "mrg32k3a"])
def test_float64_uniforms_have_53_random_bits(arrays, kind):
    steps = (arrays.get(generator(arrays, 1, kind=kind).uniform(size=4000)) * 2**53).astype("uint64")
    for bit in range(53):
        assert (steps >> np.uint64(bit) & np.uint64(1)).mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [
        (0, 2**63, "int64"),
        (-(2**63), 2**63, "int64"),
        (0, 2**64, "uint64"),
        (2**62 + 1, 2**62 + 9, "int64"),
        (-128, 128, "int8"),
    ],
)
def test_integers_may_span_their_type(host, low, high, dtype):
    values = wavefold.Generator(1).integers(low, high, 4000, dtype=dtype)
    host.check(wavefold.Generator(1).integers(low, high - 1, 4000, dtype=dtype, endpoint=True), values)
    eighths = np.bincount([(value - low) * 8 // (high - low) for value in values.tolist()])
    assert eighths.tolist() == pytest.approx([500] * 8, rel=0.2)
    assert (values % 2).mean() == pytest.approx(0.5, abs=0.04)


def test_one_bound_is_the_end(host):
    host.check(wavefold.Generator(1).integers(1e3, size=9), wavefold.Generator(1).integers(0, 1000, 9))


def test_a_scale_of_zero_gives_numpys_constant(arrays):
    ours, twin = generator(arrays, 1), generator(arrays, 1)
    arrays.check(ours.normal(3, 0, 4), np.full(4, 3.0))
    twin.normal(3, 1, 4)
    assert ours.state == twin.state
    arrays.check(ours.lognormal(0, 0, 2, dtype="float32"), np.ones(2, "float32"))
    arrays.check(ours.exponential(0), np.float64(0))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_a_draw_goes_on_from_a_whole_draw(host):
    if wavefold.info().platform != "cpu":
        pytest.skip("HIP-CPU refuses calls in a forked child")
    each = 100_000
    shared = wavefold.Generator(1, engines=8)
    drawing, stop = threading.Event(), threading.Event()

    def draw():
        while not stop.is_set():
            shared.bits((8, each))
            drawing.set()

    def is_between_draws():
        counters = np.frombuffer(shared.state[64:], "uint64")[::4] % 2**38
        return len(set(counters)) == 1 and counters[0] * 4 % each == 0 and shared.bits().shape == (8,)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(draw)
        drawing.wait()
        statuses = []
        for _ in range(5):
            if (child := os.fork()) == 0:
                signal.alarm(30)
                is_right = False
                try:
                    is_right = is_between_draws()
                finally:
                    os._exit(0 if is_right else 1)
            statuses.append(os.waitpid(child, 0)[1])
        stop.set()
    assert statuses == [0] * 5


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
        (lambda: wavefold.Generator(1).integers(0, 2**63 + 1), ValueError, "leaves int64"),
        (lambda: wavefold.Generator(1).integers(-1, 5, dtype="uint64"), ValueError, "leaves uint64"),
        (lambda: wavefold.Generator(1).integers(5, 5), ValueError, "is empty"),
        (lambda: wavefold.Generator(1).integers(0, 2.5), ValueError, "whole number"),
        (lambda: wavefold.Generator(1, engines=2, offset=0), ValueError, "all engines equal"),
        (lambda: wavefold.Generator(1, first=1, offset=9).bits(10), ValueError, "overlap"),
        (lambda: wavefold.Generator(1).normal(scale=-1), ValueError, "must be above 0"),
        (lambda: setattr(wavefold.Generator(1), "state", b"short"), wavefold.Error, "checkpoint"),
        (lambda: copy.copy(wavefold.Generator(1)), TypeError, "its `state` can"),
    ],
)
def test_refusals_name_the_cause(host, call, error, message):
    with pytest.raises(error, match=message):
        call()
