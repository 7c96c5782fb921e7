"""Recording results as the search finds them."""

import numpy as np

from ufim.engine.compiling import inlined, kernel
from ufim.engine.state import Records, Walker
from ufim.model.arrays import Ints
from ufim.model.tolerances import rank_of_bits

_rank_of_bits = inlined(rank_of_bits)
_LENGTHS = 1 << 21


@inlined
def merit(support: float, length: int) -> int:
    """Higher for an itemset that comes earlier in the results, names aside."""
    return _rank_of_bits(np.float64(support).view(np.int64)) * _LENGTHS + (_LENGTHS - length)


@inlined
def report(own: Walker, length: int, support: float) -> None:
    """Log the path as a result. Only the items that changed are written, so a result costs 16 bytes."""
    status = own.status[0]
    for level in range(min(status.logged_length, length - 1), length):
        line = own.log[status.logged]
        line.level, line.item, line.support = level, own.path[level], support if level == length - 1 else 0.0
        status.logged += 1
    status.logged_length = length
    status.found += 1
    if len(own.heap):
        _keep_best(own.heap, own.status, merit(support, length))


@kernel
def _keep_best(heap: Ints, statuses: Records, newcomer: int) -> None:
    """For `top`: keep the best merits in a heap. Once it is full, its least is the bar to reach."""
    status = statuses[0]
    if status.heaped < len(heap):
        place = status.heaped
        status.heaped += 1
        while place and heap[(place - 1) // 2] > newcomer:
            heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
    else:
        place, below = 0, 1
        while below < len(heap):
            below += below + 1 < len(heap) and heap[below + 1] < heap[below]
            if heap[below] >= newcomer:
                break
            heap[place], place, below = heap[below], below, 2 * below + 1
    heap[place] = newcomer
    if status.heaped == len(heap):
        status.bar = heap[0]
