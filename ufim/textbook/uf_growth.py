"""UF-growth (Hao 2010, chapter 3). The comments follow the thesis's own account, sentence by sentence."""

from collections.abc import Callable, Mapping

from ufim.model.task import Task
from ufim.textbook.projection import build_tree, by_descending_support, frequent_items, project, whole_database
from ufim.textbook.steps import Found, Steps
from ufim.textbook.tree import Tree


def uf_growth(task: Task, arrange: Callable[[Mapping[str, float]], list[str]] = by_descending_support) -> Steps:
    """Section 3.1: build the UF-tree in two scans. Then mine it.

    >>> import ufim
    >>> from ufim.model.query import Query
    >>> db = ufim.Database.from_transactions([{"a": 0.9, "b": 0.8}, {"a": 0.5, "b": 1.0}])
    >>> [step.itemset for step in uf_growth(Task(db, Query(min_count=1))) if isinstance(step, Found)]
    [('a',), ('a', 'b'), ('b',)]
    """
    database = whole_database(task)
    # Scan once to add up each item's expected support, and keep the items that reach minsup.
    supports = yield from frequent_items(task, database)
    # Sort them by descending expected support.
    order = arrange(supports)
    # Scan a second time, and insert each transaction's frequent items in that order.
    tree = yield from build_tree(database, order)
    yield from mine_tree(task, tree, order, supports)


def mine_tree(task: Task, tree: Tree, order: list[str], supports: Mapping[str, float]) -> Steps:
    """Section 3.2: mine the projected tree of an itemset X. For the global tree, X is empty."""
    # For each frequent item y in the tree, from the leaves up, X ∪ {y} is frequent.
    for item in reversed(order):
        yield Found((*tree.itemset, item), supports[item])
        # Form the projected database of X ∪ {y}: the paths above y, each with the probability of X ∪ {y}.
        database = yield from project(task, tree, item, order)
        # Add up the expected support of each extension, and remove the items that fall short.
        extensions = yield from frequent_items(task, database)
        # Build the projected tree of the items that remain, and mine it in the same way.
        if remaining := list(extensions):
            projected_tree = yield from build_tree(database, remaining)
            yield from mine_tree(task, projected_tree, remaining, extensions)
