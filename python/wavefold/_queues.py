"""A wf_queue for each array library, device and stream that a call has run on."""

import ctypes
import threading
from typing import NamedTuple, Protocol

from ._library import library, when_collected
from ._rocm import require_one_runtime
from ._scratch import Lender

PER_THREAD_STREAM = 2  # cudaStreamPerThread, and hipStreamPerThread
MOST_OWNED_STREAMS = 64


class Stream(NamedTuple):
    handle: int
    owner: object = None  # what keeps the handle valid, where the array's library would destroy it
    is_external: bool = False  # the program made it, and may destroy it whenever it is not current


class Site(Protocol):
    """An array library on one device, or on the host."""

    @property
    def device(self) -> int | None: ...

    def current_stream(self) -> Stream: ...

    def scratch(self, size: int) -> tuple[object, int]: ...

    def wait_for_device(self) -> None: ...


class Queue:
    """`with queue as handle` gives one thread its use."""

    def __init__(self, site: Site, stream: Stream) -> None:
        if site.device is not None:
            require_one_runtime()
        self.site, self.stream = site, stream
        self.lock = threading.RLock()  # so that a Ctrl-C just before its release cannot hang the next call
        self.lender = Lender(site.scratch)
        self.handle = ctypes.c_void_p()
        library().wf_queue_wrap(site.device or 0, stream.handle, self.handle)
        when_collected(self, _destroy, self.handle, stream.owner)
        library().wf_queue_set_allocator(self.handle, self.lender.allocator)

    def __enter__(self) -> ctypes.c_void_p:
        self.lock.acquire()
        return self.handle

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        try:
            self.lender.end_call(error)
        finally:
            self.lock.release()

    def wait(self) -> None:
        """Raises a mistake that the device has found in an earlier call's input."""
        with self as handle:
            library().wf_queue_wait(handle)


def _destroy(handle: ctypes.c_void_p, _owner: object) -> None:
    library().wf_queue_destroy(handle)


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.queues: dict[Site, Queue] = {}


_this_thread = _ThisThread()
_shared: dict[tuple[Site, int], Queue] = {}
_shared_lock = threading.RLock()


def current_queue(site: Site) -> Queue:
    stream = site.current_stream()
    # On the host, threads each have their own, so that they run at once.
    if site.device is None or stream.handle == PER_THREAD_STREAM:
        return _this_thread.queues.get(site) or _this_thread.queues.setdefault(site, Queue(site, stream))
    return _shared.get((site, stream.handle)) or _new_shared_queue(site, stream)


def _new_shared_queue(site: Site, stream: Stream) -> Queue:
    with _shared_lock:
        key = (site, stream.handle)
        queue = _shared[key] = _shared.get(key) or Queue(site, stream)
        # Destroying a queue waits on its stream, so only one whose stream is known to live may go.
        owned = [other for other, held in _shared.items() if held.stream.owner is not None]
        if len(owned) > MOST_OWNED_STREAMS:
            _shared.pop(owned[0]).wait()
    return queue


def synchronize() -> None:
    """Waits for the GPUs that calls have run on, and raises a mistake found there, such as a bad offset."""
    with _shared_lock:
        queues = [*_shared.values(), *_this_thread.queues.values()]
    # A graph's replay may be on any stream, and reports to the queue that it was captured on.
    for site in {queue.site for queue in queues}:
        site.wait_for_device()
    for queue in queues:
        if not queue.stream.is_external or queue.site.current_stream().handle == queue.stream.handle:
            queue.wait()
