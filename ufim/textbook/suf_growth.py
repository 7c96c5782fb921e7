"""SUF-growth (Hao 2010, section 5.2): exact mining of a stream, delayed until it is asked for."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook.drain import drain
from ufim.textbook.growth import ByName, Growth
from ufim.textbook.projection import insert_path
from ufim.textbook.refusals import refuse_long_transaction
from ufim.textbook.sliding_tree import SlidingTree
from ufim.textbook.steps import Milestone, Returning, Steps
from ufim.textbook.tree import transaction_paths

_TRANSACTIONS_BETWEEN_MILESTONES = 256


class SufTree(SlidingTree):
    """Keep every transaction of the window in one tree, and mine it exactly when asked.

    >>> tree = SufTree(2)
    >>> for rows in [[{"a": 0.8}], [{"a": 0.8}, {"a": 0.8}], [{"b": 0.5}]]:
    ...     _ = list(tree.arrive(Database.from_transactions(rows)))
    >>> [(node.item, tree.table(node)) for node in tree]
    [('a', [2, 0]), ('b', [0, 1])]
    """

    def arrive(self, batch: Database) -> Returning[None]:
        return self._slide(batch, self._insert_all(batch))

    def mine(self, task: Task) -> Steps:
        return Growth(task, ByName()).steps_from(self)

    def add_batch(self, batch: Database, progress: Progress) -> Mapping[str, int]:
        with closing(self.arrive(batch)) as steps:
            return drain(steps, Task(batch, Query(min_count=1)), progress).work

    def mine_window(self, task: Task, progress: Progress) -> Itemsets:
        refuse_long_transaction(task)
        return replace(drain(self.mine(task), task, progress), algorithm="suf-growth")

    def _insert_all(self, batch: Database) -> Steps:
        for row, path in enumerate(transaction_paths(batch)):
            if row % _TRANSACTIONS_BETWEEN_MILESTONES == 0:
                yield Milestone(row / len(batch), "Adding the batch to the SUF-tree")
            yield from insert_path(self, path, path.cells)
