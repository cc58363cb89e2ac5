"""Streams, graphs, memory and the exchange protocols. These need a GPU."""

import gc
import time
import weakref

import numpy as np
import pytest

import wavefold

N = 1 << 20
BUSY_CYCLES = 200_000_000  # about a tenth of a second
SLACK = 64 << 20  # bytes that the driver may keep; each sort below needs at least as much scratch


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


def free_bytes(torch):
    """With nothing in PyTorch's cache."""
    gc.collect()
    torch.cuda.synchronize()
    torch.cuda.empty_cache()
    return torch.cuda.mem_get_info()[0]


def assert_given_back(torch, before):
    """A graph's scratch goes back on another thread, soon after the graph."""
    for _ in range(100):
        if before - free_bytes(torch) < SLACK:
            return
        time.sleep(0.1)
    pytest.fail(f"{before - free_bytes(torch)} bytes stay allocated")


def test_destroyed_graphs_give_their_memory_back(torch):
    def sort_in_a_graph():
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            wavefold.sort(x, out=x)
        x.uniform_()
        graph.replay()
        assert (x[:-1] <= x[1:]).all()

    x = torch.empty(SLACK // 4, device="cuda")
    sort_in_a_graph()  # loads the kernels, which stay
    before = free_bytes(torch)
    for _ in range(20):
        sort_in_a_graph()
    assert_given_back(torch, before)


def test_sorts_on_many_torch_streams_give_their_memory_back(torch):
    x = torch.rand(SLACK, device="cuda")
    expected = x.sort().values
    streams = [torch.cuda.Stream() for _ in range(8)]
    assert torch.equal(wavefold.sort(x), expected)
    before = free_bytes(torch)
    for stream in streams:
        with torch.cuda.stream(stream):
            assert torch.equal(wavefold.sort(x), expected)
    assert_given_back(torch, before)


def test_sorts_on_many_cupy_streams_give_their_memory_back(cupy, torch):
    x, pool = cupy.zeros(SLACK, "float32"), cupy.get_default_memory_pool()
    streams = [cupy.cuda.Stream(non_blocking=True) for _ in range(8)]
    wavefold.sort(x, out=x)
    gc.collect()
    pool.free_all_blocks()
    before = free_bytes(torch)
    for stream in streams:
        with stream:
            wavefold.sort(x, out=x)
        stream.synchronize()
    pool.free_all_blocks()
    assert_given_back(torch, before)


def test_a_sort_takes_scratch_that_torchs_cache_holds(torch):
    x = torch.rand(4 * SLACK, device="cuda")
    wavefold.sort(x)  # loads the kernels
    try:
        torch.empty(free_bytes(torch) - 4 * SLACK, dtype=torch.uint8, device="cuda")
        assert torch.cuda.mem_get_info()[0] < x.nbytes
        wavefold.sort(x, out=x)
        assert (x[:-1] <= x[1:]).all()
    finally:
        torch.cuda.empty_cache()


def test_a_cupy_graph_does_not_share_scratch_with_the_pool(cupy):
    """CuPy's pool knows nothing of graphs, and would hand a block that one uses to the next array."""
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, out = cupy.asarray(np.arange(N)[::-1].copy()), cupy.empty(N, "int64")
        stream.synchronize()
        stream.begin_capture()
        wavefold.sort(x, out=out)
        with pytest.raises(ValueError, match="`x` needs a temporary copy"):
            wavefold.sum(x[::2])
        with pytest.raises(ValueError, match="`out` needs a temporary copy"):
            wavefold.cumsum(x[:-1], out=x[1:])
        graph = stream.end_capture()
        later = [cupy.zeros(N, "int64") for _ in range(4)]
        graph.launch(stream)
        assert np.array_equal(out.get(), np.arange(N))
        assert not any(each.get().any() for each in later)


def test_bad_offsets_are_raised_by_the_next_call_once_known(torch):
    x = torch.ones(4, device="cuda")
    wavefold.reduce(x, offsets=torch.tensor([0, 77], device="cuda"))
    torch.cuda.synchronize()
    with pytest.raises(ValueError, match="wf_segmented_reduce.* 77"):
        wavefold.sum(x)
    assert wavefold.sum(x).item() == 4


def test_synchronize_raises_bad_offsets_of_other_streams_and_of_graphs(torch):
    x, offsets = torch.ones(4, device="cuda"), torch.tensor([0, 77], device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        wavefold.reduce(x, offsets=offsets)
    with pytest.raises(ValueError, match="wf_segmented_reduce.* 77"):
        wavefold.synchronize()

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        wavefold.reduce(x, offsets=offsets)
    torch.cuda._sleep(BUSY_CYCLES)
    graph.replay()
    with pytest.raises(ValueError, match="wf_segmented_reduce.* 77"):
        wavefold.synchronize()
    wavefold.synchronize()


def test_a_generator_on_two_streams_gives_one_stream_of_values(torch):
    like = torch.empty(0, device="cuda")
    expected = wavefold.Generator(1, like=like).uniform(size=(2, N))
    generator, late, early = wavefold.Generator(1, like=like), torch.cuda.Stream(), torch.cuda.Stream()
    found = torch.empty_like(expected)
    torch.cuda.synchronize()
    for _ in range(2):  # the first round reserves memory, which may wait
        generator.state = wavefold.Generator(1, like=like).state
        with torch.cuda.stream(late):
            torch.cuda._sleep(BUSY_CYCLES)
            generator.uniform(out=found[0])
        with torch.cuda.stream(early):
            generator.uniform(out=found[1])
        torch.cuda.synchronize()
        assert torch.equal(found, expected)


def test_a_torch_graph_outlives_its_generator(torch):
    like = torch.empty(0, device="cuda")
    expected = wavefold.Generator(1, like=like).uniform(size=(2, 1000))
    generator, graph = wavefold.Generator(1, like=like), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values = generator.uniform(size=1000)
    del generator
    successor = wavefold.Generator(2, like=like)  # would take the freed memory
    before = successor.state
    for row in expected:
        graph.replay()
        assert torch.equal(values, row)
    assert successor.state == before


def masses_by_cell(cells, masses, mask, count):
    """Every length stays on the device. Gives the heaviest cell, the cells' offsets, and running masses."""
    order = wavefold.select(wavefold.sequence(cells + 0), mask, count=count)
    cells, masses = wavefold.gather(order, cells, masses, device_n=count)
    offsets = wavefold.cell_offsets(cells, 1024, device_n=count)
    running = wavefold.scan_by_key(cells, masses, device_n=count)
    keys, totals = wavefold.reduce_by_key(cells, masses, count=count, device_n=count)
    return wavefold.take(keys, wavefold.argmax(totals, 0, device_n=count)), offsets, running


def particles(torch):
    cells = torch.arange(N, device="cuda") // 1024
    masses = torch.ones(N, 2, device="cuda")
    return cells, masses, torch.ones(N, dtype=torch.bool, device="cuda"), torch.tensor(0, device="cuda")


def test_counts_on_the_device_feed_calls_that_do_not_wait(torch):
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        cells, masses, mask, count = particles(torch)
        for _ in range(3):  # the first rounds load the kernels and reserve memory, which may wait
            stream.synchronize()
            torch.cuda._sleep(BUSY_CYCLES)
            mask[: 5 * 1024 + 1].fill_(False)
            heaviest, offsets, running = masses_by_cell(cells, masses, mask, count)
        assert not stream.query()
        assert (heaviest.tolist(), count.item()) == ([6, 6], 1019)
        assert (offsets[6].item(), running[1022].tolist()) == (1023, [1023, 1023])


def test_a_torch_graph_follows_counts_that_change(torch):
    cells, masses, mask, count = particles(torch)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        heaviest, offsets, _ = masses_by_cell(cells, masses, mask, count)
        columns = wavefold.cumsum(masses.view(4, -1, 2), 1)
    for emptied in (3, 700):
        mask[: emptied * 1024].fill_(False)
        graph.replay()
        assert (heaviest.tolist(), count.item()) == ([emptied] * 2, 1024 - emptied)
        assert offsets[-1].item() == N - emptied * 1024
        assert torch.equal(columns, masses.view(4, -1, 2).cumsum(1))


def test_the_first_axis_in_place_takes_no_copy(torch):
    x = torch.ones(4096, 4096, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    wavefold.cumsum(x, 0, out=x)
    assert torch.cuda.max_memory_allocated() - before < x.nbytes / 4
    assert (x[-1] == 4096).all()


def test_pinned_copies_and_waits_between_streams_order_the_calls(torch):
    source, result = torch.ones(N).pin_memory(), torch.zeros(N).pin_memory()
    x, upload, work = torch.zeros(N, device="cuda"), torch.cuda.Stream(), torch.cuda.Stream()
    for value in (1, 2):  # the first round may wait
        torch.cuda.synchronize()
        source.fill_(value)
        with torch.cuda.stream(upload):
            torch.cuda._sleep(BUSY_CYCLES)
            x.copy_(source, non_blocking=True)
        work.wait_stream(upload)
        with torch.cuda.stream(work):
            result.copy_(wavefold.cumsum(x, out=x), non_blocking=True)
    assert not work.query()
    work.synchronize()
    assert result[-1].item() == 2 * N


def test_a_bad_index_is_raised_later(cupy):
    wavefold.take(cupy.zeros(4), cupy.asarray([0, 77]))
    with pytest.raises(ValueError, match="take or gather.* 77"):
        wavefold.synchronize()
