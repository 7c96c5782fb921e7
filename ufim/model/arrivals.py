"""Batches cut from transactions as they arrive, in that order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ufim.model.batches import cut
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.times import as_times

_LATE = "Some transactions arrived after later ones. Each went into the batch that was open."


@dataclass(frozen=True)
class Piece:
    """The transactions that have just arrived."""

    db: Database
    unfinished: bool = False
    """The last one shows where a batch ends, but may lack items yet. It comes again with the next piece."""


def cut_arriving(
    pieces: Iterable[Piece], size: int | None, period: str | None, window: int | None
) -> Iterator[Database]:
    """Each batch as soon as it is full, or the next has begun. Notes on the pieces ride on the next batch."""
    waiting: list[Database] = []
    notes: dict[str, str] = {}
    told = count = 0

    def release(db: Database, keep_last: bool) -> Iterator[Database]:
        nonlocal told, count, waiting
        batches = cut(db, size, period, window)
        done = len(batches) - keep_last
        waiting = [_own_items(batch) for batch in batches[done:]]
        for at in range(done):
            count += 1
            batch = batches[at].with_notes(*list(notes.values())[told:])
            told = len(notes)
            yield replace(batch, name=str(count)) if size else batch

    for piece in pieces:
        for note in piece.db.notes:
            notes.setdefault(note[:20], note)  # one of each kind, however long the stream runs
        if not len(piece.db):
            continue
        waiting.append(piece.db)
        held = sum(map(len, waiting))
        if size is None:
            db, late = _never_earlier(waiting, period)
            notes |= {_LATE: _LATE} if late else {}
            yield from release(db, keep_last=True)
        elif held - piece.unfinished >= size:
            yield from release(Database.concat(waiting), keep_last=piece.unfinished or held % size > 0)
        if piece.unfinished:
            waiting[-1] = waiting[-1].take(range(len(waiting[-1]) - 1))
    if any(map(len, waiting)):
        yield from release(Database.concat(waiting) if size else _never_earlier(waiting, period)[0], keep_last=False)


def _own_items(db: Database) -> Database:
    """Without the names of earlier batches, which would pile up in a stream that keeps bringing new ones."""
    return db.over(db.names_of(np.unique(db.item_ids)))


def _never_earlier(parts: list[Database], period: str | None) -> tuple[Database, bool]:
    """The parts as one, with batch keys that never fall, and whether any had to be raised."""
    each = [part.batch_keys for part in parts if part.batch_keys is not None]
    if len(each) < len(parts) or any(keys.has_nulls() for keys in each):
        raise UfimError("A transaction has no batch or time. Give a batch size, or name a column with batch=.")
    frames = [(as_times(keys) if period else keys).to_frame("key") for keys in each]
    keys = pl.concat(frames, how="vertical_relaxed").to_series()
    if keys.dtype == pl.String:  # a name that comes back belongs to a batch that is over
        raised = keys.zip_with(keys.is_first_distinct(), keys.clear(len(keys))).forward_fill()
    else:
        raised = keys.cum_max()
    return replace(Database.concat(parts), batch_keys=raised), not raised.equals(keys)
