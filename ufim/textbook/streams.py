"""SUF-growth and UF-streaming (Hao 2010, chapter 5): two trees that keep a value for each batch of the window."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching
from ufim.textbook.growth import ByName, Growth
from ufim.textbook.steps import NODES, Found, Itemset, Milestone, NodeReached, Step, Steps
from ufim.textbook.tree import Node, Path, Tree, transaction_paths

MOST_STORED = 1_000_000
"""How many itemsets of one batch a UF-stream takes."""

_TRANSACTIONS_BETWEEN_MILESTONES = 256


@dataclass(frozen=True, slots=True)
class Slid(Step):
    """The window moves on to a new batch. No node is visited: each one's pointer tells how stale its list is."""

    tree: SlidingTree


@dataclass(frozen=True, slots=True)
class Sweeping(Step):
    """These nodes have nothing left in the window, and are about to leave the tree."""

    tree: SlidingTree
    dead: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Stored(Step):
    """An itemset's expected support in the newest batch enters its node's table in the UF-stream."""

    itemset: Itemset
    support: float
    node: Node
    is_new: bool

    @property
    def work(self) -> str | None:
        return NODES if self.is_new else None


@dataclass(frozen=True, slots=True)
class Summed(Step):
    """A table is added up. `missing` has the preMinsup of each batch for which it has no entry."""

    itemset: Itemset
    node: Node
    stored: float
    missing: tuple[float, ...]
    frequent: bool
    undecided: bool

    @property
    def upper(self) -> float:
        """The true support is `stored` if nothing is missing, and otherwise below this."""
        return self.stored + sum(self.missing)


class SlidingNode(Node):
    """`values` has an entry for each batch up to number `pointer`, the last one that reached the node."""

    __slots__ = ("pointer", "values")

    def __init__(self, item: str, probability: float, suffix: float, parent: Node | None) -> None:
        super().__init__(item, probability, suffix, parent)
        self.values: list[float] = []
        self.pointer = 0


class SlidingTree(Tree):
    """A tree over the last `size` batches. It takes a batch whole, or, if its steps are abandoned, not at all."""

    node_type = SlidingNode

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.newest = 0
        """The number of the newest batch, counted from 1."""

    @property
    def held(self) -> int:
        """How many batches the window holds."""
        return min(self.newest, self.size)

    def add(self, node: Node, count: float) -> None:
        node = cast(SlidingNode, node)
        if node.pointer < self.newest:
            # One entry more than the window needs is kept, so that an abandoned batch can be taken back.
            passed = min(self.newest - node.pointer, self.size + 1) if node.values else 1
            node.values = (node.values + [0] * passed)[-self.size - 1 :]
            node.pointer = self.newest
        node.values[-1] += count

    def count(self, node: Node) -> float:
        return sum(self._fresh(node))

    def table(self, node: Node) -> list[float]:
        """A node's value for each batch of the window, oldest first, with zeros for the batches yet to come."""
        return self._entries(node) + [0] * (self.size - self.held)

    def _entries(self, node: Node) -> list[float]:
        values = self._fresh(node) + [0] * min(self.newest - cast(SlidingNode, node).pointer, self.held)
        return [0] * (self.held - len(values)) + values

    def _fresh(self, node: Node) -> list[float]:
        """Its entries that are still in the window."""
        node = cast(SlidingNode, node)
        fresh = self.size - (self.newest - node.pointer)
        return node.values[-fresh:] if fresh > 0 else []

    def _slide(self, batch: Database, filling: Steps) -> Steps:
        """Move on to a batch, let these steps fill its entries, and remove the nodes that are left with none."""
        self.newest += batch.span
        try:
            yield Slid(self)
            yield from filling
            yield (sweeping := Sweeping(self, self._dead()))
        except BaseException:
            self._take_back(batch)
            raise
        self._remove(sweeping.dead)

    def _nodes(self) -> Iterator[SlidingNode]:
        return (cast(SlidingNode, node) for nodes in self.links.values() for node in nodes)

    def _dead(self) -> tuple[Node, ...]:
        return tuple(node for node in self._nodes() if not node.values or node.pointer <= self.newest - self.size)

    def _remove(self, dead: tuple[Node, ...]) -> None:
        gone = set(dead)
        for node in dead:
            del cast(Node, node.parent).children[node.item, node.probability, node.suffix]
        for item in {node.item for node in dead}:
            self.links[item] = [node for node in self.links[item] if node not in gone]
            if not self.links[item]:
                del self.links[item]

    def _take_back(self, batch: Database) -> None:
        for node in self._nodes():
            while node.values and (node.pointer == self.newest or not node.values[-1]):
                node.values.pop()
                node.pointer -= 1
        self.newest -= batch.span
        self._remove(self._dead())


