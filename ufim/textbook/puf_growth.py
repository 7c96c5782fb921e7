"""PUF-growth (Leung and Tanbeer, 2013): a tree as small as an FP-tree, at the price of a third scan.

A node's `count` holds the sum of its caps, and its probability is 1. So UF-growth's own mining, run on this tree, adds
up upper bounds in place of expected supports.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ufim.model.errors import UfimError
from ufim.model.query import DEFAULT_LIMIT
from ufim.model.task import Task
from ufim.textbook.projection import add_up, by_descending_support, frequent_items, whole_database
from ufim.textbook.steps import (
    Found,
    Inserting,
    Itemset,
    Joined,
    Milestone,
    NodeReached,
    Projecting,
    Returning,
    Step,
    Steps,
    TreeStarted,
)
from ufim.textbook.tree import Cell, Tree, transaction_paths
from ufim.textbook.uf_growth import mine_tree


@dataclass(frozen=True, slots=True)
class Candidate(Joined):
    """An upper bound on this itemset's expected support reaches minsup."""

    bound: float = 0


@dataclass(frozen=True, slots=True)
class ProjectingCandidate(Step):
    """As `Projecting`, for an itemset that is not known to be frequent."""

    itemset: Itemset
    tree: Tree


@dataclass(frozen=True, slots=True)
class ThirdScan(Step):
    """The candidates' true supports are added up next."""


def puf_growth(task: Task) -> Steps:
    """Build the PUF-tree in two scans, mine it for candidates, and drop the false ones in a third."""
    supports = yield from frequent_items(task, whole_database(task))
    order = by_descending_support(supports)
    if not order:
        return
    tree = yield from build_puf_tree(task, order)
    candidates: list[Itemset] = []
    for step in mine_tree(task, tree, order, supports):
        if isinstance(step, Found) and len(step.itemset) > 1:
            candidates.append(step.itemset)
            # A candidate's subsets that keep its first item are candidates too.
            _refuse_too_many(task, max(len(candidates), 2 ** (len(step.itemset) - 1) - 1))
            yield Candidate(step.itemset, bound=step.support)
        else:
            yield ProjectingCandidate(step.itemset, step.tree) if isinstance(step, Projecting) else step
    yield ThirdScan()
    for done, itemset in enumerate(candidates):
        yield Milestone(done / len(candidates), "Third scan")
        rows, chances = task.db.chances_of(task.db.ids_of(itemset))
        yield (counted := add_up(task, itemset, chances * task.db.row_weights[rows]))
        if counted.frequent:
            yield Found(itemset, counted.support)


def caps(cells: Sequence[Cell]) -> Iterator[float]:
    """For cells in the tree's order: each one's probability, times the highest before it.

    >>> [round(cap, 2) for cap in caps([("a", 0.6), ("b", 0.5), ("d", 0.5), ("e", 0.7)])]
    [0.6, 0.3, 0.3, 0.42]
    """
    highest = 0.0
    for _, probability in cells:
        yield probability * (highest or 1)
        highest = max(highest, probability)


def build_puf_tree(task: Task, order: Sequence[str]) -> Returning[Tree]:
    """A node is shared whenever the item matches, and adds up the caps of the transactions through it."""
    tree, position = Tree(), {item: at for at, item in enumerate(order)}
    yield Milestone(0.1, "Building the tree")
    yield TreeStarted(tree, tuple(order))
    for path in transaction_paths(task.db):
        kept = sorted((cell for cell in path.cells if cell[0] in position), key=lambda cell: position[cell[0]])
        yield Inserting(tree, path, tuple(kept))
        node = tree.root
        for (item, _), cap in zip(kept, caps(kept), strict=True):
            node, is_new = tree.child(node, item, 1.0)
            tree.add(node, cap * path.count)
            yield NodeReached(node, node.count, is_new)
    return tree


def _refuse_too_many(task: Task, candidates: int) -> None:
    if candidates > (most := max(task.query.limit, DEFAULT_LIMIT)):
        raise UfimError(
            f"PUF-growth would check more than {most:,} candidates, as its bound does not fall with an itemset's "
            'length. Raise the threshold, set max_len, or use the algorithm "auto".'
        )
