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


class Fate(StrEnum):
    """What UF-streaming makes of an itemset that is truly frequent."""

    EXACT = "Right"
    UNDER_COUNTED = "Under-counted"
    UNDECIDED = "Undecided"
    MISSED = "Missed"


@dataclass(frozen=True, eq=False)
class Losses:
    """For each itemset of `truth`: its fate, and the interval that UF-streaming gives it, or NaN."""

    truth: Itemsets
    fates: tuple[Fate, ...]
    lower: Floats
    upper: Floats
    stored: int
    """The nodes of the UF-stream."""

    def count(self, fate: Fate) -> int:
        return self.fates.count(fate)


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
    fates = tuple(_fate(*each, truth.task.least_support) for each in zip(lower, truth.expected_support, strict=True))
    return Losses(truth, fates, lower, upper, len(approximate.tree or ()))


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


def _fate(stored: float, support: float, least_support: float) -> Fate:
    if np.isnan(stored):
        return Fate.MISSED
    if stored < least_support:
        return Fate.UNDECIDED
    return Fate.EXACT if stored >= least_reaching(support) else Fate.UNDER_COUNTED
