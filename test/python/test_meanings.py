"""A name that NumPy has gives NumPy's answer or a refusal, on every kind of array."""

import numpy as np
import pytest
from test_scans import sample

import wavefold

AxisError = getattr(np, "exceptions", np).AxisError
BYTES = np.array([255, 1, 0, 0, 2, 128, 254, 0], "uint8")
TRUTHS = BYTES != 0
CUTS = np.array([0, 3, 8])


def bools_of(arrays, raw):
    """Viewed on the device, since a copy might mend the bytes."""
    return arrays.put(raw).view(arrays.module.bool if arrays.name.startswith("torch") else "bool")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda x, put: wavefold.sum(x), TRUTHS.sum()),
        (lambda x, put: wavefold.sum(x[::2]), TRUTHS[::2].sum()),
        (lambda x, put: wavefold.cumsum(x), TRUTHS.cumsum()),
        (lambda x, put: wavefold.sum(x.reshape(2, 4), -1), [2, 3]),
        (lambda x, put: wavefold.reduce(x, offsets=put(CUTS)), [2, 3]),
        (lambda x, put: wavefold.sum(x, dtype="float32"), np.float32(5)),
        (lambda x, put: wavefold.reduce(x[4:7], "min"), True),
        (lambda x, put: wavefold.reduce(x[:2], "xor"), False),
        (lambda x, put: wavefold.adjacent_difference(x), np.r_[True, np.diff(TRUTHS)]),
        (lambda x, put: wavefold.unique(x), [False, True]),
        (lambda x, put: wavefold.unique_consecutive(x), [True, False, True, False]),
        (lambda x, put: wavefold.select(put(np.arange(8)), x), np.flatnonzero(TRUTHS)),
        (lambda x, put: wavefold.partition(put(np.arange(8)), x)[1], np.flatnonzero(~TRUTHS)),
    ],
)
def test_any_byte_but_zero_is_true(arrays, call, expected):
    x = bools_of(arrays, BYTES)
    found = call(x, arrays.put)
    arrays.check(found, expected)
    assert arrays.get(found).tobytes() == np.asarray(expected).tobytes()
    assert arrays.get(x).tobytes() == BYTES.tobytes()


@pytest.mark.parametrize(
    "dtype", ["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]
)
def test_unique_sorts_integers(arrays, dtype):
    x = (sample(6000) - 50).astype(dtype).reshape(20, 300)
    arrays.check(wavefold.unique(arrays.put(x)), np.unique(x))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(
    "items", [[3, 1, 3], 7, [], [np.nan], [np.nan, np.nan], [np.nan, 0.0, np.inf, -np.nan, -0.0, -np.inf, -2]]
)
def test_unique_sorts_floats_and_keeps_one_nan(arrays, dtype, items):
    x = np.array(items, dtype)
    on_device = arrays.put(x)
    arrays.check(wavefold.unique(on_device), np.unique(x))
    arrays.check(on_device, x)


@pytest.mark.parametrize("dtype", ["float16", "float64"])
def test_unique_writes_the_start_of_out_alone(arrays, dtype):
    x = np.array([3, np.nan, 1, np.nan, 3], dtype)
    both = arrays.put(x)
    arrays.check(wavefold.unique(both, out=both), np.unique(x))
    arrays.check(both, np.r_[np.unique(x), x[3:]])


@pytest.mark.parametrize(
    ("x", "out_type"),
    [
        (np.array([1e8 + 1, -1e8]), "float32"),
        (np.array([2049.0, -2048.0]), "float16"),
        (np.array([2**24 + 1, -(2**24)], "int32"), "float32"),
        (np.array([2**24, 1], "float32"), "float64"),
        (np.array([100, 100], "int8"), "int32"),
        (np.array([2**32 + 5, -(2**32)]), "int32"),
    ],
)
def test_a_narrower_out_rounds_the_results_and_not_the_items(arrays, x, out_type):
    for name, shape in (("cumsum", 2), ("sum", ())):
        expected = getattr(np, name)(x, out=np.zeros(shape, out_type))
        out = arrays.put(np.zeros(shape, out_type))
        assert getattr(wavefold, name)(arrays.put(x), out=out) is out
        arrays.check(out, expected)


def test_a_narrower_out_in_the_other_calls(arrays):
    x, out = arrays.put([1e8 + 1, -1e8, 5]), arrays.put(np.full(3, 9, "float32"))
    arrays.check(wavefold.scan(x, offsets=arrays.put([0, 2]), out=out), np.float32([1e8, 1, 9]))
    x = arrays.put([1e8, 1e8 + 1, 1e8 + 3])
    arrays.check(wavefold.adjacent_difference(x, out=out), np.float32([1e8, 1, 2]))
    with pytest.raises(TypeError, match="int8, which cannot hold every max of int64"):
        wavefold.scan(arrays.put([1, 256]), "max", out=arrays.put(np.zeros(2, "int8")))


def test_dtype_narrows_the_items_and_may_be_positional(arrays):
    x = np.array([1e8 + 1, -1e8])
    out = arrays.put(np.zeros(2, "float32"))
    arrays.check(wavefold.cumsum(arrays.put(x), None, "float32", out), np.cumsum(x, None, "float32"))


@pytest.mark.parametrize("call", [wavefold.sum, wavefold.cumsum, wavefold.sort])
def test_a_bad_axis_raises_what_numpy_does(arrays, call):
    x = arrays.put([1, 2])
    for axis in (1, -2, np.int8(5)):
        with pytest.raises(AxisError, match=f"axis {axis} is out of bounds") as caught:
            call(x, axis)
        assert (caught.value.axis, caught.value.ndim) == (axis, 1)
    for axis in (False, 0.0, "0"):
        with pytest.raises(TypeError, match="an integer or None"):
            call(x, axis)


def test_sort_flattens_only_if_asked(arrays):
    arrays.check(wavefold.sort(arrays.put([[3, 1], [2, 0]]), axis=None), [0, 1, 2, 3])
    arrays.check(wavefold.sort(arrays.put([3, 1]), axis=0), [1, 3])


def test_numpys_forms_of_select_and_partition_are_refused(arrays):
    x = arrays.put([1, 0])
    with pytest.raises(TypeError, match="not numpy.select's"):
        wavefold.select([x > 0], [x])
    with pytest.raises(TypeError, match="not numpy.partition's `kth`"):
        wavefold.partition(x, 1)
    with pytest.raises(TypeError, match="`mask` holds int64"):
        wavefold.partition(x, x)
