"""Single values as people type them: item names and probabilities."""

import math
import re
import unicodedata
from typing import Any

from ufim.model.errors import UfimError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "-", "–", "—"})
"""What a cell of a numeric column may say when it has no value, in lower case."""

TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]+)(?:e[-+]?[0-9]+)?) ?(%?)")
_SHOWN_CHARACTERS = 60


class RowError(UfimError):
    """A mistake in one row. A reader of files turns the row into a line number."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(row, problem)
        self.row, self.problem = int(row), problem

    def __str__(self) -> str:
        return f"Row {self.row + 1}: {self.problem}"


def shown(value: Any) -> str:
    """A user's value for a message: quoted, and cut short."""
    text = name_of(value) if isinstance(value, float) and math.isfinite(value) else str(value).strip(" ")
    return f'"{text[:_SHOWN_CHARACTERS]}{"…" * (len(text) > _SHOWN_CHARACTERS)}"'


def is_absent(value: Any) -> bool:
    """Whether this is padding: None, empty text, or the NaN or NA of a frame."""
    if isinstance(value, str):
        return not value
    return value is None or type(value).__name__ == "NAType" or (value != value) is True or str(value) == "nan"


def name_of(value: Any) -> str:
    """An item's name. A whole float loses its point, as padding turns a column of integers into floats."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def tidy(name: str) -> str:
    """A name from a table or a file, without the differences that nobody can see."""
    return unicodedata.normalize("NFC", name.strip().strip("\0").replace("\N{NO-BREAK SPACE}", " "))


def number_of(value: Any) -> float | None:
    """The number that a cell holds, NaN if it is empty, and None if it holds something else.

    >>> [number_of(each) for each in (" 0,5", "85%", True, "", "abc")]
    [0.5, 0.85, 1.0, nan, None]
    """
    if is_absent(value):
        return math.nan
    if not isinstance(value, str):
        try:
            return float(value)
        except (TypeError, ValueError, OverflowError):
            return None
    text = unicodedata.normalize("NFKC", value).strip().lower().replace("−", "-")
    if match := _NUMBER.fullmatch(text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return math.nan if text in MISSING else TRUTHS.get(text)


def not_a_probability(item: Any, value: Any) -> str:
    """The complaint about a value that is no number from 0 to 1."""
    problem = f"the probability of {shown(item)} is {shown(value)}, which is not a number from 0 to 1."
    number = number_of(value)
    if number is not None and 1 < number <= 100 and "%" not in str(value):
        return f"{problem} If these are percentages, write {number:g}% or divide them by 100."
    return problem
