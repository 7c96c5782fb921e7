"""Validity in the search. Every condition is a budget, and one rule prunes for all of them:

give up a prefix when even all the candidates that lower its cost cannot bring it within the limit.
"""

from ufim.engine.compiling import inlined
from ufim.engine.state import Job, Record, Walker


@inlined
def extend_path(job: Job, own: Walker, length: int, item: int) -> None:
    """Make `item` follow the first `length` items of the path."""
    own.path[length] = item
    own.status[0].logged_length = min(own.status[0].logged_length, length)
    for budget in range(len(job.limits)):
        own.spent[length + 1, budget] = own.spent[length, budget] + job.costs[item, budget]


@inlined
def first_unmet(job: Job, own: Walker, length: int) -> int:
    """The first budget that the path's first `length` items exceed, or −1 if they are valid."""
    for budget in range(len(job.limits)):
        if own.spent[length, budget] > job.limits[budget]:
            return budget
    return -1


@inlined
def can_grow(job: Job, own: Walker, length: int, candidate: int) -> bool:
    """Whether the path might be valid with one or more of the candidates before this one."""
    for budget in range(len(job.limits)):
        best = own.hopes[candidate, budget] + job.cheapest[budget]
        if own.spent[length, budget] + best > job.limits[budget]:
            return False
    return True


@inlined
def affords_two_more(job: Job, own: Walker, length: int) -> bool:
    for budget in range(len(job.limits)):
        if job.cheapest[budget] > 0 and own.spent[length, budget] + 2 * job.cheapest[budget] > job.limits[budget]:
            return False
    return True


@inlined
def keep_affordable(job: Job, own: Walker, frame: Record, length: int, size: int) -> int:
    """Keep the picked candidates that could be in a valid extension of the path. Returns how many."""
    picked = own.scratch.picked
    for budget in range(len(job.limits)):
        best = own.spent[length, budget]
        for place in range(size):
            best += min(job.costs[own.candidates[frame.first + picked[place]].item, budget], 0.0)
        kept = 0
        for place in range(size):
            picked[kept] = picked[place]
            cost = job.costs[own.candidates[frame.first + picked[place]].item, budget]
            kept += best + max(cost, 0.0) <= job.limits[budget]
        size = kept
    return size


@inlined
def sum_hopes(job: Job, own: Walker, frame: Record) -> None:
    for budget in range(len(job.limits)):
        hope = 0.0
        for candidate in range(frame.first, frame.first + frame.size):
            own.hopes[candidate, budget] = hope
            hope += min(job.costs[own.candidates[candidate].item, budget], 0.0)


@inlined
def never_hurts(job: Job, item: int) -> bool:
    harmless = True
    for budget in range(len(job.limits)):
        harmless &= job.costs[item, budget] <= 0
    return harmless
