"""An example of each of NumPy's arguments. test_against_numpy.py draws many more, and needs Hypothesis."""

import numpy as np
import pytest

import wavefold

X = np.arange(24).reshape(2, 3, 4) * 7 % 5 - 1
Z = X + 1j * X[::-1]
NANS = np.array([2, np.nan, 1, 2, np.nan])
EVERYTHING = {"return_index": True, "return_inverse": True, "return_counts": True}
slow = pytest.mark.full


def case(name, *args, marks=(), **options):
    return pytest.param(name, args, options, marks=marks, id=f"{name}-{'-'.join(options)}")


@pytest.mark.parametrize(
    ("name", "args", "options"),
    [
        case("sum", X, axis=(0, -1), keepdims=True, initial=5),
        case("sum", X, axis=(1, 2)),
        case("sum", X, axis=()),
        case("sum", X * 1.5, dtype="int64"),
        case("sum", np.array(3), axis=0),
        case("sum", Z, initial=1j),
        case("cumsum", Z.swapaxes(0, 1)),
        case("prod", X + 2, axis=-1, marks=slow),
        case("cumprod", X + 2, marks=slow),
        case("min", X[:0], initial=4),
        case("max", X, keepdims=True),
        case("argmax", X, axis=-1, keepdims=True),
        case("diff", X, n=2),
        case("diff", X, axis=1, prepend=3, append=X, marks=slow),
        case("diff", Z, marks=slow),
        case("nonzero", X),
        case("nonzero", X * 0),
        case("take", X, np.array([[-1, 0], [2, -3]]), axis=1),
        case("take", Z, [5, -30], mode="wrap"),
        case("take", X, np.int8([5, -30]), axis=-1, mode="clip"),
        case("searchsorted", X.ravel(), [0, 2], sorter=X.ravel().argsort()),
        case("unique", NANS, **EVERYTHING),
        case("unique", NANS, equal_nan=False),
        case("unique", X[0, [2, 0, 2, 1]], axis=0, return_index=True, return_counts=True),
    ],
)
def test_it_gives_what_numpy_does(arrays, name, args, options):
    def put(value):
        return arrays.put(value) if isinstance(value, np.ndarray) else value

    expected = getattr(np, name)(*args, **options)
    found = getattr(wavefold, name)(*map(put, args), **{key: put(value) for key, value in options.items()})
    if not isinstance(expected, tuple):
        found, expected = [found], [expected]
    for one, wanted in zip(found, expected, strict=True):
        arrays.check(one, wanted)


def test_out_may_have_another_type_and_kept_dimensions(arrays):
    for dtype in ("int64", "float64", "complex64"):
        out = arrays.put(np.zeros((2, 3, 1), dtype))
        assert wavefold.sum(arrays.put(X), -1, "int64", out, True) is out
        arrays.check(out, X.sum(-1, keepdims=True).astype(dtype))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: wavefold.min(x[:0]), ValueError, "zero-size array to reduction operation minimum"),
        (lambda x: wavefold.sum(x, (0, -3)), ValueError, "duplicate"),
        (lambda x: wavefold.sum(x, [0]), TypeError, "axis is"),
        (lambda x: wavefold.sum(x, 0, keepdims=True, out=x[0]), ValueError, r"the result has \(1, 3, 4\)"),
        (lambda x: wavefold.prod(x * 1j), TypeError, "sums alone"),
        (lambda x: wavefold.sum(x * 1j, dtype="float64"), TypeError, "imaginary"),
        (lambda x: wavefold.diff(x, -1), ValueError, "non-negative"),
        (lambda x: wavefold.diff(x, append=x[0]), ValueError, "`append` has the shape"),
        (lambda x: wavefold.take(x, [0], mode="round"), ValueError, "mode is 'round'"),
        (lambda x: wavefold.sort(x, kind="bubble"), ValueError, "kind is 'bubble'"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put(X))
