"""A search from start to end: prepare the root, walk it on every core, and gather the results."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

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
from ufim.model.ordering import result_order
from ufim.model.progress import Progress, silent
from ufim.model.task import Task

_FIRST_GUESS = 24
_MANY = 20_000
_JUST_BELOW = 1 - 1e-8
_LISTING = "Listing the itemsets"


def search(task: Task, progress: Progress = silent) -> Itemsets:
    query = task.query
    if query.min_probability is not None and task.db.weights is not None:
        raise UfimError("min_probability counts whole transactions, so it cannot go with weighted ones.")
    with Crew(progress) as crew:
        census = take_census(task.db, crew)
        for least in _thresholds(task, census, progress):
            root = Root(task, census, least, crew)
            walkers = _walk(root, crew)
            if sum(walker.status[0].found for walker in walkers) >= (query.top or 0):
                break
        found = _gather(task, root, walkers, crew)
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return found


def _thresholds(task: Task, census: Census, progress: Progress) -> Iterator[float]:
    """Where the search starts. For `top`, guesses to fall back through: a good one spares laying out rare items."""
    top = task.query.top or 0
    supports = -np.sort(-census.supports[census.supports > 0]) if top else ()
    if top >= _MANY:
        tenth = search(Task(task.db, replace(task.query, top=top // 10)), progress).expected_support
        if len(tenth) == top // 10:
            yield tenth[-1] * (tenth[-1] / tenth[top // 100]) ** 1.2 * _JUST_BELOW
    for place in sorted({top} if top >= _MANY else {min(_FIRST_GUESS, top), top}):
        if 0 < place <= len(supports):
            yield supports[place - 1] * _JUST_BELOW
    yield task.least_support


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
    offsets = offsets_of(lengths)
    [order] = crew.map(lambda _: result_order(offsets, item_ids, supports)[: task.query.top], [0], _LISTING)
    ordered_offsets = offsets_of(lengths[order])
    ordered_ids = np.empty(ordered_offsets[-1], np.int32)

    def gather(part: tuple[int, int]) -> None:
        results.gather(offsets, item_ids, order[slice(*part)], ordered_ids[ordered_offsets[part[0]] :])

    crew.map(gather, pairwise([*range(0, len(order), 1 << 15), len(order)]), _LISTING)
    return Itemsets(task, ordered_offsets, ordered_ids, supports[order])
