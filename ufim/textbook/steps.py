"""The steps that the published algorithms yield. Mining drains them, a lesson draws them, an experiment counts them.

An itemset in a step is a tuple of names, in the order in which the search added them.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeVar

from ufim.textbook.tree import Node, Path, Tree

Itemset = tuple[str, ...]

CHECKS = "checks"
SUPPORTS = "supports computed"
TREES = "trees built"
NODES = "tree nodes"
CANDIDATES = "candidates"
WORK = (CHECKS, SUPPORTS, TREES, NODES, CANDIDATES)
"""The counts that every result's `work` holds. An algorithm may add its own."""


@dataclass(frozen=True, slots=True)
class Step:
    """One small thing that an algorithm did."""

    @property
    def work(self) -> str | None:
        """The count in `Itemsets.work` that this step adds one to."""
        return None


Steps = Iterator[Step]

_Result = TypeVar("_Result")
Returning = Generator[Step, None, _Result]
"""Steps that end in a result, which `yield from` gives."""


@dataclass(frozen=True, slots=True)
class Milestone(Step):
    """How far the run has come, for a progress bar."""

    share: float
    doing: str


@dataclass(frozen=True, slots=True)
class Found(Step):
    """A frequent itemset is found. Unless it is `settled`, it has yet to be checked against `where`."""

    itemset: Itemset
    support: float
    settled: bool = False


@dataclass(frozen=True, slots=True)
class PathRead(Step):
    """A scan reads a transaction, or a projection reads a prefix path."""

    path: Path


@dataclass(frozen=True, slots=True)
class Counted(Step):
    """An itemset's expected support is added up and compared with the threshold."""

    itemset: Itemset
    support: float
    frequent: bool

    @property
    def work(self) -> str:
        return SUPPORTS


@dataclass(frozen=True, slots=True)
class TreeStarted(Step):
    """An empty tree is made for the items in `order`, which runs from root to leaf. The tree grows afterwards."""

    tree: Tree
    order: tuple[str, ...]

    @property
    def work(self) -> str:
        return TREES


@dataclass(frozen=True, slots=True)
class Inserting(Step):
    """A path is about to enter a tree. `kept` is what is left of it, in the tree's order."""

    tree: Tree
    path: Path
    kept: tuple[tuple[str, float], ...]


@dataclass(frozen=True, slots=True)
class NodeReached(Step):
    """An item of the path shares a node or makes a new one, whose count is then `count`."""

    node: Node
    count: float
    is_new: bool

    @property
    def work(self) -> str | None:
        return NODES if self.is_new else None


@dataclass(frozen=True, slots=True)
class Projecting(Step):
    """The projection of an itemset begins: the paths above its last item in `tree` are read next."""

    itemset: Itemset
    tree: Tree


class Reason(Enum):
    """How an itemset's validity is known."""

    CHECKED = auto()
    OUT_OF_REACH = auto()
    """It was checked, and no choice among the items above it can make it valid."""
    AFTER_VALID = auto()
    """The order puts only valid items after a valid one."""
    AFTER_INVALID = auto()
    """The order puts only invalid items after an invalid one."""
    UNDER_VALID = auto()
    """It extends a valid itemset, whose extensions are all valid."""


@dataclass(frozen=True, slots=True)
class Verdict(Step):
    """Whether an itemset meets the constraint, how that is known, and whether the search will extend it."""

    itemset: Itemset
    valid: bool
    extend: bool
    reason: Reason = Reason.CHECKED

    @property
    def checked(self) -> bool:
        return self.reason in (Reason.CHECKED, Reason.OUT_OF_REACH)

    @property
    def work(self) -> str | None:
        return CHECKS if self.checked else None


@dataclass(frozen=True, slots=True)
class LevelStarted(Step):
    """A level-wise algorithm turns to the itemsets of this size."""

    size: int


@dataclass(frozen=True, slots=True)
class Joined(Step):
    """Two frequent itemsets are joined. The result is a candidate, unless it has an `infrequent_subset`."""

    itemset: Itemset
    infrequent_subset: Itemset | None = None

    @property
    def work(self) -> str | None:
        return CANDIDATES if self.infrequent_subset is None else None
