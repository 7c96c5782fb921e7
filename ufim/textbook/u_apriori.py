"""U-Apriori (Chui et al. 2007; Hao 2010, section 2.2): generate candidates, and scan the data once for each level."""

from collections.abc import Sequence
from functools import partial

from ufim.model.task import Task
from ufim.textbook.level_wise import level_wise
from ufim.textbook.steps import Counted, Found, Itemset, PathRead, Returning, Steps
from ufim.textbook.tree import transaction_paths


def u_apriori(task: Task) -> Steps:
    """Find the frequent itemsets of one size, join them into the candidates of the next, and repeat."""
    return level_wise(task, partial(_frequent_among, task))


def _frequent_among(task: Task, candidates: Sequence[Itemset]) -> Returning[list[Itemset]]:
    supports = yield from _scan(task, candidates)
    frequent = []
    for itemset in candidates:
        yield (counted := Counted(itemset, supports[itemset], supports[itemset] >= task.least_support))
        if counted.frequent:
            frequent.append(itemset)
            yield Found(itemset, counted.support)
    return frequent


def _scan(task: Task, candidates: Sequence[Itemset]) -> Returning[dict[Itemset, float]]:
    """Add to each candidate the product of its items' probabilities in each transaction."""
    supports = dict.fromkeys(candidates, 0.0)
    prefixes = {itemset[:length] for itemset in candidates for length in range(1, len(itemset))}
    for path in transaction_paths(task.db):
        yield PathRead(path)
        partial_products: list[tuple[Itemset, float]] = [((), path.count)]
        for item, probability in path.cells:
            for prefix, product in partial_products[:]:
                itemset = (*prefix, item)
                if itemset in supports:
                    supports[itemset] += product * probability
                elif itemset in prefixes:
                    partial_products.append((itemset, product * probability))
    return supports
