"""A search from start to end: prepare the root, walk it on every core, and gather the results."""

import numpy as np

from ufim.engine import results, state
from ufim.engine.layout import Census, take_census
from ufim.engine.root import Root
from ufim.engine.state import Walker
from ufim.engine.threads import Crew
from ufim.engine.walking import walk
from ufim.model.arrays import offsets_of
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task

_FIRST_GUESS = 24
_LISTING = "Listing the itemsets"


def search(task: Task, progress: Progress = silent) -> Itemsets:
    query = task.query
    if query.min_probability is not None and task.db.weights is not None:
        raise UfimError("min_probability counts whole transactions, so it cannot go with weighted ones.")
    with Crew(progress) as crew:
        census = take_census(task.db, crew)
        for least in _thresholds(task, census):
            root = Root(task, census, least, crew)
            walkers = _walk(root, crew)
            if sum(walker.status[0].found for walker in walkers) >= (query.top or 0):
                break
        found = _gather(task, root, walkers, crew)
    if query.top:
        found = found[: query.top]
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return found


def _thresholds(task: Task, census: Census) -> list[float]:
    """For `top`, guesses to fall back through: a high one spares laying out the rare items."""
    if not task.query.top:
        return [task.least_support]
    supports = -np.sort(-census.supports[census.supports > 0])
    places = sorted({min(_FIRST_GUESS, task.query.top), task.query.top})
    return [*(supports[place - 1] * (1 - 1e-8) for place in places if place <= len(supports)), task.least_support]


def _walk(root: Root, crew: Crew) -> list[Walker]:
    job, settings = root.job, root.settings[0]
    # What `maximal` and `top` prune depends on all that was found before, so they walk on one thread.
    walkers = [root.new_walker() for _ in range(1 if settings.maximal or settings.top else crew.size)]

    def run(index: int) -> None:
        while not walk(job, walkers[index]):
            walkers[index] = state.with_room(walkers[index], bool(settings.maximal))

    def count() -> tuple[float, str]:
        found = sum(int(walker.status[0].found) for walker in walkers)
        if found > settings.limit:
            raise TooManyItemsets(int(settings.limit))
        return job.finished.sum() / max(1, len(job.finished)), f"Mining: {found:,} itemsets so far"

    crew.map(run, range(len(walkers)), count)
    count()
    return walkers


def _gather(task: Task, root: Root, walkers: list[Walker], crew: Crew) -> Itemsets:
    logs = [(walker.log[: walker.status[0].logged], walker.status[0].bar) for walker in walkers]
    sizes = np.array(crew.map(lambda log: results.measure_log(*log), logs, _LISTING))
    counts, cells = offsets_of(sizes[:, 0]), offsets_of(sizes[:, 1])
    lengths, item_ids, supports = np.empty(counts[-1], np.int64), np.empty(cells[-1], np.int32), np.empty(counts[-1])

    def unfold(part: int) -> None:
        path = np.empty(2 * root.longest + 2, np.int32)
        at = counts[part]
        results.unfold(*logs[part], root.ids, path, lengths[at:], item_ids[cells[part] :], supports[at:])

    crew.map(unfold, range(len(logs)), _LISTING)
    return Itemsets(task, offsets_of(lengths), item_ids, supports).in_order()
