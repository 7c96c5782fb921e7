"""A window's results, batch after batch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.window.window import Window


@dataclass(frozen=True)
class Slide:
    """The window's result after one more batch, and how it differs from the one before."""

    number: int
    """The batch's number, counted from 1."""
    batch: Database
    found: Itemsets
    entered: Itemsets
    left: Itemsets
    """With the supports that they had in the window before."""


def slides(window: Window, batches: Iterable[Database], query: Query, progress: Progress = silent) -> Iterator[Slide]:
    """Add each batch as it comes, and mine the window."""
    before = None
    for number, batch in enumerate(batches, 1):
        window.add(batch, progress=progress)
        found = window.mine(progress=progress, **query.keywords())
        before = found.take(slice(0)) if before is None else before
        entered, left = found.take(found.positions_in(before) < 0), before.take(before.positions_in(found) < 0)
        yield Slide(number, batch, found, entered, left)
        before = found
