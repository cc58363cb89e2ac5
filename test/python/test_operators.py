"""PyTorch's custom operators: gradients, and compilation with no graph break."""

import numpy as np
import pytest

import wavefold

pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

# Each takes x of the shape (5, 2, 3), the offsets [1, 3, 3, 4] and the indices [1, 0, 1, 1, 0].
CALLS = {
    "sum": lambda x, offsets, index: wavefold.sum(x),
    "sum of an axis": lambda x, offsets, index: wavefold.sum(x, -2, initial=1.5),
    "sum of axes": lambda x, offsets, index: wavefold.sum(x, (0, 2), keepdims=True),
    "complex sum": lambda x, offsets, index: wavefold.sum(x[0] + 1j * x[1], 0).imag,
    "fsum": lambda x, offsets, index: wavefold.fsum(x, 0),
    "cumsum": lambda x, offsets, index: wavefold.cumsum(x),
    "cumsum of an axis": lambda x, offsets, index: wavefold.cumsum(x, -1, "float64"),
    "exclusive scan": lambda x, offsets, index: wavefold.scan(x, exclusive=True),
    "segments' sums": lambda x, offsets, index: wavefold.reduce(x, offsets=offsets),
    "segments' scans": lambda x, offsets, index: wavefold.scan(x, offsets=offsets, exclusive=True),
    "take": lambda x, offsets, index: wavefold.take(x, index - 1, 1),
    "clipped take": lambda x, offsets, index: wavefold.take(x, 40 * index - 3, mode="clip"),
    "index_add": lambda x, offsets, index: wavefold.index_add(x[:2], 0, index, x * x, alpha=2),
    "index_add of an axis": lambda x, offsets, index: wavefold.index_add(x, -1, index[:3], x),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def inputs(tensors, rows=5):
    x = tensors.put(np.random.default_rng(rows).normal(size=(rows, 2, 3))).requires_grad_()
    return x, tensors.put(np.int32([1, 3, 3, 4])), tensors.put(np.resize([1, 0, 1], rows))


@each_call
def test_gradients_match_finite_differences(tensors, call):
    autograd = tensors.module.autograd
    assert autograd.gradcheck(call, inputs(tensors), fast_mode=True)
    assert autograd.gradgradcheck(call, inputs(tensors), fast_mode=True)


@each_call
def test_one_graph_has_the_eager_bits(tensors, call):
    torch = tensors.module
    torch.compiler.reset()
    compiled = torch.compile(call, fullgraph=True, backend="aot_eager")
    for rows in (5, 7):  # the second graph has symbolic sizes
        x, *others = inputs(tensors, rows)
        found, expected = compiled(x, *others), call(x, *others)
        assert torch.equal(found, expected)
        assert torch.equal(*(torch.autograd.grad(y, x, y.detach())[0] for y in (found, expected)))


@pytest.mark.parametrize(
    "call",
    [
        lambda x: wavefold.sum(x, 0, "int64"),
        lambda x: wavefold.cumprod(x, 1, x.dtype),
        lambda x: wavefold.sort(x, 0, descending=True),
        lambda x: wavefold.argsort(x, None),
        lambda x: wavefold.top_k(x, 2, 0)[1],
        lambda x: wavefold.argmin(x, -1, keepdims=True),
        lambda x: wavefold.searchsorted(x.flatten().abs().cumsum(0), x * 9, "right"),
        lambda x: wavefold.diff(x, 2),
    ],
)
def test_calls_with_no_gradient_compile_too(tensors, call):
    tensors.module.compiler.reset()
    compiled = tensors.module.compile(call, fullgraph=True, backend="aot_eager")
    for rows in (5, 7):
        x = inputs(tensors, rows)[0].detach()
        tensors.check(compiled(x), tensors.get(call(x)))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_other_calls_run_between_graphs(tensors):
    def call(x):
        distinct, counts = wavefold.unique(2 * x, return_counts=True)
        return wavefold.cumsum(counts, out=counts) + distinct + wavefold.nonzero(x)[0][1:]

    tensors.check(tensors.module.compile(call, backend="aot_eager")(tensors.put([3, 1, 3])), [4, 11])


@pytest.mark.parametrize("name", ["sum", "max", "argmax", "sort", "argsort", "cumsum", "diff", "top_k"])
def test_numpys_integers_serve_in_a_graph(tensors, name):
    x = tensors.put([[3.0, 1, 4], [1, 5, 9]])
    call, k = getattr(wavefold, name), [np.int64(2)] if name == "top_k" else []
    tensors.module.compiler.reset()
    compiled = tensors.module.compile(lambda x, axis: call(x, *k, axis=axis), backend="aot_eager")
    for axis in np.int64([1, 0, -1]):
        tensors.module.testing.assert_close(compiled(x, axis), call(x, *k, axis=axis), rtol=0, atol=0)


@pytest.mark.parametrize("integer", [int, np.int64])
@pytest.mark.parametrize("keepdims", [False, True])
def test_a_compiled_sum_follows_axes_that_change(tensors, integer, keepdims):
    x = tensors.put(np.arange(24.0).reshape(2, 3, 4))
    tensors.module.compiler.reset()
    compiled = tensors.module.compile(
        lambda x, axes: wavefold.sum(x, axes, keepdims=keepdims), backend="aot_eager"
    )
    for axes in [(0, 1), (2, 0), (1, -1)]:
        got = compiled(x, tuple(map(integer, axes)))
        tensors.module.testing.assert_close(got, x.sum(axes, keepdim=keepdims), rtol=0, atol=0)


def test_a_compiled_argmax_keeps_an_axis_that_changes(tensors):
    x = tensors.put([[3.0, 1, 4], [1, 5, 9]])
    tensors.module.compiler.reset()
    compiled = tensors.module.compile(
        lambda x, axis: wavefold.argmax(x, axis, keepdims=True), backend="aot_eager"
    )
    for axis in np.int64([1, 0, -1]):
        tensors.module.testing.assert_close(compiled(x, axis), x.argmax(int(axis), keepdim=True))


SCALE = "[](wf::item it, double a, float b, double *x) { x[it.global_id(0)] *= a * b; }"
OUTSIDE_GRAPHS = {
    "histogram": lambda x: wavefold.histogram(x, 3)[0],
    "bincount": lambda x: wavefold.bincount(x.long()),
    "unique": lambda x: wavefold.unique(x, return_counts=True),
    "nonzero": lambda x: wavefold.nonzero(x > 2),
    "select": lambda x: wavefold.select(x, x > 2),
    "out": lambda x: wavefold.cumsum(x, out=x),
    "prepend": lambda x: wavefold.diff(x, prepend=0),
    "needles": lambda x: wavefold.searchsorted(wavefold.sort(x), [0.0, 5.0]),
    "runs": lambda x: wavefold.reduce_by_key(x, x),
    "random": lambda x: wavefold.Generator(1, like=x).normal(size=3),
    "scalars": lambda x: wavefold.parallel_for(len(x), SCALE, np.float64(2), np.float32(3), x) or x,
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("call", OUTSIDE_GRAPHS.values(), ids=OUTSIDE_GRAPHS)
def test_the_compiler_stays_out_of_a_call_that_breaks_the_graph(tensors, call):
    x = tensors.put([3.0, 1, 1, 4])
    tensors.module.compiler.reset()
    expected = call(x + 1)
    compiled = tensors.module.compile(lambda x: call(x + 1), backend="aot_eager")
    for _ in range(2):
        tensors.module.testing.assert_close(compiled(x), expected, rtol=0, atol=0)


def test_the_default_compiler_and_export(tensors):
    torch = tensors.module

    class Model(torch.nn.Module):
        def forward(self, x):
            return wavefold.cumsum(x.int(), 1) + wavefold.max(x.T, 0, keepdims=True).T

    x = tensors.put(np.arange(6.0).reshape(2, 3))
    tensors.check(torch.compile(Model(), fullgraph=True)(x), [[2.0, 3, 5], [8, 12, 17]])
    tensors.check(torch.export.export(Model(), (x,)).module()(x + 1), [[4.0, 6, 9], [10, 15, 21]])


def test_the_operators_keep_pytorchs_rules(tensors):
    torch, (x, offsets, index) = tensors.module, inputs(tensors)
    wavefold.register_operators()
    ops = torch.ops.wavefold
    for operator, args in [
        (ops.scan, (x.transpose(0, 1), "sum", 1, None, None, None, False)),
        (ops.reduce, (x, "sum", None, offsets, 2.0, None)),
        (ops.reduce, (offsets, "sum", None, None, None, None)),
        (ops.take, (x, index, 2, "raise")),
        (ops.index_add, (x, 0, index, x + 1, 1)),
        (ops.sort, (x.detach(), 0, False, False)),
        (ops.sort, (x.detach(), None, True, True)),
        (ops.top_k, (x.detach(), 2, 0, True)),
        (ops.arg_extreme, (x.detach(), "min", -1)),
        (ops.searchsorted, (offsets, index, "left")),
        (ops.adjacent_difference, (x.detach().transpose(0, 1), "subtract", False, 1)),
    ]:
        torch.library.opcheck(operator.default, args)


def test_a_gradient_that_gathers_many_items_is_their_exact_sum(tensors):
    table = tensors.put(np.zeros((2, 1), "float32")).requires_grad_()
    grad = tensors.put(np.resize(np.float32([1e30, 1, -1e30]), (30_000, 1)))
    wavefold.take(table, tensors.put(np.ones(30_000, "int64")), 0).backward(grad)
    tensors.check(table.grad, np.float32([[0], [10_000]]))


def test_a_gradient_has_its_inputs_dtype(tensors):
    x = tensors.put(np.ones(3, "float32")).requires_grad_()
    wavefold.cumsum(x, dtype="float64").sum().backward()
    tensors.check(x.grad, np.float32([3, 2, 1]))
