"""Times the Python package beside PyTorch's own calls, on the device that the library is built for.

Small calls are timed back to back, so their time is the host's. At a ratio above 1, Wavefold is faster.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import torch  # type: ignore[import-not-found, unused-ignore]

import wavefold

ON_GPU = not wavefold.info().platform.endswith("cpu")
DEVICE = "cuda" if ON_GPU else "cpu"
LARGE = 1 << (26 if ON_GPU else 20)
ROUNDS = 7

Call = Callable[[], object]


def microseconds(call: Call, repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    if ON_GPU:
        torch.cuda.synchronize()
    return (time.perf_counter() - start) / repeats * 1e6


def compare(name: str, ours: Call, theirs: Call, repeats: int = 10) -> None:
    torch.testing.assert_close(ours(), theirs(), rtol=1e-3, atol=1e-3)
    rounds = [(microseconds(ours, repeats), microseconds(theirs, repeats)) for _ in range(ROUNDS)]
    our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:44}{our_time:10.1f}{their_time:10.1f}{their_time / our_time:8.2f}", flush=True)


def compare_named(name: str, x: torch.Tensor, axis: int | None, repeats: int = 10) -> None:
    theirs = partial(getattr(torch, name), x) if axis is None else partial(getattr(torch, name), x, axis)
    compare(
        f"{name}, {tuple(x.shape)}, axis {axis}", partial(getattr(wavefold, name), x, axis), theirs, repeats
    )


def main() -> None:
    print(f"{wavefold.info().name}, PyTorch {torch.__version__}, float32, medians in µs")
    print(f"{'':44}{'Wavefold':>10}{'PyTorch':>10}{'ratio':>8}")
    torch.manual_seed(1)
    small, large = torch.rand(1024, device=DEVICE), torch.rand(LARGE, device=DEVICE)
    for name, x, axis in [("sum", small, None), ("cumsum", small, 0), ("sum", small.view(32, 32), 1)]:
        compare_named(name, x, axis, repeats=2000)
    compare_named("sum", large, None)
    compare_named("cumsum", large, 0)
    for length in (4, 32, 256, 1024, 4096, 1 << 16, 1 << 20):
        compare_named("sum", large.view(-1, length), 1)
    compare_named("cumsum", large.view(-1, 1024), 1)
    source = large[: LARGE // 4]
    for bins in (1 << 10, 1 << 20):
        arguments = (
            torch.zeros(bins, device=DEVICE),
            0,
            torch.randint(bins, source.shape, device=DEVICE),
            source,
        )
        ours, theirs = partial(wavefold.index_add, *arguments), partial(torch.index_add, *arguments)
        compare(f"index_add, {len(source)} into {bins}", ours, theirs, repeats=3)


if __name__ == "__main__":
    main()
