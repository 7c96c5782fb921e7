"""How large a lesson may be, and the part of larger data that is offered in its place."""

from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

import numpy as np

from ufim.model.arrays import row_of_cell
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.textbook.steps import Step, Steps

Anything = TypeVar("Anything")

MAX_NODES = 150
MAX_FRAMES = 2_000
_STEPS_IN_A_FRAME = 3


class LessonTooLarge(UfimError):
    def __str__(self) -> str:
        return (
            f"This is too much for a lesson, which shows up to {MAX_NODES} nodes and {MAX_FRAMES:,} steps. "
            "Raise the threshold, or teach from a part of the data."
        )


def at_most(limit: int, things: Iterable[Anything]) -> list[Anything]:
    """All of them, or a refusal as soon as there is one too many."""
    taken = list(islice(things, limit + 1))
    if len(taken) > limit:
        raise LessonTooLarge
    return taken


def recorded(steps: Steps, progress: Progress = silent) -> list[Step]:
    """Run an algorithm to its end, which shows how large each tree grows. A long run is refused at once."""
    most = _STEPS_IN_A_FRAME * MAX_FRAMES

    def reported() -> Steps:
        for done, step in enumerate(steps):
            progress(done / most, "Preparing the lesson")
            yield step

    return at_most(most, reported())


def excerpt(db: Database, transactions: int = 7, items: int = 5) -> Database:
    """The commonest items, in the first transactions that hold three of them or more (failing that, two or one)."""
    commonest = np.sort(np.argsort(-db.item_supports, kind="stable")[:items])
    held = np.bincount(row_of_cell(db.offsets)[np.isin(db.item_ids, commonest)], minlength=len(db))
    rows = np.argsort(-np.minimum(held, 3), kind="stable")[:transactions]
    return db.take(np.sort(rows)).over(db.names_of(commonest))
