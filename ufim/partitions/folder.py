"""Mining a folder: survey its files, shuffle them into shards, and search those."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ufim.engine import support_bounds
from ufim.formats import add_attributes
from ufim.mining import annotated
from ufim.model.arrays import Floats, Ints
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching
from ufim.partitions.database import ShardedDatabase
from ufim.partitions.files import READING_OPTIONS, data_files
from ufim.partitions.searches import search
from ufim.partitions.shards import Shards, shuffle_file
from ufim.partitions.survey import add_up, survey_file
from ufim.partitions.workers import connect

LEAST_CELLS = 1_000_000
"""Smaller files are pooled into shards of about this size."""


def mine_folder(
    folder: str | PathLike[str],
    *,
    scheduler: str | None = None,
    attributes: Any = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Itemsets:
    """Mine all files of a folder as one database, with about one file's worth in memory for each worker.

    Each file holds whole transactions. The keywords are those of `ufim.read` and `ufim.mine`, without `algorithm`.
    `scheduler` is the address of a Dask cluster whose workers see the folder.
    """
    options = {name: keywords.pop(name) for name in READING_OPTIONS if name in keywords}
    query, path = Query.of(keywords), Path(folder).expanduser().absolute()
    source = _Folder(path, data_files(path, attributes), options, scheduler)
    with source.sharded(query, attributes, progress) as data:
        return annotated(replace(search(data), measure=source.probabilities))


@dataclass(frozen=True)
class _Folder:
    path: Path
    files: list[Path]
    options: dict[str, Any]
    scheduler: str | None

    @contextmanager
    def sharded(self, query: Query, attributes: Any, progress: Progress) -> Iterator[ShardedDatabase]:
        with connect(self.scheduler, self.path, progress) as workers:
            survey = add_up(workers.map(survey_file, self.files, self.options, "Counting items"))
            task = Task(add_attributes(survey.summary, attributes, encoding=self.options.get("encoding")), query)
            reject_below, accept_from = support_bounds(task, survey.is_certain)
            kept = task.db.names_of(np.flatnonzero(task.db.item_supports >= least_reaching(reject_below)))
            count = math.ceil(sum(survey.cells[name] for name in kept) / max(survey.largest_file, LEAST_CELLS))
            shards = Shards(task, kept, len(self.files), max(count, 1), workers.scratch)
            numbered = list(enumerate(self.files))
            list(workers.map(shuffle_file, numbered, (shards, self.options), "Shuffling transactions"))
            yield ShardedDatabase(shards, reject_below, accept_from, workers, progress)

    def probabilities(self, found: Itemsets) -> tuple[Floats, Ints]:
        """A result's probabilities of being frequent. They are asked for after its shards are gone."""
        with self.sharded(replace(found.task.query, where=None), None, silent) as data:
            if not np.allclose(data.supports(found), found.expected_support, rtol=1e-9, atol=0):
                raise UfimError(f'The files in "{self.path}" have changed since they were mined. Mine them again.')
            return data.probabilities(found)
