"""The first pass over a folder: its size and its items' supports."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.progress import Progress, silent
from ufim.partitions.files import read_file


@dataclass(frozen=True)
class FileSurvey:
    name: str
    shape: str | None
    transactions: int
    items: tuple[str, ...]
    supports: Floats
    cells: Ints
    """For each item, how many transactions may hold it."""


@dataclass(frozen=True)
class FolderSurvey:
    summary: Database
    """One weighted transaction that has the whole data's size and item supports."""
    cells: Counter[str]
    """For each item, how many transactions may hold it."""
    largest_file: int
    """In cells."""
    is_certain: bool


def survey_file(path: Path, options: dict[str, Any], progress: Progress = silent) -> FileSurvey:
    db, shape = read_file(path, options, progress)
    cells = np.bincount(db.item_ids, minlength=len(db.items))
    return FileSurvey(path.name, shape, len(db), db.items, db.item_supports, cells)


def add_up(surveys: Iterable[FileSurvey]) -> FolderSurvey:
    supports: Counter[str] = Counter()
    cells: Counter[str] = Counter()
    transactions = largest = 0
    example_of_shape: dict[str, str] = {}
    for survey in surveys:
        if survey.shape and example_of_shape.setdefault(survey.shape, survey.name) and len(example_of_shape) > 1:
            shapes = " and ".join(f"{name} as {shape}" for shape, name in example_of_shape.items())
            raise UfimError(f"The files differ in shape: {shapes}. Move out what is not data, or give format=.")
        supports.update(dict(zip(survey.items, survey.supports.tolist(), strict=True)))
        cells.update(dict(zip(survey.items, survey.cells.tolist(), strict=True)))
        transactions, largest = transactions + survey.transactions, max(largest, int(survey.cells.sum()))
    means = {name: min(support / transactions, 1) for name, support in supports.items()}
    summary = replace(Database.from_transactions([means]), weights=np.array([float(transactions)]))
    return FolderSurvey(summary, cells, largest, is_certain=supports == cells)
