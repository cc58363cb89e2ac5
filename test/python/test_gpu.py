"""Streams, graphs and the exchange protocols. These need a GPU."""

import weakref

import numpy as np
import pytest

import wavefold

N = 1 << 20
BUSY_CYCLES = 200_000_000  # about a tenth of a second


def test_torch_calls_follow_the_current_stream_and_do_not_wait(torch):
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        x = torch.empty(N, device="cuda").fill_(0)
        out = wavefold.cumsum(x)
        stream.synchronize()
        torch.cuda._sleep(BUSY_CYCLES)
        x.fill_(1)
        wavefold.cumsum(x, out=out)
        assert not stream.query()
        assert out[-1].item() == N


def test_cupy_calls_follow_the_current_stream_and_do_not_wait(cupy, torch):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x = cupy.zeros(N, "float32")
        out = wavefold.cumsum(x)
        ones = cupy.asarray(np.ones(N, "float32"))
        stream.synchronize()
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        cupy.copyto(x, ones)
        wavefold.cumsum(x, out=out)
        assert not stream.done
        assert out.get()[-1] == N


def test_in_place_allocates_nothing(torch):
    x = torch.ones(N, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    wavefold.cumsum(x, out=x)
    assert torch.cuda.max_memory_allocated() == before
    assert x[-1].item() == N


def test_the_per_thread_stream(cupy):
    with cupy.cuda.Stream.ptds:
        assert wavefold.sum(cupy.asarray(np.arange(N))).get() == N * (N - 1) // 2


def test_short_lived_streams_are_let_go(cupy):
    x = cupy.asarray(np.arange(N))
    cupy.cuda.Device().synchronize()
    streams = []
    for _ in range(80):
        with cupy.cuda.Stream(non_blocking=True) as stream:
            assert wavefold.sum(x).get() == N * (N - 1) // 2
        streams.append(weakref.ref(stream))
    assert streams[0]() is None


def test_arrays_of_other_libraries_are_read_through_cupy(cupy):
    x = cupy.asarray(np.arange(5))

    class OnlyInterface:
        __cuda_array_interface__ = x.__cuda_array_interface__

    class OnlyDLPack:
        def __dlpack__(self, **options):
            return x.__dlpack__(**options)

        def __dlpack_device__(self):
            return x.__dlpack_device__()

    for foreign in (OnlyInterface(), OnlyDLPack()):
        assert wavefold.cumsum(foreign).get().tolist() == [0, 1, 3, 6, 10]


def test_arrays_in_the_wrong_place_are_refused(cupy, torch):
    with pytest.raises(TypeError, match="NumPy array on the host.*move the array to a GPU"):
        wavefold.sum(np.ones(3))
    with pytest.raises(TypeError, match="PyTorch array on GPU 0; it must be a CuPy array on GPU 0"):
        wavefold.cumsum(cupy.zeros(3), out=torch.zeros(3, dtype=torch.float64, device="cuda"))


def test_a_torch_graph_replays(torch):
    x = torch.ones(N, device="cuda")
    generator = wavefold.Generator(1, like=x)
    expected = wavefold.Generator(1, like=x).uniform(size=(2, 100))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        out = wavefold.cumsum(x)
        drawn = generator.uniform(size=100)
    for replay in range(2):
        x.fill_(replay + 2)
        graph.replay()
        assert out[-1].item() == (replay + 2) * N
        assert torch.equal(drawn, expected[replay])


def test_rows_segments_and_sorts_follow_the_current_stream_and_do_not_wait(torch):
    def calls():
        return (
            wavefold.cumsum(x.view(1024, -1), -1)[-1, -1],
            wavefold.scan(x, offsets=offsets)[-1],
            wavefold.reduce(x, offsets=offsets)[-1],
            wavefold.sort(x)[0],
            wavefold.sort_pairs(x, x)[1][0],
        )

    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        x = torch.empty(N, device="cuda").fill_(0)
        offsets = torch.tensor([0, 5, N], device="cuda")
        calls()  # loads the kernels and reserves memory, which may wait
        stream.synchronize()
        torch.cuda._sleep(BUSY_CYCLES)
        x.fill_(1)
        results = calls()
        assert not stream.query()
        assert [each.item() for each in results] == [N // 1024, N - 5, N - 5, 1, 1]


def test_selection_waits_for_its_count_on_the_current_stream(cupy, torch):
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.empty(N, device="cuda").fill_(0)
        mask = torch.empty(N, dtype=torch.bool, device="cuda").fill_(False)
        assert len(wavefold.select(x, mask)) == 0
        torch.cuda._sleep(BUSY_CYCLES)
        mask.fill_(True)
        assert len(wavefold.select(x, mask)) == N
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, distinct = cupy.zeros(N, "int64"), cupy.asarray(np.arange(N))
        assert len(wavefold.unique_consecutive(x)) == 1
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.ptr)):
            torch.cuda._sleep(BUSY_CYCLES)
        cupy.copyto(x, distinct)
        assert len(wavefold.unique_consecutive(x)) == N


def test_rows_and_sorts_replay_in_a_torch_graph(torch):
    x = torch.zeros(100, 1000, dtype=torch.int64, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        rows = wavefold.cumsum(x, -1)
        totals = wavefold.sort(wavefold.sum(x, -1))
    for _ in range(2):
        x.random_(100)
        graph.replay()
        assert torch.equal(rows, x.cumsum(-1))
        assert torch.equal(totals, x.sum(-1).sort().values)
