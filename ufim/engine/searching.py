"""A search from start to end: prepare the root, walk it on every core, and gather the results."""

import math

import numpy as np

from ufim.engine import state
from ufim.engine.layout import Census, take_census
from ufim.engine.listing import listed
from ufim.engine.root import Root
from ufim.engine.threads import Crew
from ufim.engine.walking import walk
from ufim.model.arrays import Floats
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task

_FIRST_GUESS = 24
_MANY, _STEP = 800, 8
_JUST_BELOW = 1 - 1e-8


def search(task: Task, progress: Progress = silent) -> Itemsets:
    query = task.query
    if query.min_probability is not None and task.db.weights is not None:
        raise UfimError("min_probability counts whole transactions, so it cannot go with weighted ones.")
    with Crew(progress) as crew:
        census = take_census(task.db, crew, task.budgets)
        if query.top is None:
            root = Root(task, census, crew, task.least_support)
            # What `maximal` prunes depends on all that was found before.
            return _mined(task, root, crew, 1 if query.maximal else crew.size)
        try:
            found = _best(task, census, crew, min(query.top, query.limit + 1))
        except TooManyItemsets as flood:
            raise UfimError(
                f"More than {flood.limit:,} itemsets tie for a place in the top, or nearly do. "
                "Lower top or min_len, or ask for maximal itemsets instead."
            ) from None
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return found


def _best(task: Task, census: Census, crew: Crew, top: int, estimating: bool = False) -> Itemsets:
    """A search that starts too high finds too few, and is run again. A large top starts from a smaller one's supports.

    Narrowing on several threads makes the last digits depend on timing, so only an estimate may do that.
    """

    def starting_at(least: float, *, narrows: bool) -> Itemsets:
        root = Root(task, census, crew, least, top, narrows)
        return _mined(task, root, crew, 1 if narrows and not estimating else crew.size)

    if top >= _MANY and not estimating:
        found = _best(task, census, crew, top // _STEP, estimating=True)
        for _ in range(3 if len(found) == top // _STEP else 0):
            if len(found := starting_at(_extrapolated(found.expected_support, top), narrows=False)) == top:
                return found
    supports = -np.sort(-census.supports[census.supports > 0])
    guesses = [supports[k - 1] * _JUST_BELOW for k in sorted({min(_FIRST_GUESS, top), top}) if k <= len(supports)]
    for least in [*guesses, task.least_support]:
        if len(found := starting_at(least, narrows=True)) >= top:
            break
    return found


def _extrapolated(supports: Floats, top: int) -> float:
    """A little below the support at this rank, from how much supports fell each time that the rank doubled."""
    earlier, later = -np.diff(np.log(supports[[len(supports) // 4, len(supports) // 2, -1]]))
    trend = min(max(later / (earlier or 1), 0.8), 1.0)
    doublings = math.log2(1.6 * top / len(supports))
    return max(supports[-1] * math.exp(-later * doublings * trend ** (doublings / 2)) * _JUST_BELOW, math.ulp(0))


def _mined(task: Task, root: Root, crew: Crew, threads: int) -> Itemsets:
    itemsets, supports = listed(*_walk(root, crew, threads), root, len(task.db.items), crew)
    return Itemsets(task, *itemsets, supports)


def _walk(root: Root, crew: Crew, threads: int) -> tuple[list[state.Records], int]:
    """The threads' logs, and the bar that a result must reach."""
    job, settings = root.job, root.settings[0]
    walkers = [root.new_walker() for _ in range(threads)]
    logs = []

    def run(index: int) -> None:
        status = walkers[index].status[0]
        while not walk(job, walker := walkers[index]):
            if status.wanted_log > len(walker.log):
                logs.append(walker.log[: status.logged])
                walker = state.with_new_log(walker)
            walkers[index] = state.with_room(walker, settings)
        logs.append(walker.log[: status.logged])

    def count_within_limit() -> int:
        found = sum(int(walker.status[0].found) for walker in walkers)
        if found > settings.limit:
            raise TooManyItemsets(int(settings.limit))
        return found

    def doing() -> tuple[float, str]:
        return job.finished.sum() / max(1, len(job.finished)), f"Mining: {count_within_limit():,} itemsets so far"

    crew.map(run, range(threads), doing)
    count_within_limit()
    return logs, max(walker.status[0].bar for walker in walkers)
