"""What both stream algorithms keep (Hao 2010, chapter 5): a tree with a value for each batch of the window."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import cast

from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.task import Task
from ufim.textbook.steps import Returning, Step, Steps
from ufim.textbook.tree import Node, Tree


@dataclass(frozen=True, slots=True)
class Slid(Step):
    """The window moves on to a new batch. No node is visited: each one's pointer tells how stale its list is."""

    tree: SlidingTree


@dataclass(frozen=True, slots=True)
class Sweeping(Step):
    """These nodes have nothing left in the window, and are about to leave the tree."""

    tree: SlidingTree
    dead: tuple[Node, ...]


class SlidingNode(Node):
    """`values` has an entry for each batch up to number `pointer`, the last one that reached the node."""

    __slots__ = ("pointer", "values")

    def __init__(self, item: str, probability: float, suffix: float, parent: Node | None) -> None:
        super().__init__(item, probability, suffix, parent)
        self.values: list[float] = []
        self.pointer = 0


class SlidingTree(Tree, ABC):
    """A tree over the last `size` batches. If the steps that add a batch are abandoned, the batch is undone."""

    node_type = SlidingNode

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.newest = 0
        """The number of the newest batch, counted from 1."""

    @abstractmethod
    def add_batch(self, batch: Database, progress: Progress) -> Mapping[str, int]:
        """Slide on by this batch, or fail and stay unchanged. Returns the work done."""

    @abstractmethod
    def mine_window(self, task: Task, progress: Progress) -> Itemsets:
        """The window's frequent itemsets."""

    @property
    def held(self) -> int:
        """How many batches the window holds."""
        return min(self.newest, self.size)

    def add(self, node: Node, count: float) -> None:
        node = cast(SlidingNode, node)
        if node.pointer < self.newest:
            # One entry more than the window needs is kept, so that an abandoned batch can be undone.
            passed = min(self.newest - node.pointer, self.size + 1) if node.values else 1
            node.values = (node.values + [0] * passed)[-self.size - 1 :]
            node.pointer = self.newest
        node.values[-1] += count

    def count(self, node: Node) -> float:
        return sum(self._unexpired(node))

    def table(self, node: Node) -> list[float]:
        """A node's value for each batch of the window, oldest first, with zeros for the batches yet to come."""
        return self._entries(node) + [0] * (self.size - self.held)

    def _entries(self, node: Node) -> list[float]:
        values = self._unexpired(node) + [0] * min(self.newest - cast(SlidingNode, node).pointer, self.held)
        return [0] * (self.held - len(values)) + values

    def _unexpired(self, node: Node) -> list[float]:
        """Its entries that are still in the window."""
        node = cast(SlidingNode, node)
        unexpired = self.size - (self.newest - node.pointer)
        return node.values[-unexpired:] if unexpired > 0 else []

    def _slide(self, batch: Database, filling: Steps) -> Returning[None]:
        """Move on to a batch, let these steps fill its entries, and remove the nodes that are left with none."""
        self.newest += batch.span
        try:
            yield Slid(self)
            yield from filling
            yield (sweeping := Sweeping(self, self._dead()))
        except BaseException:
            self._undo(batch)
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

    def _undo(self, batch: Database) -> None:
        for node in self._nodes():
            while node.values and (node.pointer == self.newest or not node.values[-1]):
                node.values.pop()
                node.pointer -= 1
        self.newest -= batch.span
        self._remove(self._dead())
