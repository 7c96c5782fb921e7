"""A database that gains transactions at its end and loses them at its start, without being copied each time."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ufim.model.arrays import Floats, Ids
from ufim.model.database import Database

_ROOM = 3
"""New arrays have room for this many times the cells that are moved into them."""


@dataclass(frozen=True, eq=False)
class SlidingDatabase:
    """`db` is a view of two longer arrays, which are only ever written past its end: older views stay as they were."""

    db: Database
    item_ids: Ids
    probabilities: Floats
    end: int = 0

    @classmethod
    def empty(cls) -> SlidingDatabase:
        db = Database.from_transactions([])
        return cls(db, db.item_ids, db.probabilities)

    def slid(self, leaving: int, batch: Database) -> SlidingDatabase:
        """Without the first `leaving` transactions, and with the batch after the rest."""
        kept = _without_first(self.db, leaving)
        items = _items_of_both(kept, batch)
        renamed = items is not kept.items
        kept, batch = kept.over(items), batch.over(items)
        old, new = len(kept.item_ids), len(batch.item_ids)
        item_ids, probabilities, end = self.item_ids, self.probabilities, self.end
        if renamed or end + new > len(item_ids):
            room = _ROOM * (old + new)
            item_ids, probabilities, end = np.empty(room, np.int32), np.empty(room), old
            item_ids[:end], probabilities[:end] = kept.item_ids, kept.probabilities
        item_ids[end : end + new], probabilities[end : end + new] = batch.item_ids, batch.probabilities
        cells = slice(end - old, end + new)
        offsets = np.concatenate([kept.offsets, batch.offsets[1:] + old])
        attributes = Database.concat([kept.take(range(0)), batch.take(range(0))]).attributes
        db = Database(items, offsets, item_ids[cells], probabilities[cells], attributes)
        return SlidingDatabase(db, item_ids, probabilities, cells.stop)


def _without_first(db: Database, count: int) -> Database:
    first = db.offsets[count]
    return replace(
        db, offsets=db.offsets[count:] - first, item_ids=db.item_ids[first:], probabilities=db.probabilities[first:]
    )


def _items_of_both(kept: Database, batch: Database) -> tuple[str, ...]:
    """The names of both, less those that have left once they are the majority. `kept.items` itself if it will do."""
    if batch.items is kept.items or set(batch.items).issubset(kept.items):
        return kept.items
    if not len(kept.item_ids):
        return batch.items
    live = kept.names_of(np.flatnonzero(kept.item_supports).tolist())
    return tuple(sorted({*(live if 2 * len(live) < len(kept.items) else kept.items), *batch.items}))
