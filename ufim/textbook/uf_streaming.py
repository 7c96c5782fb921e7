"""UF-streaming (Hao 2010, section 5.1): approximate mining of a stream, each batch as it arrives."""

from collections import deque
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching
from ufim.textbook.drain import drain
from ufim.textbook.growth import ByName, Growth
from ufim.textbook.projection import insert_path
from ufim.textbook.refusals import refuse_long_transaction
from ufim.textbook.sliding_tree import SlidingTree
from ufim.textbook.steps import NODES, Found, Itemset, NodeReached, Returning, Step, Steps
from ufim.textbook.tree import Node, Path

MOST_STORED = 1_000_000
"""How many itemsets of one batch a UF-stream takes."""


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


class UfStream(SlidingTree):
    """Mine each batch as it arrives, at preMinsup, and keep only the supports that were found.

    The path down to a node spells an itemset, and the node's table holds that itemset's support in each batch.
    preMinsup is `pre_min_count` transactions, or the share `pre_min_support` of each batch's.
    """

    def __init__(self, size: int, *, pre_min_count: float = 0, pre_min_support: float = 0) -> None:
        super().__init__(size)
        self.pre_min_count, self.pre_min_support = pre_min_count, pre_min_support
        self.thresholds: deque[float] = deque(maxlen=size)
        """The preMinsup of each batch in the window, in transactions."""

    def batch_task(self, batch: Database) -> Task:
        query = Query(min_count=self.pre_min_count or None, min_support=self.pre_min_support or None, limit=MOST_STORED)
        return Task(batch, query)

    def arrive(self, batch: Database) -> Returning[None]:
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
            missing = tuple(bound for bound, entry in zip(self.thresholds, table, strict=True) if bound and not entry)
            stored = sum(table)
            frequent = stored >= task.least_support
            undecided = not frequent and least_reaching(stored + sum(missing)) > task.min_count
            yield Summed(itemset, node, stored, missing, frequent, undecided)
            if frequent:
                yield Found(itemset, stored)

    def add_batch(self, batch: Database, progress: Progress) -> Mapping[str, int]:
        task = self.batch_task(batch)
        try:
            refuse_long_transaction(task)
            with closing(self.arrive(batch)) as steps:
                return drain(steps, task, progress).work
        except TooManyItemsets:
            raise UfimError(
                f"At a preMinsup of {task.min_count:g}, this batch has more than {MOST_STORED:,} itemsets to "
                'store. Raise pre_min_count, or use the algorithm "auto", which needs none.'
            ) from None

    def mine_window(self, task: Task, progress: Progress) -> Itemsets:
        sums: dict[Itemset, Summed] = {}
        found = drain(_recording_sums(self.mine(task), sums), task, progress)
        undecided_steps = (Found(each.itemset, each.stored) for each in sums.values() if each.undecided)
        undecided = drain(undecided_steps, Task(task.db, replace(task.query, maximal=False)), progress)
        notes = _notes(self, task, undecided)
        return replace(_with_intervals(found, sums), undecided=_with_intervals(undecided, sums), notes=notes)

    def _store(self, itemset: Itemset, support: float) -> Stored:
        cells = tuple((item, 1.0) for item in itemset)
        *_, last = insert_path(self, Path(cells, count=0), cells)
        reached = cast(NodeReached, last)
        self.add(reached.node, support)
        return Stored(itemset, support, reached.node, reached.is_new)


def _recording_sums(steps: Steps, sums: dict[Itemset, Summed]) -> Steps:
    for step in steps:
        if isinstance(step, Summed) and (step.frequent or step.undecided):
            sums[step.itemset] = step
        yield step


def _with_intervals(found: Itemsets, sums: Mapping[Itemset, Summed]) -> Itemsets:
    upper = np.array([sums[itemset].upper for itemset in found], float)
    return replace(found, algorithm="uf-streaming", approximate=True, extra={"upper_bound": upper})


def _notes(tree: UfStream, task: Task, undecided: Itemsets) -> tuple[str, ...]:
    notes = []
    # A threshold that is a share grows as the window fills, so it is judged by the batches held so far.
    batches = tree.size if task.query.min_count else tree.held
    unseen = tree.pre_min_count * batches + tree.pre_min_support * len(task.db)
    if len(task.db) and least_reaching(unseen) > task.min_count:
        notes.append(
            f"preMinsup ({unseen / batches:.6g}) is above minsup / w ({task.min_count / batches:.6g}), so a frequent "
            "itemset may be missing even from the undecided ones."
        )
    if len(undecided):
        notes.append(f"Undecided itemsets, stored below the threshold but perhaps frequent: {len(undecided):,}.")
    return tuple(notes)
