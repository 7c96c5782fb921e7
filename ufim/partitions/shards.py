"""A folder's transactions, shuffled into shards on disk that each fit in memory."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ufim.engine import search
from ufim.formats.account import Account
from ufim.formats.reader import Reader
from ufim.formats.transactions import database_of
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.partitions.files import Part

_ARRAYS = ("offsets", "item_ids", "probabilities")


@dataclass(frozen=True)
class Shards:
    """What a worker needs to write and read them. Each data file becomes one archive, with a slice for every shard."""

    task: Task
    """The question, on a summary of all the data."""
    kept_items: tuple[str, ...]
    """Those that may be frequent. No other is stored."""
    files: int
    count: int
    scratch: Path

    def load(self, numbers: Sequence[int]) -> Database:
        """These shards as one database, over the items of the whole folder."""
        slices = []
        for file in range(self.files):
            with np.load(self.scratch / f"{file}.npz") as arrays:
                slices += [Database(self.kept_items, *(arrays[f"{name}{at}"] for name in _ARRAYS)) for at in numbers]
        whole = self.task.db
        return replace(
            Database.concat(slices).over(whole.items), attributes=whole.attributes, exclusive=whole.exclusive
        )


# What workers run. Each function takes its own piece of the work, then what all pieces share.


def shuffle_part(numbered: tuple[int, Part], shared: tuple[Shards, Reader], progress: Progress = silent) -> None:
    """Spread a file's transactions at random, so that each shard resembles the whole however skewed the files are."""
    (number, part), (shards, reader) = numbered, shared
    db = database_of(*part.rows(reader, Account(), progress), Account())
    db = db.with_exclusive(shards.task.db.exclusive).over(shards.kept_items)
    order = np.random.default_rng(number).permutation(len(db))
    slices = (db.take(order[(at + number) % shards.count :: shards.count]) for at in range(shards.count))
    arrays: dict[str, Any] = {f"{name}{at}": getattr(each, name) for at, each in enumerate(slices) for name in _ARRAYS}
    draft = shards.scratch / f"{secrets.token_hex(8)}.npz"  # a worker that dies leaves no half of a file
    np.savez(draft, **arrays)
    draft.chmod(0o644)  # for workers under other accounts; the scratch folder keeps everyone else out
    draft.replace(shards.scratch / f"{number}.npz")


def mine_partition(numbers: Sequence[int], shared: tuple[Shards, Query], progress: Progress = silent) -> Itemsets:
    shards, query = shared
    return replace(search(Task(shards.load(numbers), query), progress), task=shards.task)


def measure_shard(number: int, shared: tuple[Shards, Callable[..., Any], Itemsets], progress: Progress = silent) -> Any:
    """Apply one of the engine's functions of a database and itemsets, such as `supports`."""
    shards, measure, itemsets = shared
    return measure(shards.load([number]), itemsets, progress)
