"""U-Apriori (Chui et al. 2007; Hao 2010, section 2.2): generate candidates, and scan the data once for each level."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import combinations, groupby

from ufim.model.task import Task
from ufim.textbook.steps import Counted, Found, Itemset, Joined, LevelStarted, Milestone, PathRead, Step, Steps
from ufim.textbook.tree import transaction_paths


def u_apriori(task: Task) -> Steps:
    """Find the frequent itemsets of one size, join them into the candidates of the next, and repeat."""
    return level_wise(task, partial(_frequent_among, task))


def level_wise(task: Task, sift: Callable[[list[Itemset]], Generator[Step, None, list[Itemset]]]) -> Steps:
    """Each level's candidates go through `sift`, and those that it returns are joined into the next level's."""
    joins: Iterator[Joined] = (Joined((item,)) for item in task.db.names_of(task.db.item_supports.nonzero()[0]))
    for size in range(1, (task.query.max_len or len(task.db.items)) + 1):
        yield Milestone(1 - 1 / size, f"Level {size}")
        yield LevelStarted(size)
        candidates = []
        for joined in joins:
            yield joined
            if joined.infrequent_subset is None:
                candidates.append(joined.itemset)
        if not candidates:
            return
        joins = join((yield from sift(candidates)))


def _frequent_among(task: Task, candidates: Sequence[Itemset]) -> Generator[Step, None, list[Itemset]]:
    supports = yield from _scan(task, candidates)
    frequent = []
    for itemset in candidates:
        yield (counted := Counted(itemset, supports[itemset], supports[itemset] >= task.least_support))
        if counted.frequent:
            frequent.append(itemset)
            yield Found(itemset, counted.support)
    return frequent


def join(frequent: Sequence[Itemset]) -> Iterator[Joined]:
    """Join each pair that differs in the last item alone. The itemsets must be sorted, within and among them."""
    known = set(frequent)
    for _, siblings in groupby(frequent, key=lambda itemset: itemset[:-1]):
        for left, right in combinations(siblings, 2):
            itemset = (*left, right[-1])
            subsets = combinations(itemset, len(left))
            yield Joined(itemset, next((subset for subset in subsets if subset not in known), None))


def _scan(task: Task, candidates: Sequence[Itemset]) -> Generator[Step, None, dict[Itemset, float]]:
    """Add to each candidate the product of its items' probabilities in each transaction."""
    supports = dict.fromkeys(candidates, 0.0)
    prefixes = {itemset[:length] for itemset in candidates for length in range(1, len(itemset))}
    for path in transaction_paths(task.db):
        yield PathRead(path)
        begun: list[tuple[Itemset, float]] = [((), path.count)]
        for item, probability in path.cells:
            for prefix, product in begun[:]:
                itemset = (*prefix, item)
                if itemset in supports:
                    supports[itemset] += product * probability
                elif itemset in prefixes:
                    begun.append((itemset, product * probability))
    return supports
