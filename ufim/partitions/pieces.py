"""What a worker does with one file, or with one partition."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ufim.engine import search, supports
from ufim.formats import NoTransactions, read, recognise
from ufim.formats.sources import content_of
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching

_ARRAYS = ("offsets", "item_ids", "probabilities")


@dataclass(frozen=True)
class File:
    number: int
    path: Path
    options: dict[str, Any]

    def load(self, progress: Progress) -> tuple[Database, str | None]:
        """Its transactions, and their shape if it has any."""
        try:
            content = content_of(self.path, self.options.get("encoding"))
            return read(content, progress=progress, **self.options), recognise(content, **self.options).shape
        except NoTransactions:
            return Database.from_transactions([]), None
        except UfimError as error:
            raise UfimError(f"{self.path.name}: {error}") from None


@dataclass(frozen=True)
class Survey:
    name: str
    shape: str | None
    transactions: int
    items: tuple[str, ...]
    supports: Floats
    cells: Ints


@dataclass(frozen=True)
class Plan:
    task: Task
    """On a summary of all the data."""
    frequent: tuple[str, ...]
    files: int
    partitions: int
    scratch: Path


def survey(file: File, _: None, progress: Progress = silent) -> Survey:
    db, shape = file.load(progress)
    cells = np.bincount(db.item_ids, minlength=len(db.items))
    return Survey(file.path.name, shape, len(db), db.items, db.item_supports, cells)


def deal(file: File, plan: Plan, progress: Progress = silent) -> None:
    """Deal a file's transactions out at random, so that each partition resembles the whole however skewed files are."""
    db = file.load(progress)[0].over(plan.frequent)
    order = np.random.default_rng(file.number).permutation(len(db))
    hands = (
        db.take(order[(hand + file.number) % plan.partitions :: plan.partitions]) for hand in range(plan.partitions)
    )
    arrays: dict[str, Any] = {f"{name}{at}": getattr(hand, name) for at, hand in enumerate(hands) for name in _ARRAYS}
    draft = plan.scratch / f"{secrets.token_hex(8)}.npz"  # a worker that dies leaves no half of a file
    np.savez(draft, **arrays)
    draft.replace(plan.scratch / f"{file.number}.npz")


def candidates(number: int, plan: Plan, progress: Progress = silent) -> Itemsets:
    """What is frequent overall reaches its share of the threshold in at least one partition."""
    db, task = _partition(number, plan), plan.task
    share = least_reaching(task.min_count * len(db) / task.db.total_weight)
    if not share:
        return Itemsets.from_pairs(task, [])
    return replace(search(Task(db, replace(task.query, min_count=share)), progress), task=task)


def count(number: int, shared: tuple[Plan, Itemsets], progress: Progress = silent) -> Floats:
    plan, union = shared
    return supports(_partition(number, plan), union, progress)


def _partition(number: int, plan: Plan) -> Database:
    hands = []
    for file in range(plan.files):
        with np.load(plan.scratch / f"{file}.npz") as arrays:
            hands.append(Database(plan.frequent, *(arrays[f"{name}{number}"] for name in _ARRAYS)))
    return replace(Database.concat(hands).over(plan.task.db.items), attributes=plan.task.db.attributes)
