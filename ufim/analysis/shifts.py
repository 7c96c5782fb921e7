"""The itemsets whose share in a window differs from that in the window before it by more than chance.

Two windows in a row share most of their transactions, so "the window before" is the latest that shares none. A landmark
window has no such one, and its newest batch is compared with all the earlier ones.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ufim.analysis.p_values import q_values
from ufim.analysis.shares import Sums, difference_p_values
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.sliding import joined
from ufim.model.task import Task
from ufim.window import Slide
from ufim.window.saving import with_gaps
from ufim.window.tracking import Held

Names = tuple[str, ...]

MAX_Q = 0.01
"""Stricter than for one comparison, as a stream makes one at every slide."""


class Shift(NamedTuple):
    itemset: Names
    support: float
    support_before: float
    """Like `support`, a share of the transactions, whatever their age."""
    q_value: float

    @property
    def direction(self) -> str:
        return "rose" if self.support > self.support_before else "fell"


class ShiftDetector:
    """Tests the itemsets that are frequent, and those that have left since the window before."""

    def __init__(self, size: int | None, max_q: float = MAX_Q) -> None:
        self._size, self._max_q, self._newest = size, max_q, 0
        self._recent: deque[Held] = deque()
        self._earlier: deque[Held] = deque()
        self.left: dict[Names, int] = {}
        """Each with the number of the slide at which it left."""
        self._counted: tuple[Itemsets, Floats] | None = None
        """In a large window: itemsets whose sums are kept up, and those, by itemset, power and window."""

    @property
    def batches(self) -> list[Database]:
        """Those of both windows, which bring a new detector to the same state."""
        return with_gaps([*self._earlier, *self._recent], self._newest)

    def add(self, batch: Database) -> list[list[Database]]:
        """Slide on. Gives the batches that come, that pass into the window before, and that leave it."""
        self._newest += batch.span
        self._recent.extend([Held(self._newest, batch)] if len(batch) else [])
        passing = _pop_until(self._recent, self._newest - (self._size or 1))
        self._earlier.extend(passing)
        leaving = _pop_until(self._earlier, self._newest - 2 * self._size) if self._size else []
        return [[batch], *([each.batch for each in group] for group in (passing, leaving))]

    def after(self, slide: Slide, progress: Progress = silent) -> list[Shift]:
        """Slide on, and give the shifts, the surest first."""
        moving, counted, self._counted = self.add(slide.batch), self._counted, None
        if not self._max_q:
            return []
        entered, since = set(slide.entered), slide.number - (self._size or 1)
        self.left = {names: at for names, at in self.left.items() if at > since and names not in entered}
        self.left |= dict.fromkeys(slide.left, slide.number)
        if not (self._recent and self._earlier):
            return []
        tested = _united(slide.found, itemsets_named(list(self.left))) if self.left else slide.found
        windows = [[each.batch for each in window] for window in (self._recent, self._earlier)]
        if slide.tracked is None:
            sums = _sums(windows, tested, progress)
        else:
            if counted and (tested.positions_in(counted[0]) >= 0).all():
                changes = _sums(moving, counted[0], progress)
                self._counted = counted[0], counted[1] + changes[..., :2] - changes[..., 1:]
            else:
                itemsets = _united(tested, slide.tracked.take(slide.tracked.positions_in(tested) < 0))
                self._counted = itemsets, _sums(windows, itemsets, progress)
            sums = self._counted[1][tested.positions_in(self._counted[0])].clip(0)
        now, before = (Sums(sum(map(len, window)), *sums[..., at].T) for at, window in enumerate(windows))
        q = q_values(difference_p_values(now, before))
        shares, shares_before = now.total / now.transactions, before.total / before.transactions
        rows = np.flatnonzero(q <= self._max_q)
        rows = rows[np.lexsort((-np.abs(shares - shares_before)[rows], q[rows]))]
        return list(map(Shift, tested.take(rows), *(each[rows].tolist() for each in (shares, shares_before, q))))


def window_rows(slide: Slide, shifts: Sequence[Shift]) -> pl.DataFrame:
    """The itemsets that are frequent, have just left or are undecided, with the columns `shift` and `change`."""
    changes = pl.Series("change", ["stayed", "entered"]).gather(slide.is_new.astype(np.int64))
    frames = [slide.found.to_polars().with_columns(changes), slide.left.to_polars().with_columns(change=pl.lit("left"))]
    if slide.found.undecided is not None:
        frames.append(slide.found.undecided.to_polars().with_columns(change=pl.lit("undecided")))
    rows = pl.concat(frames, how="diagonal_relaxed")
    marks = {"itemsets": [list(each.itemset) for each in shifts], "shift": [each.direction for each in shifts]}
    marked = pl.DataFrame(marks, {"itemsets": pl.List(pl.String), "shift": pl.String})
    return rows.join(marked, on="itemsets", how="left", maintain_order="left").select(pl.exclude("change"), "change")


def itemsets_named(names: Sequence[Names]) -> Itemsets:
    """Itemsets to be counted in any data."""
    return _as_itemsets(Database.from_transactions(names))


def _as_itemsets(db: Database) -> Itemsets:
    return Itemsets(Task(db, Query(min_count=1)), db.offsets, db.item_ids, np.zeros(len(db)))


def _united(*parts: Itemsets) -> Itemsets:
    rows = [Database(each.items, each.offsets, each.item_ids, np.ones(len(each.item_ids))) for each in parts]
    return _as_itemsets(Database.concat(rows))


def _pop_until(held: deque[Held], number: int) -> list[Held]:
    popped = []
    while held and held[0].number <= number:
        popped.append(held.popleft())
    return popped


def _sums(groups: Sequence[Sequence[Database]], itemsets: Itemsets, progress: Progress) -> Floats:
    """By itemset, power and group of batches."""
    from ufim.engine import group_sums

    sizes = np.array([sum(map(len, group)) for group in groups])
    sums, filled = np.zeros((len(itemsets), 3, len(groups))), np.flatnonzero(sizes)

    def take(rows: Ints, values: Floats) -> None:
        sums[np.ix_(rows, np.arange(3), filled)] = values

    if len(itemsets) and len(filled):
        db = joined([batch for group in groups for batch in group])
        group_sums(db, itemsets, np.repeat(np.arange(len(filled)), sizes[filled]), take, progress)
    return sums
