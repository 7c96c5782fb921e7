"""A database that gains transactions at its end and loses them at its start, without being copied each time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ufim.model.arrays import Values
from ufim.model.database import Database

_ROOM = 2
"""A new array has room for this many times the values that are moved into it."""

_JOINED_AT_ONCE = 32


@dataclass(frozen=True, eq=False)
class _Queue:
    """A stretch of a longer array, which is only ever written past the stretch's end: older views stay as they were."""

    array: Values
    start: int
    end: int

    @classmethod
    def of(cls, values: Values) -> _Queue:
        return cls(values, 0, len(values))

    @property
    def values(self) -> Values:
        return self.array[self.start : self.end]

    def without_first(self, count: int) -> _Queue:
        return replace(self, start=self.start + count)

    def extended(self, values: Values) -> _Queue:
        array, start, end = self.array, self.start, self.end
        if end + len(values) > len(array):
            array, start, end = np.empty(_ROOM * (end - start + len(values)), array.dtype), 0, end - start
            array[:end] = self.values
        array[end : end + len(values)] = values
        return _Queue(array, start, end + len(values))


@dataclass(frozen=True, eq=False)
class SlidingDatabase:
    db: Database
    offsets: _Queue
    """Counted from the first cell that was ever added."""
    item_ids: _Queue
    probabilities: _Queue
    live_items: int = 0
    """How many items there were when those that have left were last dropped."""

    @classmethod
    def empty(cls) -> SlidingDatabase:
        db = Database.concat([])
        return cls(db, _Queue.of(db.offsets), _Queue.of(db.item_ids), _Queue.of(db.probabilities))

    def slid(self, leaving: int, batches: Sequence[Database]) -> SlidingDatabase:
        """With the batches at its end, and then without its first `leaving` transactions."""
        batch, items, item_ids = joined(batches), self.db.items, self.item_ids
        if batch.items is not items and not set(batch.items).issubset(items):
            items = tuple(sorted({*items, *batch.items})) if items else batch.items
            item_ids = _Queue.of(self.db.over(items).item_ids)
        batch = batch.over(items)
        offsets = self.offsets.extended(batch.offsets[1:] + self.offsets.values[-1]).without_first(leaving)
        first = offsets.values[0]
        cells = int(first - self.offsets.values[0])
        item_ids = item_ids.extended(batch.item_ids).without_first(cells)
        probabilities = self.probabilities.extended(batch.probabilities).without_first(cells)
        db = replace(
            Database.concat([without_transactions(self.db).over(items), without_transactions(batch)]),
            offsets=offsets.values - first if first else offsets.values,
            item_ids=item_ids.values,
            probabilities=probabilities.values,
        )
        slid = SlidingDatabase(db, offsets, item_ids, probabilities, self.live_items)
        return slid._without_past_items(batches[-1].items)

    def _without_past_items(self, kept: tuple[str, ...]) -> SlidingDatabase:
        """Each time that the names have doubled, those that neither occur nor are `kept` are dropped."""
        db = self.db
        if len(db.items) <= 2 * self.live_items:
            return self
        live = db.names_of(np.flatnonzero(np.bincount(db.item_ids)).tolist())
        if len(items := tuple(sorted({*live, *kept}))) == len(db.items):
            return replace(self, live_items=len(items))
        item_ids = db.over(items).item_ids
        db = replace(
            without_transactions(db).over(items), offsets=db.offsets, item_ids=item_ids, probabilities=db.probabilities
        )
        return replace(self, db=db, item_ids=_Queue.of(item_ids), live_items=len(items))


def without_transactions(db: Database) -> Database:
    """Only its items, and what is known about them."""
    return replace(Database.concat([]), items=db.items, attributes=db.attributes, exclusive=db.exclusive)


def joined(batches: Sequence[Database]) -> Database:
    """`Database.concat`, in rounds, so that many batches with new names are not each matched against all names."""
    while len(batches) > _JOINED_AT_ONCE:
        starts = range(0, len(batches), _JOINED_AT_ONCE)
        batches = [Database.concat(batches[at : at + _JOINED_AT_ONCE]) for at in starts]
    return batches[0] if len(batches) == 1 else Database.concat(batches)
