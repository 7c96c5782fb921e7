"""Mining a folder: survey its files, shuffle them into shards, and search those."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ufim.engine import support_bounds
from ufim.formats.account import Account
from ufim.formats.detect.checks import has_ids
from ufim.formats.folders import files_of, is_several
from ufim.formats.limits import check_not_forked
from ufim.formats.options import OPTION_NAMES, Options
from ufim.formats.reader import Reader
from ufim.formats.reading import described, with_account
from ufim.mining import annotated
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching
from ufim.model.words import shown
from ufim.partitions.database import ShardedDatabase
from ufim.partitions.files import File, Part, reader_for, regrouped
from ufim.partitions.searches import search
from ufim.partitions.shards import Shards, shuffle_part
from ufim.partitions.survey import add_up, survey_part
from ufim.partitions.workers import connect

LEAST_CELLS = 1_000_000
"""Smaller files are pooled into shards of about this size."""


def mine_folder(
    folder: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    scheduler: str | None = None,
    attributes: Any = None,
    name_by: str | None = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Itemsets:
    """Mine all files of a folder as one database, with about one file's worth in memory for each worker.

    A glob or a list of paths will do too. The keywords are those of `ufim.read` and `ufim.mine`, without `algorithm`.
    `scheduler` is the address of a Dask cluster whose workers see the folder.
    """
    check_not_forked()
    given = Options.of({name: keywords.pop(name) for name in OPTION_NAMES if name in keywords})
    query, paths = Query.of(keywords), files_of(folder, attributes)
    if not is_several(folder) or not all(isinstance(path, Path) for path in paths.values()):
        raise UfimError(f"{shown(folder)} is not a folder, a glob or a list of paths.")
    files = [File(name, Path(str(path))) for name, path in paths.items()]
    root = Path(os.path.commonpath([file.path.parent for file in files]))
    source = _Folder(root, files, reader_for(files, given), scheduler)
    with source.sharded(query, lambda db: described(db, attributes, given), progress) as data:
        found = annotated(replace(search(data), measure=source.probabilities))
    found = found.named_by(name_by) if name_by else found
    return replace(found, notes=(*found.task.db.notes, *found.notes))


@dataclass(frozen=True)
class _Folder:
    path: Path
    files: list[File]
    reader: Reader
    scheduler: str | None

    @contextmanager
    def sharded(
        self, query: Query, describe: Callable[[Database], Database], progress: Progress
    ) -> Iterator[ShardedDatabase]:
        with connect(self.scheduler, self.path, progress) as workers:
            account, given = Account(), self.reader.given
            is_shared = given.ids == "shared" and has_ids(self.reader.options)
            parts: Sequence[Part] = regrouped(self.files, self.reader, workers, account) if is_shared else self.files
            survey = add_up(workers.map(survey_part, parts, self.reader, "Counting items"), account)
            db = with_account(survey.summary, self.reader.options, account)
            task = Task(describe(db), query)
            reject_below, accept_from = support_bounds(task, survey.is_certain)
            kept = task.db.names_of(np.flatnonzero(task.db.item_supports >= least_reaching(reject_below)))
            count = math.ceil(sum(survey.cells[name] for name in kept) / max(survey.largest_file, LEAST_CELLS))
            shards = Shards(task, kept, len(parts), max(count, 1), workers.scratch)
            list(workers.map(shuffle_part, list(enumerate(parts)), (shards, self.reader), "Shuffling transactions"))
            yield ShardedDatabase(shards, reject_below, accept_from, workers, progress)

    def probabilities(self, found: Itemsets) -> tuple[Floats, Ints]:
        """A result's probabilities of being frequent. They are asked for after its shards are gone."""
        with self.sharded(replace(found.task.query, where=None), lambda db: db, silent) as data:
            if not np.allclose(data.supports(found), found.expected_support, rtol=1e-9, atol=0):
                raise UfimError(f'The files in "{self.path}" have changed since they were mined. Mine them again.')
            return data.probabilities(found)
