"""A wf_queue for each stream that a call has run on."""

import ctypes
import threading
from typing import NamedTuple

from ._library import library, when_collected

PER_THREAD_STREAM = 2  # cudaStreamPerThread, and hipStreamPerThread
MOST_OWNED_STREAMS = 64


class Stream(NamedTuple):
    device: int
    handle: int
    owner: object = None  # what keeps the handle valid, where the array's library would destroy it


class Queue:
    """`with queue as handle` gives one thread its use."""

    def __init__(self, stream: Stream) -> None:
        self.owner = stream.owner
        self._lock = threading.Lock()
        self._handle = ctypes.c_void_p()
        library().wf_queue_wrap(stream.device, stream.handle, self._handle)
        when_collected(self, _destroy, self._handle, stream.owner)

    def __enter__(self) -> ctypes.c_void_p:
        self._lock.acquire()
        return self._handle

    def __exit__(self, *_: object) -> None:
        self._lock.release()


def _destroy(handle: ctypes.c_void_p, _owner: object) -> None:
    library().wf_queue_destroy(handle)


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.queues: dict[int, Queue] = {}


_this_thread = _ThisThread()
_shared: dict[tuple[int, int], Queue] = {}
_shared_lock = threading.RLock()


def queue_on(stream: Stream) -> Queue:
    if stream.handle == PER_THREAD_STREAM:
        return _queue_of_thread(stream)
    key = (stream.device, stream.handle)
    queue = _shared.get(key)
    if queue is None:
        with _shared_lock:
            queue = _shared[key] = _shared.get(key) or Queue(stream)
            # Destroying a queue waits on its stream, so only one whose stream is known to live may go.
            owned = [other for other, held in _shared.items() if held.owner is not None]
            if len(owned) > MOST_OWNED_STREAMS:
                del _shared[owned[0]]
    return queue


def host_queue() -> Queue:
    """Threads each have their own, so that they run at once."""
    return _queue_of_thread(Stream(0, 0))


def _queue_of_thread(stream: Stream) -> Queue:
    queues = _this_thread.queues
    if stream.device not in queues:
        queues[stream.device] = Queue(stream)
    return queues[stream.device]
