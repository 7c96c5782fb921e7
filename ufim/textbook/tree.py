"""The UF-tree (Hao 2010, section 3.1): a prefix tree whose nodes hold an item, a probability and a count."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ufim.model.database import Database

_ROWS_AT_ONCE = 256

Cell = tuple[str, float]
"""An item and its probability."""


class Path(NamedTuple):
    """A transaction, or a prefix path that stands for `count` transactions."""

    cells: tuple[Cell, ...]
    count: float = 1  # type: ignore[assignment]
    suffix: float = 1.0
    """The probability, on this path, of the itemset that was projected."""
    source: int | Node | None = None
    """The transaction's position, or the node that the path was read from."""


def transaction_paths(db: Database) -> Iterator[Path]:
    """Each transaction as a path, with its items in the order of their names."""
    for first in range(0, len(db), _ROWS_AT_ONCE):
        offsets = db.offsets[first : first + _ROWS_AT_ONCE + 1]
        block = slice(offsets[0], offsets[-1])
        cells = tuple(zip(db.names_of(db.item_ids[block].tolist()), db.probabilities[block].tolist(), strict=True))
        for row, (start, end) in enumerate(pairwise((offsets - offsets[0]).tolist()), first):
            yield Path(cells[start:end], 1 if db.weights is None else float(db.weights[row]), 1.0, row)


@lru_cache(1 << 14)
def _product(first: float, second: float) -> float:
    """Rounded to 15 digits, so that 0.6 × 0.6 and 0.4 × 0.9 share a branch."""
    return float(f"{first * second:.15g}")


class Node:
    """`suffix` is the probability of a projected tree's own itemset on the paths through this node."""

    __slots__ = ("children", "count", "item", "parent", "probability", "suffix")

    def __init__(self, item: str, probability: float, suffix: float, parent: Node | None) -> None:
        self.item = item
        self.probability = probability
        self.suffix = suffix
        self.parent = parent
        self.count: float = 0
        self.children: dict[tuple[str, float, float], Node] = {}

    def __repr__(self) -> str:
        return f"<Node ({self.item}:{self.probability:g})>" if self.parent else "<Node root>"

    def lineage(self) -> list[Node]:
        """The nodes from just below the root down to this one."""
        nodes, node = [], self
        while node.parent is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


class Tree:
    """A global tree, or the projected tree of `itemset`.

    A tree that keeps other counts overrides `node_type`, `add` and `count`.

    >>> tree = Tree()
    >>> for cells in [[("a", 0.9), ("b", 0.8)], [("a", 0.9)], [("a", 0.3)]]:
    ...     node = tree.root
    ...     for item, probability in cells:
    ...         node, is_new = tree.child(node, item, probability)
    ...         tree.add(node, 1)
    >>> print(tree)
    (a:0.9):2
      (b:0.8):1
    (a:0.3):1
    """

    node_type = Node

    def __init__(self, itemset: tuple[str, ...] = ()) -> None:
        self.itemset = itemset
        self.root = self.node_type("", 1.0, 1.0, None)
        self.links: dict[str, list[Node]] = {}
        """The node links: each item's nodes, oldest first."""

    def add(self, node: Node, count: float) -> None:
        node.count += count

    def count(self, node: Node) -> float:
        """How many transactions pass through a node."""
        return node.count

    def child(self, parent: Node, item: str, probability: float, suffix: float = 1.0) -> tuple[Node, bool]:
        """The child with this item and these very probabilities, and whether it had to be made."""
        key = (item, probability, suffix)
        is_new = key not in parent.children
        if is_new:
            parent.children[key] = self.node_type(item, probability, suffix, parent)
            self.links.setdefault(item, []).append(parent.children[key])
        return parent.children[key], is_new

    def support(self, item: str) -> float:
        """The expected support of the tree's itemset together with this item."""
        return sum(node.suffix * node.probability * self.count(node) for node in self.links[item])

    def has_prefix_paths(self, item: str) -> bool:
        return any(node.parent is not self.root and self.count(node) for node in self.links[item])

    def prefix_paths(self, item: str) -> Iterator[Path]:
        """For each node of an item that has anything above it, the path from the root down to its parent."""
        for node in self.links[item]:
            if node.parent is not self.root and (count := self.count(node)):
                cells, above = [], node.parent
                while above is not None and above.parent is not None:
                    cells.append((above.item, above.probability))
                    above = above.parent
                yield Path(tuple(cells[::-1]), count, _product(node.suffix, node.probability), node)

    def __iter__(self) -> Iterator[Node]:
        """Every node but the root, each before its children."""
        stack = list(reversed(self.root.children.values()))
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children.values()))

    def __len__(self) -> int:
        return sum(map(len, self.links.values()))

    def __repr__(self) -> str:
        return f"<Tree{' of ' + ', '.join(self.itemset) if self.itemset else ''}: {len(self):,} nodes>"

    def __str__(self) -> str:
        """An outline in the thesis's notation, (item:probability):count."""
        return "\n".join(
            "  " * (len(node.lineage()) - 1)
            + (f"{node.suffix:g} × " if self.itemset and node.parent is self.root else "")
            + f"({node.item}:{node.probability:g}):{self.count(node):g}"
            for node in self
        )
