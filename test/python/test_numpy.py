"""What only NumPy's arrays and the host can be, and the calls whose kernels are not built in."""

import array
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import wavefold

pytestmark = pytest.mark.usefixtures("host")


def misaligned(x):
    shifted = np.zeros(x.nbytes + 1, "uint8")[1:].view(x.dtype)
    shifted[:] = x
    assert not shifted.flags.aligned
    return shifted


def read_only(x):
    return np.frombuffer(x.tobytes(), x.dtype)


def swapped(x):
    return x.astype(x.dtype.newbyteorder())


def reversed_view(x):
    return x[::-1].copy()[::-1]


@pytest.mark.parametrize(
    "disguise",
    [misaligned, read_only, swapped, reversed_view, list, memoryview, lambda x: array.array("q", x)],
)
def test_inputs_of_every_make(host, disguise):
    x = np.arange(50) ** 2
    host.check(wavefold.cumsum(disguise(x)), np.cumsum(x))


def test_dlpack_input(host):
    x = np.arange(5)

    class OnlyDLPack:
        def __dlpack__(self, **options):
            return x.__dlpack__(**options)

        def __dlpack_device__(self):
            return x.__dlpack_device__()

    host.check(wavefold.cumsum(OnlyDLPack()), np.cumsum(x))


@pytest.mark.parametrize("disguise", [misaligned, swapped, reversed_view])
def test_outputs_of_every_make(disguise):
    out = disguise(np.zeros(50))
    wavefold.cumsum(np.broadcast_to(1.5, 50), out=out)
    assert out.tolist() == [1.5 * i for i in range(1, 51)]


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64", "longlong"])
def test_wide_and_unsigned_integers_keep_their_range(host, dtype):
    x = np.array([1, np.iinfo(dtype).max, 2], dtype)
    host.check(wavefold.scan(x, "max"), np.maximum.accumulate(x))


def test_a_sum_is_a_scalar():
    assert type(wavefold.sum(np.ones(3, "float32"))) is np.float32


@pytest.mark.parametrize(
    ("op", "ufunc"),
    [("product", np.multiply), ("and", np.bitwise_and), ("or", np.bitwise_or), ("xor", np.bitwise_xor)],
)
def test_the_other_operators(host, op, ufunc):
    x = np.array([0xF7, 0x7B, 0x1D, 0x11], "uint8")
    host.check(wavefold.scan(x, op, dtype="uint8"), ufunc.accumulate(x, dtype="uint8"))


def test_bool_results_hold_only_zero_and_one():
    x = np.array([True, True, False, True])
    assert wavefold.scan(x, "min", exclusive=True).view("uint8").tolist() == [1, 1, 1, 0]
    assert wavefold.cumsum(x, dtype=bool).view("uint8").tolist() == [1, 1, 1, 1]
    assert wavefold.scan(x, "xor", initial=np.True_).view("uint8").tolist() == [0, 1, 1, 0]
    assert wavefold.adjacent_difference(x).view("uint8").tolist() == [1, 0, 1, 1]


def test_float16_accumulates_in_float32(host):
    host.check(wavefold.reduce(np.ones(5000, "float16"), initial=-1000), np.float16(4000))


def test_arrays_that_would_give_wrong_answers_are_refused():
    with pytest.raises(TypeError, match="masked"):
        wavefold.sum(np.ma.array([1, 2], mask=[0, 1]))
    with pytest.raises(ValueError, match="read-only"):
        wavefold.cumsum([1], out=read_only(np.array([0])))
    for strange in (["a"], [None], np.array([1], "datetime64[s]"), np.ones(1, "longdouble")):
        with pytest.raises(TypeError, match="is not supported"):
            wavefold.sum(strange)


def test_a_foreign_gpu_array_is_not_copied_to_the_host(monkeypatch):
    class OnGpu(list):
        def __dlpack_device__(self):
            return (2, 0)

    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(TypeError, match="OnGpu on a GPU"):
        wavefold.sum(OnGpu([1]))


def test_errors_carry_their_status_across_processes():
    with pytest.raises(wavefold.Error, match="no device 9") as caught:
        wavefold.info(9)
    assert pickle.loads(pickle.dumps(caught.value)).status == "WF_ERROR_NO_DEVICE"
    with pytest.raises(MemoryError, match="out of memory"):
        wavefold.Generator(1, engines=1 << 50)


@pytest.mark.parametrize("library", ["/nowhere/libwavefold.so", "libm.so.6"])
def test_a_missing_or_wrong_library_is_explained(library):
    run = subprocess.run(
        [sys.executable, "-c", "import wavefold; wavefold.sum([1])"],
        env={**os.environ, "WAVEFOLD_LIBRARY": library},
        capture_output=True,
        text=True,
    )
    assert "cannot load libwavefold" in run.stderr
    assert library in run.stderr
