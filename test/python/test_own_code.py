"""Users' types, operators, maps and kernels. Each compiles at its first use, so the gate has only a few."""

import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest

import wavefold
from wavefold import Function, Kernel, Operator
from wavefold._library import library

slow = pytest.mark.full

STEPS = np.stack([np.arange(3000) % 3 * 2 - 1, np.arange(3000) % 7], 1)  # of y = m * y + c, which wraps
SAXPY = "(wf::item it, float a, const float *x, float *y) { auto i = it.global_id(0); y[i] += a * x[i]; }"


def affine():
    dtype = wavefold.struct("affine", [("m", "i8"), ("c", "i8")])
    source = """[](affine a, affine b) {
        return affine{int64_t(uint64_t(a.m) * b.m), int64_t(uint64_t(a.c) * b.m + b.c)}; }"""
    return dtype, Operator(dtype, source, (1, 0))


def composed(steps):
    totals = np.array(steps)
    for i in range(1, len(totals)):
        totals[i] = totals[i - 1] * steps[i, 0] + steps[i] * [0, 1]
    return totals


def structs(arrays, values):
    if arrays.name.startswith("torch"):
        pytest.skip("PyTorch has no structured dtypes")
    return arrays.put(values.view("uint8")).view(values.dtype)


def test_a_scan_of_structs(arrays):
    dtype, compose = affine()
    x = structs(arrays, STEPS.view(dtype)[:, 0])
    found = wavefold.scan(x, compose)
    assert (found.dtype, found.shape) == (dtype, x.shape)
    arrays.check(found.view("int64"), composed(STEPS).ravel())
    found = wavefold.scan(x, compose, exclusive=True, initial=(1, 5), out=x)
    arrays.check(found.view("int64"), composed(np.r_[[[1, 5]], STEPS[:-1]]).ravel())


def test_the_last_axis_may_hold_the_struct(arrays):
    x = arrays.put(STEPS)
    arrays.check(wavefold.scan(x, affine()[1]), composed(STEPS))
    assert wavefold.scan(x, affine()[1], out=x) is x
    arrays.check(x, composed(STEPS))


