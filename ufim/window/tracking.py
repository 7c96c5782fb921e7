"""Exact slides that do not mine the window again.

The window is mined once at a floor below minsup. Each slide adds those itemsets' supports in the batches that arrive,
and subtracts them in the batches that leave. For all other itemsets there is one upper bound: it starts at the floor,
and each batch raises it by the highest support that any of them has there. While the bound is below minsup, every
frequent itemset is tracked. Once it is not, the window is mined at the floor again.
"""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ufim.mining import annotated, answer
from ufim.model import tolerances
from ufim.model.arrays import Floats, Ids, Values, is_missing
from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress
from ufim.model.query import Query
from ufim.model.task import Task

MIN_CELLS = 200_000
"""A smaller window is mined as fast as it is tracked."""
MAX_TURNOVER = 1 / 8
"""Tracking pays while a slide brings no more than this share of the window."""

_FLOORS = (0.5, 0.75, 0.9)  # as shares of minsup; the next is tried where one gives too many itemsets
_TRACKED_PER_FREQUENT, _TRACKED_ANYWAY = 6, 20_000
_SLIDES_THAT_PAY = 4
MAX_COST = 0.8
"""Of a slide, as a share of the time that mining takes. Dense data can be mined faster than it is counted."""


class Held(NamedTuple):
    """A batch in a window."""

    number: int
    batch: Database


@dataclass(frozen=True, eq=False)
class _Tracked:
    itemsets: Itemsets
    """The valid itemsets that reached the floor, as they were found."""
    supports: Floats
    """Their supports now."""
    bound: float
    """No other valid itemset has a higher support."""
    held: tuple[Held, ...]
    newest: int
    db: Database
    slides: int = 0
    seconds: float = math.inf
    """What the quickest of them took."""


