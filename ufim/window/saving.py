"""A window's settings and batches as the parts of a `.ufim` file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import polars as pl

from ufim.formats.archive import Archive
from ufim.formats.stored_database import restored, stored
from ufim.model.database import Database
from ufim.model.sliding import joined, without_transactions
from ufim.window.tracking import Held

KIND = "stream window"


def with_gaps(held: Iterable[Held], newest: int) -> list[Database]:
    """Batches that bring a new window to the same state: an empty one stands for each gap."""
    batches, before = [], None
    for number, batch in [*held, Held(newest + 1, Database.concat([]))]:
        if before is not None and number > before + 1:
            batches.append(replace(without_transactions(batch), span=number - before - 1))
        batches.append(replace(batch, span=1))
        before = number
    return batches[:-1]


def stored_window(settings: Mapping[str, Any], batches: Sequence[Database], items: Database) -> Archive:
    """`items` is the window's database, whose attributes may have come with batches that have left."""
    details, tables = stored(Database.concat([joined(batches), without_transactions(items)]))
    rows = [(batch.name, len(batch), batch.span) for batch in batches]
    listed = pl.DataFrame(rows, {"name": pl.String, "transactions": pl.Int64, "span": pl.Int64}, orient="row")
    return Archive({"window": dict(settings), "database": details}, {**tables, "batches": listed})


def restored_batches(saved: Archive) -> list[Database]:
    """Call it inside `archive.damage_refused`."""
    db, listed = restored(saved.document["database"], saved.tables), saved.tables["batches"]
    if (listed["transactions"] < 0).any() or listed["transactions"].sum() != len(db) or (listed["span"] < 1).any():
        raise ValueError("The batches do not fit the transactions.")
    bounds = pairwise(accumulate(listed["transactions"], initial=0))
    return [
        replace(db.take(range(*rows)), name=name, span=span)
        for rows, name, span in zip(bounds, listed["name"], listed["span"], strict=True)
    ]
