"""Apriori's loop, which the level-wise algorithms share: the itemsets of one size are joined into the next size's."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby

from ufim.model.task import Task
from ufim.textbook.steps import Itemset, Joined, LevelStarted, Milestone, Returning, Steps


def level_wise(task: Task, select: Callable[[list[Itemset]], Returning[list[Itemset]]]) -> Steps:
    """Each level's candidates go to `select`, and those that it returns are joined into the next level's."""
    joins: Iterator[Joined] = (Joined((item,)) for item in task.db.names_of(task.db.item_supports.nonzero()[0]))
    for size in range(1, (task.query.max_len or len(task.db.items)) + 1):
        yield Milestone(1 - 1 / size, f"Level {size}")
        yield LevelStarted(size)
        candidates = []
        for joined in joins:
            if size == 2 and task.db.are_exclusive(*joined.itemset):
                continue
            yield joined
            if joined.infrequent_subset is None:
                candidates.append(joined.itemset)
        if not candidates:
            return
        joins = join((yield from select(candidates)))


def join(frequent: Sequence[Itemset]) -> Iterator[Joined]:
    """Join each pair that differs in the last item alone. The itemsets must be sorted, within and among them."""
    known = set(frequent)
    for _, siblings in groupby(frequent, key=lambda itemset: itemset[:-1]):
        for left, right in combinations(siblings, 2):
            itemset = (*left, right[-1])
            subsets = combinations(itemset, len(left))
            yield Joined(itemset, next((subset for subset in subsets if subset not in known), None))