@slow
def test_structs_by_segment_axis_and_key(arrays):
    dtype, compose = affine()
    halves = np.stack([composed(half)[-1] for half in (STEPS[:1500], STEPS[1500:])])
    arrays.check(wavefold.reduce(arrays.put(STEPS), compose, offsets=arrays.put([0, 1500, 3000])), halves)
    arrays.check(wavefold.reduce(arrays.put(STEPS.reshape(2, -1, 2)), compose, axis=1), halves)
    if arrays.name == "numpy":
        totals = wavefold.reduce_by_key(np.arange(3000) // 1500, STEPS.view(dtype)[:, 0], compose)[1]
        assert totals.tolist() == [tuple(half) for half in halves]
        with pytest.raises(TypeError, match="`out` holds float64, and the result is affine"):
            wavefold.scan_by_key([1, 1], totals, compose, out=np.zeros(2))


@slow
def test_a_map_makes_structs_with_padding(arrays):
    best = wavefold.struct("best", [("value", "f8"), ("at", "i4")])
    larger = Operator(best, "[](best a, best b) { return b.value > a.value ? b : a; }", (-np.inf, -1))
    pair = "[](double x, uint64_t i) { return best{x, int(i)}; }"
    found = arrays.get(wavefold.reduce(arrays.put([3.0, 9.0, 4.0, 9.0]), larger, map=pair))
    assert found.reshape(-1).view(best).tolist() == [(9.0, 1)]


def test_a_map_and_a_store_take_arguments(arrays):
    x, y, result = arrays.put([1.0, 2.0, 3.0]), arrays.put([4.0, 5.0, 6.0]), arrays.put([0.0])
    times = Function("[](double x, uint64_t i, const double *y) { return x * y[i]; }", y)
    scaled = Function("[](double sum, uint64_t, double by, double *to) { *to = by * sum; }", 0.5, result)
    assert wavefold.reduce(x, map=times, store=scaled) is None
    arrays.check(result, [16.0])


@slow
def test_operators_and_maps_of_numbers(arrays):
    x = arrays.put(np.int32([3, 0, 0, 4, 0]))
    latest = Operator("int64", "[](int64_t a, int64_t b) { return b ? b : a; }", 0)
    arrays.check(wavefold.scan(x, latest), [3, 3, 3, 4, 4])
    gap = Operator("int32", "[](int a, int b) { return a > b ? a - b : b - a; }")
    squared = "[](int x, uint64_t) { return x * x; }"
    arrays.check(wavefold.adjacent_difference(x, gap, map=squared), np.int32([9, 9, 0, 16, 16]))
    with pytest.raises(ValueError, match="identity"):
        wavefold.scan(x, gap)


@slow
def test_selection_and_sorting_by_lambdas(arrays):
    x = arrays.put([13, 21, 3, 11, 32])
    above = Function("[](int64_t x, uint64_t, int64_t least) { return x > least; }", 11)
    arrays.check(wavefold.select(x, above), [13, 21, 32])
    wavefold.add_header("base.h", "#define BASE 10\n")
    by_last_digit = '#include "base.h"\n[](int64_t a, int64_t b) { return a % BASE < b % BASE; }'
    arrays.check(wavefold.sort_by(x, by_last_digit), [21, 11, 32, 13, 3])


@slow
def test_nested_structs_with_members(host):
    point = wavefold.struct("point", [("xy", "f4", 2)])
    equal = "__device__ bool operator==(const tagged &other) const { return tag == other.tag; }"
    x = np.zeros(4, wavefold.struct("tagged", [("tag", "u1"), ("at", point)], equal))
    x["tag"], x["at"]["xy"] = [1, 1, 2, 1], np.arange(8).reshape(4, 2)
    host.check(wavefold.unique_consecutive(x), x[[0, 2, 3]])
    host.check(wavefold.take(x, [-1, 0]), x[[3, 0]])
    sums = np.zeros(1, "float32")
    body = "[](wf::item, tagged one, const tagged *all, float *y) { *y = one.at.xy[1] + all[3].at.xy[0]; }"
    wavefold.parallel_for(1, body, x[2], x, sums)
    assert sums[0] == 5 + 6


def test_parallel_for_checks_its_arguments(arrays):
    x, y, two = arrays.put(np.float32([1, 2, 3])), arrays.put(np.float32([1, 1, 1])), np.float32(2)
    wavefold.parallel_for(3, f"[]{SAXPY}", two, x, y)
    for args, message in [
        ((2.0, x, y), "argument is double .*parameter is float"),
        ((np.int32(2), x, y), r"args\[0\] is int32_t"),
        ((two, arrays.put([1.0, 2.0, 3.0]), y), r"args\[1\] is double \*"),
        ((two, arrays.put(np.float16([1, 2, 3])), y), r"args\[1\] is a pointer"),
        ((two, x[::2], y), "must be contiguous"),
        ((two, x), "2"),
    ]:
        with pytest.raises(ValueError, match=message):
            wavefold.parallel_for(3, f"[]{SAXPY}", *args)
    if arrays.name == "numpy":
        with pytest.raises(ValueError, match=r"args\[1\] is a pointer"):
            wavefold.parallel_for(3, f"[]{SAXPY}", two, np.zeros(3, affine()[0]), y)
    arrays.check(y, np.float32([3, 5, 7]))


@slow
def test_a_read_only_array_needs_a_pointer_to_const(host):
    fixed, y = np.frombuffer(np.float32([1, 2]).tobytes(), "float32"), np.zeros(2, "float32")
    copy = "[](wf::item it, {} x, float *y) {{ y[it.global_id(0)] = ((const float *)x)[it.global_id(0)]; }}"
    for pointer in ("float *", "void *__restrict__"):
        with pytest.raises(ValueError, match=r"args\[0\] is read-only"):
            wavefold.parallel_for(2, copy.format(pointer), fixed, y)
    wavefold.parallel_for(2, copy.format("const float *const"), fixed, y)
    host.check(y, fixed)


@pytest.mark.parametrize("text", ["[](double x) { return x; }", "[](auto x) { return x; }"])
def test_a_lambda_that_lacks_the_index_is_told_so(arrays, text):
    x = arrays.put([1.0])
    for call in (lambda: wavefold.reduce(x, map=text), lambda: wavefold.select(x, text)):
        with pytest.raises(ValueError, match="takes one parameter") as caught:
            call()
        assert len(str(caught.value)) < 300


def test_named_kernels_groups_and_limits(arrays):
    source = """__device__ void flip(wf::item it, int64_t *x) {
        auto *row = static_cast<int64_t *>(it.shared_memory());
        const auto i = it.global_id(0) * N + it.local_id(1);
        row[it.local_id(1)] = x[i];
        it.barrier();
        x[i] = row[N - 1 - it.local_id(1)];
    }"""
    x = arrays.put(np.arange(12).reshape(3, 4))
    flip = Kernel("flip", source, "-DN=4")
    wavefold.parallel_for((2, 4), flip, x, offset=(1, 0), local=(1, 4), shared_bytes=32)
    arrays.check(x, [[0, 1, 2, 3], [7, 6, 5, 4], [11, 10, 9, 8]])
    x, y = arrays.put(np.float32([1, 2, 3])), arrays.put(np.float32([0, 0, 0]))
    wavefold.parallel_for(3, f"[]{SAXPY}", np.float32(1), x, y, device_n=arrays.put(2))
    arrays.check(y, np.float32([1, 2, 0]))


@slow
def test_a_kernel_from_an_image(arrays, tmp_path):
    command = Path(library()._name).parents[1] / "bin/wavefold"
    source, image = tmp_path / "saxpy.hip", tmp_path / "saxpy.image"
    source.write_text(f"#include <wavefold/device.hpp>\n__device__ void saxpy{SAXPY}\nWF_KERNEL(saxpy)\n")
    subprocess.run([command, "compile", source, "-o", image], check=True)
    x = arrays.put(np.float32([1, 2]))
    wavefold.parallel_for(2, Kernel("saxpy", image.read_bytes()), np.float32(2), x, x)
    arrays.check(x, np.float32([3, 6]))


@slow
def test_parallel_scatter_adds_exactly(arrays):
    body = "[](wf::item it, wf::emitter<double> emit, const double *x) { emit(1, x[it.global_id(0)]); }"
    out = arrays.put([5.0, 1.0])
    assert wavefold.parallel_scatter(3, body, arrays.put([1e100, 1, -1e100]), out=out) is out
    arrays.check(out, [5.0, 2.0])


@slow
def test_a_compile_error_has_the_log(arrays):
    with pytest.raises(wavefold.Error, match="unheard_of") as caught:
        wavefold.reduce(arrays.put([1]), map="[](int64_t, uint64_t) { return unheard_of; }")
    assert caught.value.status == "WF_ERROR_COMPILE"


def test_other_threads_run_during_a_call(host):
    """The kernel waits for Python's answer, which could not come if the call held the GIL."""
    body = """[](wf::item, volatile int *flags) {
        flags[0] = 1;
        for (int64_t i = 0; i < 20'000'000'000 && !flags[1]; ++i) {}
        flags[2] = flags[1];
    }"""
    flags = np.zeros(3, "int32")
    call = threading.Thread(target=wavefold.parallel_for, args=(1, body, flags))
    call.start()
    while call.is_alive() and not flags[0]:
        call.join(0.001)
    flags[1] = 1
    call.join()
    assert flags[2] == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda put: wavefold.struct("s", np.dtype("u1,f8")), ValueError, "f1 is at byte 1.*align=True"),
        (lambda put: wavefold.struct("s", np.dtype("f8,u1")), ValueError, "has 9 bytes"),
        (lambda put: wavefold.struct("s", [("a; int b", "f8")]), ValueError, "C identifier"),
        (lambda put: wavefold.struct("s {}", [("a", "f8")]), ValueError, "C identifier"),
        (lambda put: wavefold.struct("s", [("a", ">f8")]), TypeError, "byte order"),
        (lambda put: wavefold.struct("s", [("a", "f8", 9)]), ValueError, "64"),
        (lambda put: Operator(np.dtype("i2,i2"), "[]{}"), TypeError, "wavefold.struct"),
        (lambda put: Operator(affine()[0], "[]{}", (1,)), TypeError, "a tuple of m, c"),
        (lambda put: Operator(affine()[0], "[]{}", (1, 0.5)), TypeError, "identity's c is 0.5"),
        (lambda put: Operator("int8", "[]{}\0"), ValueError, "NUL"),
        (lambda put: wavefold.scan(put([[1.0, 2.0]]), affine()[1]), TypeError, "int64 with a last axis of 2"),
        (
            lambda put: wavefold.scan(put([[1, 2]]), affine()[1], out=put([[1.0, 2]])),
            TypeError,
            "`out` holds",
        ),
        (lambda put: wavefold.scan(put([1.0]), Operator("float32", "[]{}", 0)), TypeError, "takes float32"),
        (lambda put: wavefold.scan(put([1]), store="[]{}", out=put([1])), TypeError, "not both"),
        (lambda put: wavefold.scan(put([1]), map=abs), TypeError, "it must be text"),
        (lambda put: wavefold.parallel_for(1, "[]{}", 1), TypeError, "no argument is an array"),
        (lambda put: wavefold.parallel_for(1, "[]{}", put([1]), [1]), TypeError, r"args\[1\]` is a list"),
        (lambda put: wavefold.parallel_for((1,) * 4, "[]{}", put([1])), ValueError, "three dimensions"),
        (lambda put: wavefold.parallel_for(-1, "[]{}", put([1])), ValueError, "shape is -1"),
    ],
)
def test_refusals_name_the_cause(arrays, call, error, message):
    with pytest.raises(error, match=message):
        call(arrays.put)
