# cython: language_level=3
"""A repeated call on a plain tensor. It is compiled, since a GPU's small call is over in microseconds.

Whatever is unusual gets None, and takes the long way, which has the errors.
"""

import threading

import torch

from ._library import raise_status
from ._repeats import RESULT, SOURCE

cdef enum:
    MOST_PLANS = 256
    MOST_WORDS = 11

# On 64-bit Linux each integer or pointer is passed in a word of its own, and spare words are ignored.
ctypedef size_t word
ctypedef int (*function)(word, word, word, word, word, word, word, word, word, word, word) noexcept nogil

cdef object Tensor = torch.Tensor
cdef object has_torch_function = torch.overrides.has_torch_function_unary
cdef object is_tracing = torch._C._is_tracing
cdef object forward_ad = torch.autograd.forward_ad
cdef object core = torch._C


cdef class Plan:
    cdef object call, allocate, lock
    cdef list borrowed
    cdef function function
    cdef word words[MOST_WORDS]
    cdef size_t source_at, result_at, item_bytes

    def __init__(self, call, x):
        self.call, self.allocate, self.item_bytes = call, call.allocator(x), x.itemsize
        self.lock, self.borrowed = call.queue.lock, call.queue.lender.blocks
        self.function = <function><word>call.function()
        words = call.words()
        self.source_at, self.result_at = words.index(SOURCE), words.index(RESULT)
        self.words = [max(each, 0) for each in words] + [0] * (MOST_WORDS - len(words))

    cdef run(self, x, word source):
        cdef size_t offset = x.storage_offset()
        if source % self.item_bytes or source <= offset * self.item_bytes:  # or it has no memory of its own
            return None
        result = self.allocate(x)
        if type(result) is not Tensor:  # a fake one
            return None
        cdef word w[MOST_WORDS]
        w[:] = self.words
        w[self.source_at], w[self.result_at] = source, result.data_ptr()
        with self.lock:
            with nogil:
                status = self.function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10])
            if status or self.borrowed:
                with self.call.queue:  # whose end hands the scratch back
                    if status:
                        raise_status(status)
        return result


class ThisThread(threading.local):
    """A plan holds a queue, which may be its thread's own."""

    def __init__(self):
        self.plans = {}


cdef object this_thread = ThisThread()
cdef object unseen = object()


def run(describe, x, axis, variant, /):
    if (
        not (axis is None or type(axis) is int)
        or (x.requires_grad and torch.is_grad_enabled())
        or has_torch_function(x)  # as under make_fx
        or is_tracing()
        or forward_ad._current_level >= 0
    ):
        return None
    try:
        address, shape = x.data_ptr(), x.shape
        if not x.is_contiguous() or x.is_neg():
            return None
    except RuntimeError:  # it is sparse or nested, or wraps another
        return None
    device = x.get_device()
    stream = core._cuda_getCurrentRawStream(device) if x.is_cuda else None
    key = (describe, variant, axis, shape, x.dtype, device, stream)
    cdef dict plans = this_thread.plans
    plan = plans.get(key, unseen)
    if plan is unseen:
        call = describe(x, axis, variant) if shape and 0 not in shape and not x.is_complex() else None
        if len(plans) >= MOST_PLANS:
            plans.clear()
        plan = plans[key] = call and Plan(call, x)
    return plan and (<Plan>plan).run(x, address)
