"""UF-streaming beside the exact answer: what it loses, and what immediate mining costs."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.tolerances import least_reaching
from ufim.textbook.steps import NODES, SUPPORTS
from ufim.window import Window

SECONDS = "seconds"
COSTS = (SUPPORTS, NODES, SECONDS)


class Accuracy(StrEnum):
    """How well UF-streaming reports an itemset that is truly frequent."""

    EXACT = "Right"
    UNDER_COUNTED = "Under-counted"
    UNDECIDED = "Undecided"
    MISSED = "Missed"


@dataclass(frozen=True, eq=False)
class Losses:
    """For each itemset of `truth`: its accuracy, and the interval that UF-streaming gives it, or NaN."""

    truth: Itemsets
    accuracies: tuple[Accuracy, ...]
    lower: Floats
    upper: Floats
    stored: int
    """The nodes of the UF-stream."""

    def count(self, accuracy: Accuracy) -> int:
        return self.accuracies.count(accuracy)


def losses(
    batches: Sequence[Database], size: int, query: Query, pre_minsup: Mapping[str, float], progress: Progress = silent
) -> Losses:
    """Compare the window after the last of these batches. `pre_minsup` is a keyword of `Window`."""
    exact, approximate = Window(size), Window.for_query(query, size, algorithm="uf-streaming", **pre_minsup)
    for batch in batches[-size:]:
        exact.add(batch)
        approximate.add(batch, progress=progress)
    truth, found = (window.mine(progress=progress, **query.keywords()) for window in (exact, approximate))
    lower, upper = np.full((2, len(truth)), np.nan)
    for part in filter(None, (found, found.undecided)):
        places = truth.positions_in(part)
        lower[places >= 0] = part.expected_support[places[places >= 0]]
        upper[places >= 0] = part.extra["upper_bound"][places[places >= 0]]
    accuracies = tuple(
        _accuracy(*each, truth.task.least_support) for each in zip(lower, truth.expected_support, strict=True)
    )
    return Losses(truth, accuracies, lower, upper, len(approximate.tree or ()))


def running_costs(
    batches: Sequence[Database], window: Window, query: Query, every: int, progress: Progress = silent
) -> dict[str, list[float]]:
    """The work done up to each batch, when an answer is asked for after every so many, and after the last."""
    costs: dict[str, list[float]] = {name: [] for name in COSTS}
    start = time.thread_time()
    for number, batch in enumerate(batches, 1):

        def report(share: float, doing: str, number: int = number) -> None:
            progress((number - 1) / len(batches), f"{window.algorithm}, batch {number}: {doing}")

        window.add(batch, progress=report)
        if number % every == 0 or number == len(batches):
            window.mine(progress=report, **query.keywords())
        for name, values in costs.items():
            values.append(time.thread_time() - start if name == SECONDS else window.work[name])
    return costs


def _accuracy(stored: float, support: float, least_support: float) -> Accuracy:
    if np.isnan(stored):
        return Accuracy.MISSED
    if stored < least_support:
        return Accuracy.UNDECIDED
    return Accuracy.EXACT if stored >= least_reaching(support) else Accuracy.UNDER_COUNTED
