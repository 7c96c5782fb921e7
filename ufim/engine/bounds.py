"""Pruning by the best rank that a node's extensions can have.

A prefix that exceeds a budget needs some number of further items, and each of them lowers the support. That bounds both
parts of a rank key. Where the bound only ties with the top's last itemset, the items' names decide.

Here `size` is how many of the parent's candidates are picked, and `scratch.picked` has their places in the parent.
"""

from ufim.engine import budgets
from ufim.engine.jit import inlined
from ufim.engine.records import Node
from ufim.engine.results import passes, rank_key
from ufim.engine.small_sorts import sort_pairs
from ufim.engine.state import Job, Worker
from ufim.model.arrays import Floats

_FEW = 12  # with no more candidates than this, searching costs less than bounding
_ROUNDING = 1 + 1e-12


@inlined
def keep_promising(job: Job, worker: Worker, parent: Node, node: Node, supports: Floats, size: int) -> int:
    """Keep the picked candidates that could be in a result below `node`. Returns how many.

    `supports` has the support of the node's prefix with each of the parent's candidates.
    """
    settings, picked = job.settings[0], worker.scratch.picked
    is_unmet = budgets.first_unmet(job, worker, node.length) >= 0
    if size == 0 or not (settings.last_key > 0 or (is_unmet and (settings.top > 0 or size > _FEW))):
        return size
    needed, budget, max_cost = _fewest_further_items(job, worker, parent, node.length, size)
    if needed > size:
        return 0
    all_but_one, all_needed = _highest_factors(job, worker, parent, needed, size)
    cutoff = max(worker.status[0].top_cutoff, settings.last_key)
    kept = contenders = best = 0
    for place in range(size):
        other = picked[place]
        number = worker.candidates[parent.first + other].number
        further = needed + (budget >= 0 and job.costs[number, budget] > max_cost)
        support = min(supports[other] * all_but_one, node.support * all_needed) * _ROUNDING
        if not budgets.affords(job, worker, node.length, further):
            continue
        if passes(job, cutoff, support, node.length + further):
            best = max(best, rank_key(support, node.length + further))
            worker.scratch.keys[contenders] = job.item_ids[number]
            contenders += 1
        picked[kept] = other
        kept += passes(job, cutoff * settings.narrows, support, node.length + further)
    if contenders < needed or (best == settings.last_key and _loses_tie(job, worker, node.length, needed, contenders)):
        return 0
    return kept


@inlined
def _fewest_further_items(job: Job, worker: Worker, parent: Node, length: int, size: int) -> tuple[int, int, float]:
    """How many items, one at least, the path's first `length` need to be valid.

    Also the budget that needs most, or −1, and the highest cost in it that an item among so few can have.
    """
    costs, needed, tightest, max_cost = worker.scratch.keys[:size], 1, -1, 0.0
    for budget in range(len(job.limits)):
        slack = job.limits[budget] - worker.spent[length, budget]
        if slack >= 0:
            continue
        lowest = 0.0
        for place in range(size):
            costs[place] = job.costs[worker.candidates[parent.first + worker.scratch.picked[place]].number, budget]
            lowest = min(lowest, costs[place])
        count = 1
        if lowest > slack:
            sort_pairs(costs, worker.scratch.cursors[:size])
            while count <= size and costs[count - 1] > slack:
                slack -= costs[count - 1]
                count += 1
        if count > needed or tightest < 0:
            needed, tightest, max_cost = count, budget, slack
    return needed, tightest, max_cost


@inlined
def _highest_factors(job: Job, worker: Worker, parent: Node, needed: int, size: int) -> tuple[float, float]:
    """The highest share of its support that an itemset keeps with `needed` − 1 more items, and with `needed`."""
    if needed == 1:
        return 1.0, 1.0
    factors, product = worker.scratch.keys[:size], 1.0
    for place in range(size):
        factors[place] = job.max_probability[worker.candidates[parent.first + worker.scratch.picked[place]].number]
    sort_pairs(factors, worker.scratch.cursors[:size])
    for place in range(size - needed + 1, size):
        product *= factors[place]
    return product, product * factors[size - needed]


@inlined
def _loses_tie(job: Job, worker: Worker, length: int, needed: int, contenders: int) -> bool:
    """Whether the path, with the `needed` lowest of the `contenders` ids in `scratch.keys`, follows the top's last."""
    ids, spare = worker.scratch.keys, worker.scratch.cursors
    sort_pairs(ids, spare[:contenders])
    for level in range(length):
        ids[needed + level] = job.item_ids[worker.path[level]]
    sort_pairs(ids, spare[: length + needed])
    for place in range(length + needed):
        if ids[place] != job.last_itemset[place]:
            return ids[place] > job.last_itemset[place]
    return False