class SufTree(SlidingTree):
    """SUF-growth: keep every transaction of the window in one tree, and mine it exactly when asked.

    >>> tree = SufTree(2)
    >>> for rows in [[{"a": 0.8}], [{"a": 0.8}, {"a": 0.8}], [{"b": 0.5}]]:
    ...     _ = list(tree.arrive(Database.from_transactions(rows)))
    >>> [(node.item, tree.table(node)) for node in tree]
    [('a', [2, 0]), ('b', [0, 1])]
    """

    def arrive(self, batch: Database) -> Steps:
        return self._slide(batch, self._insert_all(batch))

    def mine(self, task: Task) -> Steps:
        return Growth(task, ByName()).steps_from(self)

    def _insert_all(self, batch: Database) -> Steps:
        for row, path in enumerate(transaction_paths(batch)):
            if row % _TRANSACTIONS_BETWEEN_MILESTONES == 0:
                yield Milestone(row / len(batch), "Adding the batch to the SUF-tree")
            yield from self.insert(path, path.cells)


class UfStream(SlidingTree):
    """UF-streaming: mine each batch as it arrives, at preMinsup, and keep only the supports that were found.

    The path down to a node spells an itemset, and the node's table holds that itemset's support in each batch.
    preMinsup is `count` transactions, or a `share` of each batch's.
    """

    def __init__(self, size: int, *, count: float = 0, share: float = 0) -> None:
        super().__init__(size)
        self.pre_min_count, self.pre_min_support = count, share
        self.thresholds: deque[float] = deque(maxlen=size)
        """The preMinsup of each batch in the window, in transactions."""

    def batch_task(self, batch: Database) -> Task:
        query = Query(min_count=self.pre_min_count or None, min_support=self.pre_min_support or None, limit=MOST_STORED)
        return Task(batch, query)

    def arrive(self, batch: Database) -> Steps:
        task, found = self.batch_task(batch), []
        for step in Growth(task, ByName()).steps():
            if isinstance(step, Found):
                found.append((tuple(sorted(step.itemset)), step.support))
                if len(found) > MOST_STORED:
                    raise TooManyItemsets(MOST_STORED)
            yield step
        yield from self._slide(batch, (self._store(itemset, support) for itemset, support in sorted(found)))
        self.thresholds.extend([task.min_count] * min(batch.span, self.size))

    def mine(self, task: Task) -> Steps:
        for node in self:
            itemset = tuple(above.item for above in node.lineage())
            table = self._entries(node)
            missing = tuple(most for most, entry in zip(self.thresholds, table, strict=True) if most and not entry)
            stored = sum(table)
            frequent = stored >= task.least_support
            undecided = not frequent and least_reaching(stored + sum(missing)) > task.min_count
            yield Summed(itemset, node, stored, missing, frequent, undecided)
            if frequent:
                yield Found(itemset, stored)

    def _store(self, itemset: Itemset, support: float) -> Stored:
        cells = tuple((item, 1.0) for item in itemset)
        *_, last = self.insert(Path(cells, count=0), cells)
        reached = cast(NodeReached, last)
        self.add(reached.node, support)
        return Stored(itemset, support, reached.node, reached.is_new)
