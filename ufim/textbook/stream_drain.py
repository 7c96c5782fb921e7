"""The stream algorithms' steps, run to their end: a batch in, or the window's `Itemsets` out."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import replace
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
from ufim.textbook.refusals import refuse_long_transaction
from ufim.textbook.steps import Found, Itemset, Steps
from ufim.textbook.streams import MOST_STORED, SufTree, Summed, UfStream


def add_batch(tree: SufTree | UfStream, batch: Database, progress: Progress) -> Mapping[str, int]:
    """Slide the tree on by this batch, or fail and leave it as it was. Returns the work done."""
    with closing(cast(Generator, tree.arrive(batch))) as steps:
        if isinstance(tree, SufTree):
            return drain(steps, Task(batch, Query(min_count=1)), progress).work
        task = tree.batch_task(batch)
        try:
            refuse_long_transaction(task)
            return drain(steps, task, progress).work
        except TooManyItemsets:
            raise UfimError(
                f"At a preMinsup of {task.min_count:g}, this batch has more than {MOST_STORED:,} itemsets to "
                'store. Raise pre_min_count, or use the algorithm "auto", which needs none.'
            ) from None


def mine_window(tree: SufTree | UfStream, task: Task, progress: Progress) -> Itemsets:
    if isinstance(tree, SufTree):
        refuse_long_transaction(task)
        return replace(drain(tree.mine(task), task, progress), algorithm="suf-growth")
    sums: dict[Itemset, Summed] = {}
    found = drain(_noting(tree.mine(task), sums), task, progress)
    open_cases = (Found(each.itemset, each.stored) for each in sums.values() if each.undecided)
    undecided = drain(open_cases, Task(task.db, replace(task.query, maximal=False)), progress)
    return replace(
        _with_intervals(found, sums), undecided=_with_intervals(undecided, sums), notes=_cautions(tree, task, undecided)
    )


def _noting(steps: Steps, sums: dict[Itemset, Summed]) -> Steps:
    for step in steps:
        if isinstance(step, Summed) and (step.frequent or step.undecided):
            sums[step.itemset] = step
        yield step


def _with_intervals(found: Itemsets, sums: Mapping[Itemset, Summed]) -> Itemsets:
    upper = np.array([sums[itemset].upper for itemset in found], float)
    return replace(found, algorithm="uf-streaming", approximate=True, extra={"upper_bound": upper})


def _cautions(tree: UfStream, task: Task, undecided: Itemsets) -> tuple[str, ...]:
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
