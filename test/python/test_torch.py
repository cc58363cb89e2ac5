"""What only tensors can be."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wavefold


def test_bfloat16_accumulates_in_float32(tensors):
    torch = tensors.module
    x = tensors.put([1.0] * 1000).bfloat16()
    found = wavefold.scan(x, initial=-3.01)
    assert found.dtype == torch.bfloat16
    assert torch.equal(found, (x.float().cumsum(0) + torch.tensor(-3.01).bfloat16().item()).bfloat16())


def test_torch_dtypes_are_taken(tensors):
    assert (
        wavefold.cumsum(tensors.put([1, 2]).int(), dtype=tensors.module.int32).dtype == tensors.module.int32
    )


def test_a_gradient_is_never_lost_in_silence(tensors):
    x = tensors.put([1.0, 2.0]).requires_grad_()
    with pytest.raises(ValueError, match=r"x.detach\(\)"):
        wavefold.cumsum(x, out=tensors.put([0.0, 0.0]))
    for call in (wavefold.max, wavefold.cumprod, wavefold.sort, wavefold.diff):
        with pytest.raises(ValueError, match=r"x.detach\(\)"):
            call(x)
    for items in (x, x.detach(), x.detach() * 1j):
        with pytest.raises(ValueError, match=r"initial.detach\(\)"):
            wavefold.sum(items, initial=x[0])
    assert wavefold.sum(x, initial=x.detach()[1]).item() == 5
    with tensors.module.no_grad():
        tensors.check(wavefold.cumsum(x), [1.0, 3.0])
    assert wavefold.Generator(1, like=x).uniform().device == x.device

    factor = tensors.put([3.0, 4.0])
    loss = (x * factor).sum()
    wavefold.cumsum(factor, out=factor)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode(tensors):
    with tensors.module.inference_mode():
        x = tensors.put([1.0, 2.0]).clone()
        tensors.check(wavefold.cumsum(x, out=x), [1.0, 3.0])


def test_a_lazily_negated_tensor(tensors):
    x = tensors.put([1 + 2j]).conj().imag
    assert x.is_neg() and x.is_contiguous()
    tensors.check(wavefold.cumsum(x), [-2.0])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_tensors_without_plain_memory_are_refused(tensors):
    torch, square = tensors.module, tensors.module.ones(2, 2)
    for x in (square.to_sparse(), square.to_sparse_csr(), torch.nested.nested_tensor([square, square[:1]])):
        with pytest.raises(TypeError, match="must be dense"):
            wavefold.sum(x)
    with pytest.raises(TypeError, match="device meta"):
        wavefold.sum(tensors.module.empty(2, device="meta"))


def test_unique_of_bfloat16(tensors):
    found = wavefold.unique(tensors.put([3.0, -1.5, 3.0]).bfloat16())
    assert (found.dtype, found.tolist()) == (tensors.module.bfloat16, [-1.5, 3.0])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_trace_that_would_leave_the_call_out_is_refused(tensors):
    from torch.fx.experimental.proxy_tensor import make_fx

    x = tensors.put([1.0, 2.0])
    generator = wavefold.Generator(1, like=x)
    for call in (
        lambda x: wavefold.cumsum(x),
        lambda x: wavefold.unique(x),
        lambda x: x + generator.uniform(size=2),
    ):
        if hasattr(tensors.module.jit, "trace"):  # PyTorch 2.16 has none
            with pytest.raises(TypeError, match="PyTorch is tracing"):
                tensors.module.jit.trace(call, x)
        with pytest.raises(TypeError, match="PyTorch is tracing"):
            make_fx(call)(x)
    tensors.check(wavefold.cumsum(x), [1.0, 3.0])


def test_a_compiled_function_makes_the_call_each_time(tensors):
    compiled = tensors.module.compile(lambda x: wavefold.cumsum(2 * x) + 1, backend="aot_eager")
    tensors.check(compiled(tensors.put([1.0, 2.0])), [3.0, 7.0])
    tensors.check(compiled(tensors.put([5.0, 1.0])), [11.0, 13.0])


def test_a_tangent_is_never_lost_in_silence(tensors):
    forward_ad, x = tensors.module.autograd.forward_ad, tensors.put([1.0, 2.0])
    with forward_ad.dual_level(), pytest.raises(ValueError, match="has a tangent"):
        wavefold.cumsum(forward_ad.make_dual(x, x))


@pytest.mark.parametrize("transform", ["vmap", "functionalize"])
def test_tensors_that_wrap_others_are_refused(tensors, transform):
    with pytest.raises(TypeError, match="no memory of its own"):
        getattr(tensors.module.func, transform)(lambda x: wavefold.sum(x[1:]))(tensors.put([[1, 2], [3, 4]]))


def test_a_repeated_call_sees_each_tensor_as_it_is(tensors, short_way):
    """The first call of a shape leaves a plan, which must not serve a tensor that only looks the same."""
    x = tensors.put([[1.0, 2.0], [3.0, 4.0]])
    first = wavefold.cumsum(x, 1)
    tensors.check(wavefold.cumsum(x + 1, 1), [[2.0, 5.0], [4.0, 9.0]])
    tensors.check(wavefold.cumsum(x.T, 1), [[1.0, 4.0], [2.0, 6.0]])
    tensors.check(wavefold.cumsum(x._neg_view(), 1), [[-1.0, -3.0], [-3.0, -7.0]])
    tensors.check(wavefold.cumsum(x.long(), 1), [[1, 3], [3, 7]])
    tensors.check(wavefold.sum(x, 1), [3.0, 7.0])
    tensors.check(first, [[1.0, 3.0], [3.0, 7.0]])
    assert wavefold.cumsum(x.clone().requires_grad_(), 1).requires_grad
    with pytest.raises(TypeError, match="an integer or None"):
        wavefold.cumsum(x, True)
    with pytest.raises(TypeError, match="device meta"):
        wavefold.cumsum(x.to("meta"), 1)
    with pytest.raises(TypeError, match="no memory of its own"):
        tensors.module.func.functionalize(lambda y: wavefold.cumsum(y[1], 1))(tensors.module.stack([x, x]))


@pytest.mark.parametrize("dtype", ["float32", "int32", "bool"])
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
@pytest.mark.parametrize("name", ["sum", "cumsum", "max", "argmin", "argmax", "sort", "argsort"])
def test_a_repeated_call_gives_what_numpy_does(tensors, short_way, monkeypatch, name, dtype, axis):
    stable = {"kind": "stable"} if "sort" in name else {}
    for shape in [(3, 4, 5), (1, 7, 1)]:
        for step in (1, 2):
            values = (np.arange(np.prod(shape)) * step % 3).astype(dtype).reshape(shape)
            with monkeypatch.context() as patch:
                if step == 2 and not (stable and (dtype == "bool" or axis in (0, 1))):
                    patch.delattr(wavefold._operands.Input, "__init__")  # which the long way needs
                found = getattr(wavefold, name)(tensors.put(values), axis)
            tensors.check(found, getattr(np, name)(values, axis, **stable))


def test_repeated_calls_keep_their_options_apart(tensors, short_way):
    x = tensors.put(np.int32([1, 3, 2]))
    for _ in range(2):
        tensors.check(wavefold.sort(x), np.int32([1, 2, 3]))
        tensors.check(wavefold.sort(x, descending=True), np.int32([3, 2, 1]))
        tensors.check(wavefold.argsort(x, descending=True), [1, 2, 0])
        tensors.check(wavefold.scan(x), [1, 4, 6])
        tensors.check(wavefold.scan(x, exclusive=True), [0, 1, 4])
        tensors.check(wavefold.cumsum(x, dtype=tensors.module.int32), np.int32([1, 4, 6]))
        with pytest.raises(TypeError):
            wavefold.scan(x, dtype=[])


def test_threads_repeat_a_call_at_once(tensors, short_way):
    def totals(value):
        x = tensors.put(np.full(50_000, value))
        return {wavefold.sum(x).item() for _ in range(200)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(totals, range(4))) == [{0}, {50_000}, {100_000}, {150_000}]
