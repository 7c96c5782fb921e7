"""Running an algorithm's steps to their end: counting its work, reporting progress, and filtering its itemsets."""

import time
from array import array
from collections import defaultdict
from dataclasses import replace

import numpy as np

from ufim.model.arrays import offsets_of
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.maximal import maximal_among
from ufim.model.progress import REPORT_SECONDS, Progress, silent
from ufim.model.task import Task
from ufim.textbook.refusals import most_listed, refuse_subsets_of, too_many
from ufim.textbook.steps import CHECKS, WORK, Found, Milestone, Projecting, Steps

_STEPS_BETWEEN_CLOCK_READINGS = 16
_ITEMSETS_BETWEEN_FILTERINGS = 1024


def drain(steps: Steps, task: Task, progress: Progress = silent) -> Itemsets:
    """Run the steps to their end, and keep those of the itemsets found that the task asks for."""
    work: dict[str | None, int] = defaultdict(int, dict.fromkeys(WORK, 0))
    kept = _ValidItemsets(task)
    milestone, due, longest = Milestone(0, "Mining"), 0.0, 0
    for number, step in enumerate(steps):
        work[step.work] += 1
        if isinstance(step, Found):
            kept.add(step)
            work[CHECKS] += bool(task.parts) and not step.settled
        elif isinstance(step, Milestone):
            milestone = step
        elif isinstance(step, Projecting) and len(step.itemset) > longest:
            longest = len(step.itemset)
            refuse_subsets_of(longest, task)
        if number % _STEPS_BETWEEN_CLOCK_READINGS == 0 and time.monotonic() >= due:
            progress(milestone.share, milestone.doing)
            due = time.monotonic() + REPORT_SECONDS
    found = kept.itemsets()
    if task.query.maximal:
        found = found.take(maximal_among(found, progress))
    if len(found) > task.query.limit:
        raise TooManyItemsets(task.query.limit)
    return replace(found.in_order(), work={label: count for label, count in work.items() if label})


class _ValidItemsets:
    """The valid itemsets so far, in flat arrays."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.id_of = {name: at for at, name in enumerate(task.db.items)}
        self.unfiltered: list[Found] = []
        self.lengths, self.ids, self.supports = array("q"), array("i"), array("d")

    def add(self, found: Found) -> None:
        self.unfiltered.append(found)
        if len(self.unfiltered) == _ITEMSETS_BETWEEN_FILTERINGS:
            self._filter()

    def itemsets(self) -> Itemsets:
        self._filter()
        return Itemsets(self.task, offsets_of(np.array(self.lengths)), np.array(self.ids), np.array(self.supports))

    def _filter(self) -> None:
        lengths = np.array([len(each.itemset) for each in self.unfiltered], np.int64)
        ids = np.array([self.id_of[name] for each in self.unfiltered for name in sorted(each.itemset)], np.int32)
        valid = self.task.valid(offsets_of(lengths), ids)
        self.lengths.frombytes(lengths[valid].tobytes())
        self.ids.frombytes(ids[np.repeat(valid, lengths)].tobytes())
        self.supports.extend(each.support for each, is_valid in zip(self.unfiltered, valid, strict=True) if is_valid)
        self.unfiltered.clear()
        if not self.task.query.maximal and len(self.supports) > self.task.query.limit:
            raise TooManyItemsets(self.task.query.limit)
        if len(self.supports) > most_listed(self.task):
            raise too_many(self.task)
