"""Recording results as the search finds them."""

import numpy as np

from ufim.engine.jit import inlined, kernel
from ufim.engine.records import Records
from ufim.engine.state import Job, Worker
from ufim.model.arrays import Ints
from ufim.model.tolerances import rank_of_bits

inlined(rank_of_bits)  # the model's own function is a kernel too
_LENGTHS = 1 << 21  # more than any itemset has items


@inlined
def rank_key(support: float, length: int) -> int:
    """A number that is higher for an itemset that comes earlier in the results: by support, and then by shortness."""
    return rank_of_bits(np.float64(support).view(np.int64)) * _LENGTHS + (_LENGTHS - length)


@inlined
def passes(job: Job, cutoff: int, support: float, length: int) -> bool:
    """Whether an itemset of this support and length may be frequent, and reaches the rank key `cutoff`."""
    return (support >= job.settings[0].reject_below) & (cutoff == 0 or rank_key(support, length) >= cutoff)


@inlined
def report(worker: Worker, length: int, support: float) -> None:
    """Log the path as a result. Only the items that changed are written, so a result costs 16 bytes."""
    status = worker.status[0]
    for level in range(min(status.logged_length, length - 1), length):
        entry = worker.log[status.logged]
        entry.level, entry.number, entry.support = level, worker.path[level], support if level == length - 1 else 0.0
        status.logged += 1
    status.logged_length = length
    status.found += 1
    if len(worker.heap):
        _keep_best(worker.heap, worker.status, rank_key(support, length))


@kernel
def _keep_best(heap: Ints, statuses: Records, key: int) -> None:
    """Push a rank `key` onto the worker's `heap`, in place of its lowest once it is full. That lowest is the cutoff."""
    status = statuses[0]
    if status.heap_size < len(heap):
        place = status.heap_size
        status.heap_size += 1
        while place and heap[(place - 1) // 2] > key:
            heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
    else:
        status.ties += key == heap[0]
        place, below = 0, 1
        while below < len(heap):
            below += below + 1 < len(heap) and heap[below + 1] < heap[below]
            if heap[below] >= key:
                break
            heap[place], place, below = heap[below], below, 2 * below + 1
    heap[place] = key
    if status.heap_size == len(heap):
        status.top_cutoff = heap[0]
