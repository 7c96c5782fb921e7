"""The first pass over a folder: its size and its items' supports."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ufim.formats.account import Account
from ufim.formats.detect.checks import counts_from_the_start, has_ids, recurring_ids
from ufim.formats.errors import NoTransactions
from ufim.formats.reader import Reader
from ufim.formats.transactions import database_of
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.progress import Progress, silent
from ufim.partitions.files import Part, ids_of


@dataclass(frozen=True)
class PartSurvey:
    name: str
    transactions: int
    items: tuple[str, ...]
    supports: Floats
    cells: Ints
    """For each item, how many transactions may hold it."""
    account: Account
    id_hashes: Any = None
    """Where the user has not said what an id in two files means."""
    numbers_its_own: bool = True


@dataclass(frozen=True)
class FolderSurvey:
    summary: Database
    """One weighted transaction that has the whole data's size and item supports."""
    cells: Counter[str]
    """For each item, how many transactions may hold it."""
    largest_file: int
    """In cells."""
    is_certain: bool


def survey_part(part: Part, reader: Reader, progress: Progress = silent) -> PartSurvey:
    rows, options = part.rows(reader, account := Account(), progress)
    db = database_of(rows, options, account)
    cells = np.bincount(db.item_ids, minlength=len(db.items))
    survey = PartSurvey(part.name, len(db), db.items, db.item_supports, cells, account)
    if options.ids or not has_ids(options) or not len(db):
        return survey
    ids = ids_of(rows, options).drop_nulls()
    return replace(survey, id_hashes=ids.hash_rows().unique().to_numpy(), numbers_its_own=counts_from_the_start(ids))


def add_up(surveys: Iterable[PartSurvey], account: Account) -> FolderSurvey:
    supports: Counter[str] = Counter()
    cells: Counter[str] = Counter()
    transactions = largest = 0
    hashes: dict[str, Any] = {}
    all_number_their_own = True
    for survey in surveys:
        account.add(survey.account)
        supports.update(dict(zip(survey.items, survey.supports.tolist(), strict=True)))
        cells.update(dict(zip(survey.items, survey.cells.tolist(), strict=True)))
        transactions, largest = transactions + survey.transactions, max(largest, int(survey.cells.sum()))
        hashes |= {} if survey.id_hashes is None else {survey.name: survey.id_hashes}
        all_number_their_own &= survey.numbers_its_own
    if not transactions:
        raise NoTransactions
    if not all_number_their_own:
        _check_no_id_recurs(hashes)
    means = {name: min(support / transactions, 1) for name, support in supports.items()}
    summary = replace(Database.from_transactions([means]), weights=np.array([float(transactions)]))
    return FolderSurvey(summary, cells, largest, is_certain=supports == cells)


def _check_no_id_recurs(hashes: dict[str, Any]) -> None:
    together = np.sort(np.concatenate(list(hashes.values())))
    for recurring in together[1:][together[1:] == together[:-1]][:1]:
        raise recurring_ids(*[name for name, own in hashes.items() if recurring in own][:2])