class Tracker:
    """Answers the question that a window is asked slide after slide. Any other question is mined."""

    def __init__(self, decay: float | None) -> None:
        self._decay = float(decay or 1)
        self._ask(None)

    def _ask(self, query: Query | None) -> None:
        self._query = query
        self._floors: tuple[float, ...] = _FLOORS
        self._tracked: _Tracked | None = None
        self._asked_at: int | None = None
        self._frequent = self._failures = 0
        self._waiting = 1  # the first mining may load the engine, so a second is timed
        self._seconds_to_mine = math.inf

    @property
    def itemsets(self) -> Itemsets | None:
        """Those that may become frequent before the window is mined again."""
        return self._tracked.itemsets if self._tracked else None

    def answer(self, task: Task, held: Sequence[Held], newest: int, progress: Progress) -> Itemsets:
        """`task.db` holds the batches `held`, of which the last to arrive had the number `newest`."""
        if task.query != self._query:
            self._ask(task.query)
        work = "window mined"
        if not self._pays(task, held):
            self._tracked = None
        elif (
            self._tracked
            and not self._is_slow(self._tracked)
            and (slid := self._slid(self._tracked, task, held, newest, progress))
        ):
            self._tracked, work = slid, "window updated"
        else:
            self._start(task, held, newest, progress)
        if self._tracked:
            found = _frequent(self._tracked, task, progress)
        else:
            start, found = time.process_time(), answer(task, "auto", progress)
            self._seconds_to_mine = time.process_time() - start
        self._asked_at, self._frequent = newest, len(found)
        return replace(found, work={work: 1})

    def _pays(self, task: Task, held: Sequence[Held]) -> bool:
        query, cells, asked_at = task.query, len(task.db.item_ids), self._asked_at
        if asked_at is None or cells < MIN_CELLS or query.top or query.min_probability or query.maximal:
            return False
        return sum(len(each.batch.item_ids) for each in _after(held, asked_at)) <= MAX_TURNOVER * cells

    def _is_slow(self, tracked: _Tracked) -> bool:
        return tracked.slides >= 2 and tracked.seconds > MAX_COST * self._seconds_to_mine

    def _start(self, task: Task, held: Sequence[Held], newest: int, progress: Progress) -> None:
        if self._tracked:
            self._note(failed=self._tracked.slides < _SLIDES_THAT_PAY or self._is_slow(self._tracked))
            self._tracked = None
        if self._waiting:
            self._waiting -= 1
            return
        floor = self._floors[0] * task.min_count
        try:
            found = answer(Task(task.db, self._query_at(task, floor)), "auto", progress)
        except TooManyItemsets:
            self._note(failed=len(self._floors) == 1)
            self._floors = self._floors[1:] or _FLOORS
        else:
            self._tracked = _Tracked(found, found.expected_support, floor, tuple(held), newest, task.db)

    def _note(self, *, failed: bool) -> None:
        """Each failure in a row doubles the slides until the next try, so data that defeats tracking costs little."""
        self._failures = min(self._failures + 1, 7) * failed
        self._waiting = 2 ** (self._failures + 2) * failed

    def _query_at(self, task: Task, min_count: float) -> Query:
        limit = min(task.query.limit, _TRACKED_PER_FREQUENT * self._frequent + _TRACKED_ANYWAY)
        return replace(task.query, min_support=None, min_count=min_count, limit=limit)

    def _slid(
        self, old: _Tracked, task: Task, held: Sequence[Held], newest: int, progress: Progress
    ) -> _Tracked | None:
        """None if an itemset that is not tracked may have become frequent."""
        from ufim.engine import supports

        if not _keeps_items(old.db, task.db):
            return None
        start, fade = time.process_time(), self._decay ** (newest - old.newest)
        totals, bound = old.supports * fade, old.bound * fade
        for number, batch in _after(held, old.newest):
            weight = self._decay ** (newest - number)
            bound += weight * self._highest_untracked(old.itemsets, task, batch, progress)
            totals += weight * supports(batch, old.itemsets, progress)
        if bound * (1 + tolerances.SUPPORT) >= task.least_support:
            return None
        for number, batch in takewhile(lambda each: each.number < held[0].number, old.held):
            totals -= self._decay ** (newest - number) * supports(batch, old.itemsets, progress)
        seconds = min(old.seconds, time.process_time() - start)
        return _Tracked(old.itemsets, totals, bound, tuple(held), newest, task.db, old.slides + 1, seconds)

    def _highest_untracked(self, tracked: Itemsets, task: Task, batch: Database, progress: Progress) -> float:
        """A bound on the support, in this batch, of any valid itemset that is not tracked."""
        batch = batch.over(task.db.items)
        db = replace(  # the window's attributes decide what is valid
            task.db, offsets=batch.offsets, item_ids=batch.item_ids, probabilities=batch.probabilities, weights=None
        )
        # Up to a count of 1, every subset of a certain transaction would be found.
        least = max(task.min_count * len(batch) / task.db.total_weight, 1.01)
        with suppress(TooManyItemsets):
            found = answer(Task(db, self._query_at(task, least)), "auto", progress)
            return float(found.expected_support[found.positions_in(tracked) < 0].max(initial=least))
        return len(batch)


def _after(held: Sequence[Held], number: int) -> list[Held]:
    return list(takewhile(lambda each: each.number > number, reversed(held)))


def _frequent(tracked: _Tracked, task: Task, progress: Progress) -> Itemsets:
    from ufim.engine import in_order

    found = replace(tracked.itemsets, expected_support=tracked.supports).take(tracked.supports >= task.least_support)
    item_ids = _positions(found.items, task.db.items)[found.item_ids]
    return annotated(in_order(replace(found, task=task, item_ids=item_ids, notes=()), progress))


def _positions(names: tuple[str, ...], among: tuple[str, ...]) -> Ids:
    """−1 for a name that is not among them."""
    if names is among:
        return np.arange(len(names), dtype=np.int32)
    position = {name: at for at, name in enumerate(among)}
    return np.array([position.get(name, -1) for name in names], np.int32)


def _keeps_items(old: Database, new: Database) -> bool:
    """Whether all items are still there with the same attributes, so that what was valid still is, and no more."""
    ids = _positions(old.items, new.items)
    return (
        bool((ids >= 0).all())
        and old.exclusive == new.exclusive
        and old.attributes.keys() == new.attributes.keys()
        and all(_are_equal(values, new.attributes[name][ids]) for name, values in old.attributes.items())
    )


def _are_equal(ours: Values, theirs: Values) -> bool:
    return bool(((ours == theirs) | (is_missing(ours) & is_missing(theirs))).all())
