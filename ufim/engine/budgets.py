"""Validity in the search. Most conditions are budgets, and one rule prunes for all of them:

give up a prefix when even all the candidates that lower its cost cannot bring it within the limit.
"""

from ufim.engine.jit import inlined
from ufim.engine.records import Node
from ufim.engine.state import Job, Worker


@inlined
def extend_path(job: Job, worker: Worker, length: int, item: int) -> None:
    """Make `item` follow the first `length` items of the path."""
    worker.path[length] = item
    worker.status[0].logged_length = min(worker.status[0].logged_length, length)
    for budget in range(len(job.limits)):
        worker.spent[length + 1, budget] = worker.spent[length, budget] + job.costs[item, budget]


@inlined
def first_unmet(job: Job, worker: Worker, length: int) -> int:
    """The first budget that the path's first `length` items exceed, or −1 if they are valid."""
    for budget in range(len(job.limits)):
        if worker.spent[length, budget] > job.limits[budget]:
            return budget
    return -1


@inlined
def can_grow(job: Job, worker: Worker, length: int, candidate: int) -> bool:
    """Whether the path might be valid with some of the candidates before `worker.candidates[candidate]`."""
    for budget in range(len(job.limits)):
        best = worker.max_cost_reduction[candidate, budget] + job.cheapest[budget]
        if worker.spent[length, budget] + best > job.limits[budget]:
            return False
    return True


@inlined
def affords(job: Job, worker: Worker, length: int, further: int) -> bool:
    """Whether the path might be valid with so many `further` items, judging by the budgets that every item adds to."""
    for budget in range(len(job.limits)):
        cheapest = job.cheapest[budget]
        if cheapest > 0 and worker.spent[length, budget] + further * cheapest > job.limits[budget]:
            return False
    return True


@inlined
def keep_affordable(job: Job, worker: Worker, node: Node, length: int, size: int) -> int:
    """Of the node's `size` candidates in `scratch.picked`, keep those that could be in a valid extension of the path.

    Returns how many.
    """
    picked = worker.scratch.picked
    for budget in range(len(job.limits)):
        best = worker.spent[length, budget]
        for place in range(size):
            best += min(job.costs[worker.candidates[node.first + picked[place]].number, budget], 0.0)
        kept = 0
        for place in range(size):
            picked[kept] = picked[place]
            cost = job.costs[worker.candidates[node.first + picked[place]].number, budget]
            kept += best + max(cost, 0.0) <= job.limits[budget]
        size = kept
    return size


@inlined
def sum_cost_reductions(job: Job, worker: Worker, node: Node) -> None:
    """Fill in `worker.max_cost_reduction` for the node's candidates."""
    for budget in range(len(job.limits)):
        reduction = 0.0
        for candidate in range(node.first, node.first + node.n_candidates):
            worker.max_cost_reduction[candidate, budget] = reduction
            reduction += min(job.costs[worker.candidates[candidate].number, budget], 0.0)


@inlined
def never_hurts(job: Job, item: int) -> bool:
    """Whether adding this item keeps every valid itemset valid."""
    harmless = bool(job.formula.never_hurts[item])
    for budget in range(len(job.limits)):
        harmless &= job.costs[item, budget] <= 0
    return harmless
