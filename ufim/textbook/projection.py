"""What the tree algorithms share: scanning a database, building its UF-tree, and projecting that (Hao 2010, chapter 3).

Each function yields its steps and returns its result, so an algorithm writes `tree = yield from build_tree(...)`.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ufim.model.task import Task
from ufim.model.tolerances import support_rank
from ufim.textbook.steps import (
    Counted,
    Inserting,
    Itemset,
    Milestone,
    NodeReached,
    PathRead,
    Projecting,
    Returning,
    Steps,
    TreeStarted,
)
from ufim.textbook.tree import Cell, Path, Tree, transaction_paths

# How much of the progress bar is full when the second scan begins, and when it ends.
_SHARE_SCANNED, _SHARE_BUILT = 0.1, 0.4


class ProjectedDatabase(NamedTuple):
    """The paths on which `itemset` occurs, and the `items` that may extend it."""

    itemset: Itemset
    items: Sequence[str]
    paths: Callable[[], Iterable[Path]]
    """Reads them anew for each scan, so that they are never all in memory."""


def whole_database(task: Task) -> ProjectedDatabase:
    """The projected database of the empty itemset: its paths are the transactions."""
    return ProjectedDatabase((), task.db.items, partial(transaction_paths, task.db))


def scan(database: ProjectedDatabase) -> Returning[dict[str, list[float]]]:
    """For each item y that occurs, the terms of expSup(X ∪ {y}): P(X) × P(y) × count, one for each path."""
    if not database.itemset:
        yield Milestone(0, "First scan")
    terms = defaultdict(list)
    for path in database.paths():
        yield PathRead(path)
        weight = path.suffix * path.count
        for item, probability in path.cells:
            terms[item].append(weight * probability)
    return {item: terms[item] for item in database.items if item in terms}


def add_up(task: Task, itemset: Itemset, terms: Iterable[float]) -> Counted:
    """The expected support, compared with minsup."""
    support = math.fsum(terms)
    return Counted(itemset, support, support >= task.least_support)


def frequent_items(task: Task, database: ProjectedDatabase) -> Returning[dict[str, float]]:
    """Scan once. Returns each item that extends the database's itemset to a frequent one, with that one's support."""
    supports = {}
    for item, terms in (yield from scan(database)).items():
        yield (counted := add_up(task, (*database.itemset, item), terms))
        if counted.frequent:
            supports[item] = counted.support
    return supports


def by_descending_support(supports: Mapping[str, float]) -> list[str]:
    """The usual order of a UF-tree, from root to leaf. Ties go by name."""
    ranks = support_rank(np.array(list(supports.values()), float)).tolist()
    return [item for _, item in sorted((-rank, item) for rank, item in zip(ranks, supports, strict=True))]


def build_tree(database: ProjectedDatabase, order: Sequence[str]) -> Returning[Tree]:
    """Scan again, and insert each path with only the items of `order`, which runs from root to leaf."""
    tree, is_global = Tree(database.itemset), not database.itemset
    if not order:
        return tree
    if is_global:
        yield Milestone(_SHARE_SCANNED, "Building the tree")
    yield TreeStarted(tree, tuple(order))
    position = {item: at for at, item in enumerate(order)}
    for path in database.paths():
        kept = [cell for cell in path.cells if cell[0] in position]
        if is_global:  # A prefix path is in the tree's order already.
            kept.sort(key=lambda cell: position[cell[0]])
        if kept or is_global:  # A lesson shows every transaction, even one that loses all its items.
            yield from insert_path(tree, path, kept)
    return tree


def insert_path(tree: Tree, path: Path, kept: Sequence[Cell]) -> Steps:
    """Walk down from the root along the kept cells of a path, and add its count to each node."""
    yield Inserting(tree, path, tuple(kept))
    node = tree.root
    for item, probability in kept:
        node, is_new = tree.child(node, item, probability, path.suffix)
        tree.add(node, path.count)
        yield NodeReached(node, tree.count(node), is_new)


def items_above(item: str, order: Iterable[str]) -> list[str]:
    """Those nearer to the root: the only ones that can extend an itemset that ends in `item`."""
    return list(takewhile(item.__ne__, order))


def project(task: Task, tree: Tree, item: str, order: Collection[str]) -> Returning[ProjectedDatabase]:
    """The projected database of the tree's itemset and `item`: the paths above its nodes. Empty at `max_len`."""
    itemset = (*tree.itemset, item)
    if len(itemset) == task.query.max_len or not tree.has_prefix_paths(item):
        return ProjectedDatabase(itemset, (), tuple)
    above = items_above(item, order)
    if not tree.itemset:
        yield Milestone(1 - (1 - _SHARE_BUILT) * (len(above) + 1) / len(order), "Mining projected trees")
    yield Projecting(itemset, tree)
    possible = [other for other in above if not task.db.are_exclusive(item, other)] if task.db.exclusive else above
    return ProjectedDatabase(itemset, possible, partial(tree.prefix_paths, item))
