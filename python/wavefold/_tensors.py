"""PyTorch's tensors, and the refusal of those whose results would be wrong outside PyTorch's operators."""

import functools
import sys
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


@functools.cache
def device_of(index: int | None) -> Any:
    return sys.modules["torch"].device("cpu" if index is None else f"cuda:{index}")


def needs_operator(x: Any, other: Any = None) -> bool:
    """Whether PyTorch must see the call: to compile it, or to record its gradient."""
    if "torch" not in sys.modules:
        return False
    torch = sys.modules["torch"]
    if not isinstance(x, torch.Tensor):
        return False
    needs_gradient = x.requires_grad or (isinstance(other, torch.Tensor) and other.requires_grad)
    return bool(torch.compiler.is_compiling() or (needs_gradient and torch.is_grad_enabled()))


def is_compiled(*arrays: Any) -> bool:
    """Whether a call that has no gradient goes into the graph. One that needs it is left to be refused."""
    if "torch" not in sys.modules:
        return False
    torch = sys.modules["torch"]
    return bool(torch.compiler.is_compiling()) and all(
        isinstance(x, torch.Tensor) and not (x.requires_grad and torch.is_grad_enabled()) for x in arrays
    )


def outside_graphs(function: Callable[P, R]) -> Callable[P, R]:
    """torch.compile breaks its graph at the call. It would otherwise go on to trace the ctypes within."""

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if "torch._dynamo" not in sys.modules:
            return function(*args, **kwargs)
        if not untraced:
            untraced.append(sys.modules["torch"].compiler.disable(function))
        return untraced[0](*args, **kwargs)

    untraced: list[Callable[P, R]] = []
    return call


def refuse_tracing() -> None:
    """A trace would hold the allocation of a result, and not the call that fills it."""
    make_fx = sys.modules.get("torch.fx.experimental.proxy_tensor")
    if sys.modules["torch"].jit.is_tracing() or (make_fx and make_fx.get_innermost_proxy_mode()):
        raise TypeError(
            "PyTorch is tracing, and a trace cannot record Wavefold's calls; make the call outside the "
            "traced function, or use torch.compile or a CUDA graph"
        )


def refuse_gradient(name: str, value: Any) -> None:
    if getattr(value, "requires_grad", False) and sys.modules["torch"].is_grad_enabled():
        raise ValueError(f"`{name}` requires grad, and this call records none for it; pass {name}.detach()")


def require_dense(name: str, tensor: Any) -> None:
    if tensor.layout != sys.modules["torch"].strided or tensor.is_nested:
        raise TypeError(f"`{name}` is a sparse or nested tensor; it must be dense")


def require_ordinary(name: str, tensor: Any) -> None:
    torch = sys.modules["torch"]
    refuse_gradient(name, tensor)
    require_dense(name, tensor)
    if not (tensor.is_cpu or tensor.is_cuda):
        raise TypeError(f"`{name}` is on the device {tensor.device}; it must be on cpu or cuda")
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        raise ValueError(
            f"`{name}` has a tangent, and Wavefold has no forward-mode gradients; pass {name}.detach()"
        )


def address_of(tensor: Any) -> int:
    """A tensor that wraps others has no storage, or one that starts at address 0."""
    try:
        address: int = tensor.data_ptr()
        if address != tensor.storage_offset() * tensor.element_size() or tensor.numel() == 0:
            return address
    except RuntimeError:
        pass
    raise TypeError(
        f"this {type(tensor).__name__} has no memory of its own, as under torch.func's transforms or a "
        "fake mode; make the call outside those, on an ordinary tensor"
    )


def register_operators() -> None:
    """Defines torch.ops.wavefold now, as loading an exported program needs. It imports PyTorch."""
    from . import _operators, _plain_operators  # noqa: F401
