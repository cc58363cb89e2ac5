"""Each function with a NumPy name, on seeded random calls: it gives NumPy's result, or raises its error.

Floats hold small integers wherever they are added or multiplied, so that no order rounds them.
"""

import warnings

import numpy as np
import pytest

import wavefold

hypothesis = pytest.importorskip("hypothesis", reason="hypothesis is not installed")
st = pytest.importorskip("hypothesis.strategies")
shapes = pytest.importorskip("hypothesis.extra.numpy")

pytestmark = pytest.mark.full
seeded = hypothesis.settings(
    max_examples=400,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)

AxisError = getattr(np, "exceptions", np).AxisError
REAL = ["int64", "float64", "bool", "int8", "uint8", "int32", "float16", "float32"]
WIDE_UNSIGNED = ["uint16", "uint64"]  # PyTorch has few operators for them
COMPLEX = ["complex64", "complex128"]
SPECIAL = [np.nan, np.inf, -np.inf, -1.5, 0.0, 2.0]
ANY_SHAPE = shapes.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4)
FULL_SHAPE = shapes.array_shapes(min_dims=1, max_dims=3, min_side=2, max_side=4)
AXIS = st.sampled_from([0, -1, 1, 0, -1, 1, -2, 2, -3, 3, -4])
AXES = st.none() | AXIS | st.lists(AXIS, max_size=3).map(tuple)


def items_of(dtype, floats):
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return st.integers(max(limits.min, -2), 3) | st.integers(limits.min, limits.max)
    if dtype.kind == "c":
        return st.builds(complex, st.integers(-3, 3), st.integers(-3, 3))
    return st.booleans() if dtype.kind == "b" else st.sampled_from(floats)


def draw_array(data, arrays, dtypes=REAL, floats=SPECIAL, shape=FULL_SHAPE | ANY_SHAPE):
    dtypes = dtypes + WIDE_UNSIGNED * (arrays.name == "numpy" and "uint8" in dtypes)
    dtype = np.dtype(data.draw(st.sampled_from(dtypes)))
    return data.draw(shapes.arrays(dtype, shape, elements=items_of(dtype, floats), fill=st.nothing()))


def placed(data, arrays, x):
    """The same items, with any strides."""
    layout = data.draw(st.sampled_from(["plain", "transposed", "spaced", "reversed"])) if x.ndim else "plain"
    if layout == "transposed":
        return arrays.put(x.swapaxes(0, -1).copy()).swapaxes(0, -1)
    if layout == "spaced":
        return arrays.put(x.repeat(2, -1))[..., ::2]
    if layout == "reversed" and not arrays.name.startswith("torch"):
        return arrays.put(x[::-1].copy())[::-1]
    return arrays.put(x)


def some_of(data, **choices):
    return data.draw(st.fixed_dictionaries({}, optional=choices))


