"""Detections that someone has checked: a score, whether it was right, and perhaps the item."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from ufim.formats.attributes import side_table
from ufim.formats.detect.words import candidates, word_of
from ufim.formats.errors import NoTransactions
from ufim.formats.rows import error_at, user_columns
from ufim.formats.values import name_of, number_of, texts, tidy
from ufim.model.calibration import Checked
from ufim.model.errors import UfimError
from ufim.model.words import shown

_VERDICT_COLUMN = re.compile(r"(is)?(correct|right|valid|confirmed|present|true|truth|truepositive|tp|verdict|outcome)")
_VERDICTS = {"correct": 1.0, "right": 1.0, "tp": 1.0, "incorrect": 0.0, "wrong": 0.0, "fp": 0.0}
_NEEDED = 'a column "score" (or "confidence"), and one "correct" with yes and no, or 1 and 0'


class _BadRow(UfimError):
    def __init__(self, row: int, problem: str) -> None:
        super().__init__(f"Checked detection {row + 1:,}: {problem}")
        self.row, self.problem = row, problem


def read_checked(source: Any, items: Iterable[str] = ()) -> Checked:
    """From a file or a frame. Its column of items is the one that names most of `items`."""
    try:
        table = side_table(source, None)
    except NoTransactions:
        raise UfimError(f"The table of checked detections is empty. It needs {_NEEDED}.") from None
    names = user_columns(table)
    scores = candidates("probability", names)
    verdicts = [name for name in names if _VERDICT_COLUMN.fullmatch(word_of(name))]
    if len(scores) != 1 or len(verdicts) != 1:
        raise UfimError(f"Checked detections need exactly {_NEEDED}. The columns are: {', '.join(names)}.")
    columns, known = (
        {name: tidy(texts(table[name]).fill_null("")) for name in names},
        pl.Series(list(items), dtype=pl.String),
    )
    others = [name for name in names if name not in (*scores, *verdicts)]
    matches = {name: int(columns[name].is_in(known.implode()).sum()) for name in [*candidates("item", others), *others]}
    item = max(matches, key=matches.__getitem__) if any(matches.values()) else None
    try:
        return checked_of(columns[scores[0]], columns[verdicts[0]], columns[item] if item else None)
    except _BadRow as error:
        raise error_at(table, error.row, error.problem) from None


def checked_of(scores: Any, correct: Any, items: Any = None) -> Checked:
    """From lists of equal length. A detection without a verdict is not yet checked, and is left out."""
    given = [scores, correct] if items is None else [scores, correct, items]
    lists = [list(each) for each in given if isinstance(each, Iterable) and not isinstance(each, str | bytes)]
    if len(lists) < len(given) or len(set(map(len, lists))) > 1:
        raise UfimError("The scores, whether each was correct, and any items must be lists of the same length.")
    numbers = np.array([number_of(score) for score in lists[0]], float)
    verdicts = np.array([_VERDICTS.get(str(each).lower(), number_of(each, ticks=True)) for each in lists[1]], float)
    rows = np.flatnonzero(~np.isnan(verdicts))
    for row in rows[~((numbers[rows] >= 0) & (numbers[rows] <= 1))][:1]:
        raise _BadRow(row, f"the score {shown(lists[0][row])} is not a number from 0 to 1.")
    # An x is a tick in a table of presence, but a cross in a list of verdicts.
    is_clear = np.isin(verdicts, (0, 1)) & np.array([each not in ("x", "X") for each in map(str, lists[1])], bool)
    for row in rows[~is_clear[rows]][:1]:
        raise _BadRow(row, f"{shown(lists[1][row])} does not say whether it was correct. Write yes or no.")
    if len(set(verdicts[rows])) < 2:
        raise UfimError("A calibration needs some detections that were checked as correct, and some as wrong.")
    return Checked(numbers[rows], verdicts[rows], None if items is None else [name_of(lists[2][row]) for row in rows])
