"""A search from start to end: prepare the root, walk it on every core, and gather the results."""

import math

import numpy as np

from ufim.engine import results, state
from ufim.engine.layout import Census, take_census
from ufim.engine.root import Root
from ufim.engine.sorting import Ragged, sort
from ufim.engine.state import Walker
from ufim.engine.threads import Crew
from ufim.engine.walking import walk
from ufim.model.arrays import Floats, offsets_of
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task

_FIRST_GUESS = 24
_MANY, _STEP = 800, 8
_JUST_BELOW = 1 - 1e-8
_LISTING = "Listing the itemsets"


def search(task: Task, progress: Progress = silent) -> Itemsets:
    query = task.query
    if query.min_probability is not None and task.db.weights is not None:
        raise UfimError("min_probability counts whole transactions, so it cannot go with weighted ones.")
    with Crew(progress) as crew:
        census = take_census(task.db, crew, task.budgets)
        if query.top is None:
            root = Root(task, census, crew, task.least_support)
            # What `maximal` prunes depends on all that was found before.
            return _gather(task, root, _walk(root, crew, 1 if query.maximal else crew.size), crew)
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
    if top >= _MANY and not estimating:
        found = _best(task, census, crew, top // _STEP, estimating=True)
        for _ in range(3 if len(found) == top // _STEP else 0):
            root = Root(task, census, crew, _extrapolated(found.expected_support, top), top)
            found = _gather(task, root, _walk(root, crew, crew.size), crew)
            if len(found) == top:
                return found
    supports = -np.sort(-census.supports[census.supports > 0])
    guesses = [supports[k - 1] * _JUST_BELOW for k in sorted({min(_FIRST_GUESS, top), top}) if k <= len(supports)]
    for least in [*guesses, task.least_support]:
        root = Root(task, census, crew, least, top, narrows=True)
        walkers = _walk(root, crew, crew.size if estimating else 1)
        if sum(walker.status[0].found for walker in walkers) >= top:
            break
    return _gather(task, root, walkers, crew)


def _extrapolated(supports: Floats, top: int) -> float:
    """A little below the support at this rank, from how much supports fell each time that the rank doubled."""
    earlier, later = -np.diff(np.log(supports[[len(supports) // 4, len(supports) // 2, -1]]))
    trend = min(max(later / (earlier or 1), 0.8), 1.0)
    doublings = math.log2(1.6 * top / len(supports))
    return max(supports[-1] * math.exp(-later * doublings * trend ** (doublings / 2)) * _JUST_BELOW, math.ulp(0))


def _walk(root: Root, crew: Crew, threads: int) -> list[Walker]:
    job, settings = root.job, root.settings[0]
    walkers = [root.new_walker() for _ in range(threads)]

    def run(index: int) -> None:
        while not walk(job, walkers[index]):
            walkers[index] = state.with_room(walkers[index], bool(settings.maximal))

    def count() -> tuple[float, str]:
        found = sum(int(walker.status[0].found) for walker in walkers)
        if found > settings.limit:
            raise TooManyItemsets(int(settings.limit))
        return job.finished.sum() / max(1, len(job.finished)), f"Mining: {found:,} itemsets so far"

    crew.map(run, range(threads), count)
    count()
    return walkers


def _gather(task: Task, root: Root, walkers: list[Walker], crew: Crew) -> Itemsets:
    bar = max(walker.status[0].bar for walker in walkers)
    logs = [(walker.log[: walker.status[0].logged], bar) for walker in walkers]
    sizes = np.array(crew.map(lambda log: results.measure_log(*log), logs, _LISTING))
    counts, cells = offsets_of(sizes[:, 0]), offsets_of(sizes[:, 1])
    unsorted = Ragged(np.zeros(counts[-1] + 1, np.int64), np.empty(cells[-1], np.int32))
    supports, keys = np.empty(counts[-1]), np.empty(counts[-1], np.int64)

    def unfold(part: int) -> None:
        path, at = np.empty(root.longest + 1, np.int64), counts[part]
        rest = Ragged(unsorted.offsets[at:], unsorted.ids)
        results.unfold(*logs[part], root.ids, path, rest, cells[part], supports[at:], keys[at:])

    crew.map(unfold, range(len(logs)), _LISTING)
    walkers.clear()  # their memory is needed now
    logs.clear()
    order, itemsets = sort(keys, unsorted, len(task.db.items), crew)
    found, top = Itemsets(task, *itemsets, supports.take(order)), root.settings[0].top
    return found[:top] if 0 < top < len(found) else found
