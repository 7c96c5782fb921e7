"""Recording results as the search finds them, and unfolding the record into itemsets."""

import numpy as np

from ufim.engine.compiling import entry, inlined, kernel, unsigned
from ufim.engine.state import Records, Walker
from ufim.model.arrays import Floats, Ids, Ints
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


@entry
def measure_log(log: Records, bar: int) -> tuple[int, int]:
    """How many itemsets of the log reach the bar, and how many items they hold."""
    count = cells = 0
    for line in log:
        kept = (line.support > 0) & (merit(line.support, line.level + 1) >= bar)
        count += kept
        cells += kept * (line.level + 1)
    return count, cells


@entry
def unfold(log: Records, bar: int, ids: Ids, sorted_path: Ids, lengths: Ints, item_ids: Ids, supports: Floats) -> None:
    """Write those itemsets out, each with rising ids. `sorted_path` has room for two paths."""
    path, levels = sorted_path[: len(sorted_path) // 2], sorted_path[len(sorted_path) // 2 :]
    count = cells = length = unsigned(0)
    one = unsigned(1)
    for line in log:
        item, level = ids[line.item], line.level
        kept = unsigned(0)
        for place in range(length):
            path[kept], levels[kept] = path[place], levels[place]
            kept += unsigned(levels[place] < level)
        length = kept + one
        while kept and path[kept - one] > item:
            path[kept], levels[kept] = path[kept - one], levels[kept - one]
            kept -= one
        path[kept], levels[kept] = item, level
        if line.support > 0 and merit(line.support, level + 1) >= bar:
            for place in range(length):
                item_ids[cells + place] = path[place]
            lengths[count], supports[count] = length, line.support
            count, cells = count + one, cells + length


@entry
def gather(offsets: Ints, item_ids: Ids, order: Ints, gathered: Ids) -> None:
    """Copy the itemsets in this order. `Itemsets.take` would need an index for every item."""
    end = unsigned(0)
    for row in order:
        for cell in range(unsigned(offsets[row]), unsigned(offsets[row + 1])):
            gathered[end] = item_ids[cell]
            end += unsigned(1)