def numpys(name, *args, **options):
    """The result, or the kind of the error."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return getattr(np, name)(*args, **options)
        except (ValueError, IndexError, TypeError) as error:
            return next(
                kind for kind in (AxisError, ValueError, IndexError, TypeError) if isinstance(error, kind)
            )


def compare(data, arrays, name, *args, out_type=None, expected=None, **options):
    if expected is None:
        expected = numpys(name, *args, **options)

    def put(value):
        return placed(data, arrays, value) if isinstance(value, np.ndarray) else value

    ours = {key: put(value) for key, value in options.items()}
    if out_type and not isinstance(expected, type):
        out = np.zeros(np.shape(expected), expected.dtype if out_type == "same" else out_type)
        ours["out"] = put(out)
        expected = numpys(name, *args, **options, out=out)
    if isinstance(expected, type):
        with pytest.raises(expected):
            getattr(wavefold, name)(*map(put, args), **ours)
            wavefold.synchronize()
        return
    found = getattr(wavefold, name)(*map(put, args), **ours)
    assert found is ours.get("out", found)
    if not isinstance(expected, tuple):
        found, expected = [found], [expected]
    for one, wanted in zip(found, expected, strict=True):
        if arrays.name == "numpy":
            assert isinstance(one, np.ndarray) == isinstance(wanted, np.ndarray)
        arrays.check(one, wanted)


@pytest.mark.parametrize("name", ["sum", "prod", "cumsum", "cumprod"])
@seeded
@hypothesis.given(data=st.data())
def test_sums_and_products(arrays, name, data):
    x = draw_array(data, arrays, REAL + COMPLEX * ("sum" in name), [-1.0, 0.0, 1.0])
    if name.startswith("cum"):
        options = some_of(data, axis=st.none() | AXIS)
    else:
        options = some_of(data, axis=AXES, keepdims=st.booleans(), initial=st.integers(0, 1))
    dtypes = {"c": COMPLEX, "f": ["float64", "int64", "bool"]}.get(x.dtype.kind, ["int64", "int8", "bool"])
    options |= some_of(data, dtype=st.sampled_from(dtypes))
    out_type = data.draw(st.sampled_from([None, "same", dtypes[0]]))
    if x.dtype == "uint64" and out_type == "int64":  # NumPy would go through float64
        out_type = None
    if x.dtype == "uint8" and arrays.name.startswith("torch"):  # whose own sums of bytes are int64
        options.setdefault("dtype", "int64")
    compare(data, arrays, name, x, out_type=out_type, **options)


@pytest.mark.parametrize("name", ["min", "max"])
@seeded
@hypothesis.given(data=st.data())
def test_extremes(arrays, name, data):
    options = some_of(data, axis=AXES, keepdims=st.booleans(), initial=st.integers(0, 1))
    out_type = data.draw(st.sampled_from([None, "same"]))
    compare(data, arrays, name, draw_array(data, arrays), out_type=out_type, **options)


@pytest.mark.parametrize("name", ["argmin", "argmax"])
@seeded
@hypothesis.given(data=st.data())
def test_places_of_extremes(arrays, name, data):
    options = some_of(data, axis=st.none() | AXIS, keepdims=st.booleans())
    out_type = data.draw(st.sampled_from([None, "same", "int32"]))
    compare(data, arrays, name, draw_array(data, arrays), out_type=out_type, **options)


@seeded
@hypothesis.given(data=st.data())
def test_diff(arrays, data):
    x = draw_array(data, arrays, REAL + COMPLEX)
    edge = st.just(np.ones((), x.dtype)) | st.just(x) | st.just(x[:1] if x.ndim else x)
    options = some_of(data, n=st.integers(-1, 5), axis=AXIS, prepend=edge, append=edge)
    compare(data, arrays, "diff", x, **options)


@seeded
@hypothesis.given(data=st.data())
def test_nonzero(arrays, data):
    x = draw_array(data, arrays, REAL + COMPLEX)
    compare(data, arrays, "flatnonzero", x)
    compare(data, arrays, "nonzero", x, expected=None if x.ndim else ValueError)  # since NumPy 2.1


@seeded
@hypothesis.given(data=st.data())
def test_take(arrays, data):
    x = draw_array(data, arrays, REAL + COMPLEX)
    numbers = st.integers(-2, 1) | st.integers(-5, 5)
    indices = data.draw(
        shapes.arrays(st.sampled_from(["int64", "int32", "int8"]), ANY_SHAPE, elements=numbers)
    )
    hypothesis.assume(x.size > 0 or indices.size == 0)  # else NumPy's versions differ in what they check
    options = some_of(data, axis=st.none() | AXIS, mode=st.sampled_from(["raise", "wrap", "clip"]))
    compare(data, arrays, "take", x, indices, out_type=data.draw(st.sampled_from([None, "same"])), **options)


@seeded
@hypothesis.given(data=st.data())
def test_searchsorted(arrays, data):
    a = draw_array(data, arrays, shape=st.integers(0, 9))
    v = draw_array(data, arrays, [a.dtype.name, "int64", "float64"])
    options = some_of(data, side=st.sampled_from(["left", "right", "up"]), sorter=st.just(np.argsort(a)))
    compare(data, arrays, "searchsorted", a if "sorter" in options else np.sort(a), v, **options)


@pytest.mark.parametrize("name", ["sort", "argsort"])
@seeded
@hypothesis.given(data=st.data())
def test_sorts(arrays, name, data):
    x = draw_array(data, arrays, ["int64", "float32", "bool"])
    compare(data, arrays, name, x, kind="stable", **some_of(data, axis=st.none() | AXIS))


@seeded
@hypothesis.given(data=st.data())
def test_unique(arrays, data):
    flags = {name: st.booleans() for name in ("return_index", "return_inverse", "return_counts", "equal_nan")}
    options = some_of(data, axis=AXIS, **flags)
    # With an axis, NumPy's versions differ on NaNs, and on the shape of the inverse.
    x = draw_array(data, arrays, floats=SPECIAL[1:] if "axis" in options else SPECIAL)
    expected = numpys("unique", x, **options)
    if options.get("return_inverse") and isinstance(expected, tuple):
        at = 1 + options.get("return_index", False)
        inverse = expected[at].reshape(-1 if "axis" in options else x.shape)
        expected = (*expected[:at], inverse, *expected[at + 1 :])
    compare(data, arrays, "unique", x, expected=expected, **options)
