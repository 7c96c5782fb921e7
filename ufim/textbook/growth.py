"""The one growth loop (Hao 2010, sections 3.2 and 4.2). A policy gives it an item order and tells it what to prune."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence

import numpy as np

from ufim.model.task import Task
from ufim.model.tolerances import support_rank
from ufim.textbook.steps import (
    Counted,
    Found,
    Itemset,
    Milestone,
    PathRead,
    Projecting,
    Step,
    Steps,
    TreeStarted,
    Verdict,
)
from ufim.textbook.tree import Path, Tree, transaction_paths

_SHARE_BEFORE_MINING = 0.4


class Policy:
    """UF-growth's own: items by falling support, and no pruning but by support. Other algorithms override it."""

    settles = False
    """Whether its verdicts cover all of `where`, so that nothing is left to check on output."""
    spares_supports = False
    """Whether an itemset that `screen` found invalid goes without a support when there is nothing to extend it by."""

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        """The items that enter the global tree, from root to leaf."""
        ranks = support_rank(np.array(list(supports.values()), float)).tolist()
        return [item for _, item in sorted((-rank, item) for rank, item in zip(ranks, supports, strict=True))]

    def screen(self, itemset: Itemset) -> Verdict | None:
        """A verdict that comes before the itemset's support is looked at."""
        return None

    def judge(
        self, itemset: Itemset, above: Sequence[str], parent: Verdict | None, previous: Verdict | None
    ) -> Verdict | None:
        """A verdict on a frequent itemset, given those on its parent and on the sibling before it."""
        return None


class ByName(Policy):
    """The canonical order of the stream algorithms, which no arriving batch can upset."""

    def arrange(self, supports: Mapping[str, float]) -> list[str]:
        return sorted(supports)


def uf_growth(task: Task) -> Steps:
    """UF-growth: build a UF-tree in two scans, then mine its projected trees (Hao 2010, chapter 3).

    >>> import ufim
    >>> from ufim.model.query import Query
    >>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, {"a": 0.5, "b": 1.0}])
    >>> [step.itemset for step in uf_growth(Task(db, Query(min_count=1))) if isinstance(step, Found)]
    [('a',), ('a', 'b'), ('b',)]
    """
    return Growth(task, Policy()).steps()


class Growth:
    """The global tree is the projection of the empty itemset, whose paths are the transactions."""

    def __init__(self, task: Task, policy: Policy) -> None:
        self.task = task
        self.policy = policy
        self.max_len = task.query.max_len or math.inf

    def steps(self) -> Steps:
        """Scan the task's data, build the global tree and mine it."""
        yield Milestone(0, "First scan")
        supports, screened = yield from self._count((), transaction_paths(self.task.db), self.task.db.items)
        if order := self.policy.arrange(supports):
            yield Milestone(_SHARE_BEFORE_MINING / 4, "Building the tree")
            tree = yield from self._build((), transaction_paths(self.task.db), order)
            yield from self._mine(tree, order, supports, screened, None)

    def steps_from(self, tree: Tree) -> Steps:
        """Mine a tree that stands already, in the policy's order, and that may hold infrequent items."""
        supports = {}
        for item in sorted(tree.links):
            if support := tree.support(item):
                yield (counted := Counted((item,), support, support >= self.task.least_support))
                if counted.frequent:
                    supports[item] = support
        yield from self._mine(tree, self.policy.arrange(supports), supports, {}, None)

    def _count(
        self, prefix: Itemset, paths: Iterable[Path], items: Sequence[str]
    ) -> Generator[Step, None, tuple[dict[str, float], dict[str, Verdict]]]:
        """The supports of the items that stay, each joined to the prefix, and the verdicts that came first."""
        terms: dict[str, list[float]] = defaultdict(list)
        for path in paths:
            yield PathRead(path)
            weight = path.suffix * path.count
            for item, probability in path.cells:
                terms[item].append(weight * probability)
        supports, screened = {}, {}
        for place, item in enumerate(item for item in items if item in terms):
            itemset = (*prefix, item)
            if verdict := self.policy.screen(itemset):
                yield verdict
                screened[item] = verdict
                if self.policy.spares_supports and prefix and place == 0 and not verdict.valid:
                    supports[item] = math.nan  # It stays, unmeasured, for the sake of its siblings' extensions.
                    continue
            support = math.fsum(terms[item])
            yield (counted := Counted(itemset, support, support >= self.task.least_support))
            if counted.frequent:
                supports[item] = support
        return supports, screened

    def _build(self, prefix: Itemset, paths: Iterable[Path], order: Sequence[str]) -> Generator[Step, None, Tree]:
        tree = Tree(prefix)
        yield TreeStarted(tree, tuple(order))
        place = {item: at for at, item in enumerate(order)}
        for path in paths:
            kept = [cell for cell in path.cells if cell[0] in place]
            if not prefix:
                kept.sort(key=lambda cell: place[cell[0]])
            if kept or not prefix:
                yield from tree.insert(path, kept)
        return tree

    def _mine(
        self,
        tree: Tree,
        order: Sequence[str],
        supports: Mapping[str, float],
        screened: Mapping[str, Verdict],
        parent: Verdict | None,
    ) -> Steps:
        previous = None
        for place in reversed(range(len(order))):
            item, above = order[place], order[:place]
            itemset = (*tree.itemset, item)
            if not tree.itemset:
                yield Milestone(1 - (1 - _SHARE_BEFORE_MINING) * (place + 1) / len(order), "Mining projected trees")
            if judged := self.policy.judge(itemset, above, parent, previous):
                yield judged
            verdict = previous = judged or screened.get(item)
            if verdict is None or verdict.valid:
                yield Found(itemset, supports[item], self.policy.settles)
            if (verdict is None or verdict.extend) and len(itemset) < self.max_len and tree.has_prefix_paths(item):
                yield from self._project(tree, itemset, above, verdict)

    def _project(self, tree: Tree, itemset: Itemset, above: Sequence[str], verdict: Verdict | None) -> Steps:
        yield Projecting(itemset, tree)
        supports, screened = yield from self._count(itemset, tree.prefix_paths(itemset[-1]), above)
        if not all(map(math.isnan, supports.values())):
            order = list(supports)
            projected = yield from self._build(itemset, tree.prefix_paths(itemset[-1]), order)
            yield from self._mine(projected, order, supports, screened, verdict)
