"""Two exact passes over partitions: mine each at its share of the threshold, then count the candidates in all."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ufim.engine import in_order
from ufim.formats import add_attributes
from ufim.mining import annotated
from ufim.model.arrays import offsets_of
from ufim.model.database import Database
from ufim.model.errors import TooManyItemsets, UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.maximal import maximal_among
from ufim.model.progress import Progress, silent
from ufim.model.query import DEFAULT_LIMIT, Query
from ufim.model.task import Task
from ufim.partitions import pieces
from ufim.partitions.listing import data_files
from ufim.partitions.pieces import File, Plan, Survey
from ufim.partitions.workers import hired

_READING = ("transaction", "item", "probability", "batch", "format", "encoding")
LEAST_CELLS = 1_000_000
"""Smaller files are pooled into partitions of about this size."""
_LEAST_SHARE = 8  # transactions; at a lower threshold, chance alone floods a partition with candidates


def mine_folder(
    folder: str | PathLike[str],
    *,
    scheduler: str | None = None,
    attributes: Any = None,
    progress: Progress = silent,
    **keywords: Any,
) -> Itemsets:
    """Mine all files of a folder as one database, with about one file's worth in memory for each worker.

    Each file holds whole transactions. The keywords are those of `ufim.read` and `ufim.mine`, without `top`,
    `min_probability` and `algorithm`. `scheduler` is the address of a Dask cluster whose workers see the folder.
    """
    options = {name: keywords.pop(name) for name in _READING if name in keywords}
    query, folder = Query.of(keywords), Path(folder).expanduser().absolute()
    if query.top is not None or query.min_probability is not None:
        refused = "top" if query.top else "min_probability"
        raise UfimError(f"A folder cannot be mined with {refused}: only expected support adds up over its parts.")
    files = [File(number, path, options) for number, path in enumerate(data_files(folder, attributes))]
    with hired(scheduler, folder, progress) as workers:
        summary, cells, largest = _summed(workers.map(pieces.survey, files, None, "Counting items"))
        task = Task(add_attributes(summary, attributes, encoding=options.get("encoding")), query)
        frequent = summary.names_of(np.flatnonzero(summary.item_supports >= task.least_support))
        if not frequent:
            return annotated(Itemsets.from_pairs(task, []))
        wanted = math.ceil(sum(cells[name] for name in frequent) / max(largest, LEAST_CELLS))
        partitions = range(max(1, min(wanted, int(task.min_count / _LEAST_SHARE))))
        most = 2 * max(query.limit, DEFAULT_LIMIT)
        everything = replace(query, min_support=None, min_count=task.min_count, maximal=False, limit=most)
        plan = Plan(Task(task.db, everything), frequent, len(files), len(partitions), workers.scratch)
        list(workers.map(pieces.deal, files, plan, "Shuffling transactions"))
        union = reduce(_united, workers.map(pieces.candidates, partitions, plan, "Mining partitions"))
        supports = reduce(np.add, workers.map(pieces.count, partitions, (plan, union), "Counting candidates"))
    work = {"partitions": len(partitions), "candidates": len(union)}
    found = replace(union, task=task, expected_support=supports, work=work).take(supports >= task.least_support)
    if query.maximal:
        found = found.take(maximal_among(found, progress))
    if len(found) > query.limit:
        raise TooManyItemsets(query.limit)
    return annotated(in_order(found, progress))


def _summed(surveys: Iterable[Survey]) -> tuple[Database, Counter[str], int]:
    """One weighted transaction with the whole data's size and item supports; each item's cells; the largest file's."""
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
    return replace(Database.from_transactions([means]), weights=np.array([float(transactions)])), cells, largest


def _united(union: Itemsets, more: Itemsets) -> Itemsets:
    new = more.take(more.positions_in(union) < 0)
    if len(union) + len(new) > union.task.query.limit:
        raise TooManyItemsets(union.task.query.limit)
    offsets = offsets_of(np.r_[union.lengths, new.lengths])
    return Itemsets(union.task, offsets, np.r_[union.item_ids, new.item_ids], np.zeros(len(offsets) - 1))
