"""Scratch is the array library's memory, and goes back when a call returns. test_gpu.py measures that too."""

import weakref

import numpy as np
import pytest

import wavefold
from wavefold._places import locate

N = 100_000  # a sort of that many pairs outgrows the scratch that a queue keeps


def sort_many(arrays):
    keys = arrays.put(np.arange(N)[::-1])
    arrays.check(wavefold.sort_pairs(keys, keys)[1], np.arange(N))


def watch_scratch(monkeypatch, arrays, watcher):
    """The sort's own arrays are int64, so bytes are scratch."""
    kind = type(locate("x", arrays.put([1]))[0])
    empty = kind.empty

    def watched(place, shape, item):
        array = empty(place, shape, item)
        if item.name == "uint8":
            watcher(array)
        return array

    monkeypatch.setattr(kind, "empty", watched)


def test_scratch_is_borrowed_for_one_call(arrays, monkeypatch):
    blocks = []
    watch_scratch(monkeypatch, arrays, lambda block: blocks.append((len(block), weakref.ref(block))))
    for _ in range(2):
        blocks.clear()
        sort_many(arrays)
        assert sum(size for size, _ in blocks) >= 8 * N
        assert all(block() is None for _, block in blocks)


def test_a_library_without_memory_says_why(arrays, monkeypatch):
    def refuse(_):
        raise RuntimeError("the pool is full")

    watch_scratch(monkeypatch, arrays, refuse)
    with pytest.raises(MemoryError, match="scratch") as caught:
        sort_many(arrays)
    assert str(caught.value.__cause__) == "the pool is full"
    monkeypatch.undo()
    sort_many(arrays)


def test_an_interrupt_is_not_swallowed(arrays, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    watch_scratch(monkeypatch, arrays, interrupt)
    with pytest.raises(KeyboardInterrupt):
        sort_many(arrays)
    monkeypatch.undo()
    sort_many(arrays)


def test_the_short_way_borrows_and_fails_likewise(tensors, short_way, monkeypatch):
    x = tensors.put(np.arange(2 * N))
    blocks = []
    watch_scratch(monkeypatch, tensors, lambda block: blocks.append(weakref.ref(block)))
    wavefold.argsort(x)
    assert blocks and all(block() is None for block in blocks)

    watch_scratch(monkeypatch, tensors, lambda _: 1 / 0)
    with pytest.raises(MemoryError, match="scratch") as caught:
        wavefold.argsort(x)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
