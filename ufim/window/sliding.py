"""A window's results, batch after batch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ufim.model.arrays import Mask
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
    is_new: Mask
    """Which of them have entered."""
    left: Itemsets
    """With the supports that they had in the window before."""
    tracked: Itemsets | None
    """In a large window: the itemsets that may be frequent in the next few."""

    @property
    def entered(self) -> Itemsets:
        return self.found.take(self.is_new)


class Slider:
    """Adds batches to a window, and asks it the same question after each."""

    def __init__(self, window: Window, query: Query) -> None:
        self.window, self.query, self.number = window, query, 0
        self._found: Itemsets | None = None

    def resume(self, number: int) -> None:
        """Take the window as it is for the state after so many batches."""
        self.number, self._found = (
            number,
            self.window.mine(**self.query.keywords()) if len(self.window.database) else None,
        )

    def add(self, batch: Database, progress: Progress = silent) -> Slide:
        self.window.add(batch, progress=progress)
        self.number += 1
        found = self.window.mine(progress=progress, **self.query.keywords())
        before, self._found = found.take(slice(0)) if self._found is None else self._found, found
        places, stays = found.positions_in(before), np.zeros(len(before), bool)
        stays[places[places >= 0]] = True
        return Slide(self.number, batch, found, places < 0, before.take(~stays), self.window.tracker.itemsets)


def slides(window: Window, batches: Iterable[Database], query: Query, progress: Progress = silent) -> Iterator[Slide]:
    """Add each batch as it comes, and mine the window."""
    slider = Slider(window, query)
    return (slider.add(batch, progress) for batch in batches)
