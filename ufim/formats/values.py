"""Names and numbers as people type them, one at a time and as whole columns."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
import polars as pl

from ufim.model.arrays import Floats, Ids
from ufim.model.words import shown

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "?", "-", "–", "—"})
"""What a cell of a numeric column may say when it has no value, in lower case."""

TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
TICKS = ({"y": 1.0, "n": 0.0}, {"t": 1.0, "f": 0.0}, {"x": 1.0}, {"✓": 1.0, "✔": 1.0, "✗": 0.0, "✘": 0.0})
"""Ways to mark presence by one letter. Letters are names too, so a column must keep to one of them."""

_TRUTHS_AND_TICKS = TRUTHS | {letter: value for style in TICKS for letter, value in style.items()}
_NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]+)(?:e[-+]?[0-9]+)?) ?(%?)")


def is_absent(value: Any) -> bool:
    """Whether this is padding: None, empty text, or the NaN or NA of a frame."""
    if isinstance(value, str):
        return not value
    return value is None or type(value).__name__ == "NAType" or (value != value) is True or str(value) == "nan"


def name_of(value: Any) -> str:
    """An item's name. A whole float loses its point, as padding turns a column of integers into floats."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(int(value)) if isinstance(value, float | np.floating) and float(value).is_integer() else str(value)


def number_of(value: Any, ticks: bool = False) -> float:
    """The number that a cell holds: NaN if it is empty, and infinity if it holds something else.

    >>> [number_of(each) for each in (" 0,5", "85%", True, "", "abc")]
    [0.5, 0.85, 1.0, nan, inf]
    """
    if is_absent(value):
        return math.nan
    if not isinstance(value, str):
        try:
            return float(str(value) if isinstance(value, np.floating) else value)  # a float32's 0.7 is 0.7
        except (TypeError, ValueError, OverflowError):
            return math.inf
    text = unicodedata.normalize("NFKC", value).strip().lower().replace("−", "-")
    if match := _NUMBER.fullmatch(text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return math.nan if text in MISSING else (_TRUTHS_AND_TICKS if ticks else TRUTHS).get(text, math.inf)


def not_a_probability(item: Any, value: Any) -> str:
    """The complaint about a value that is no number from 0 to 1."""
    problem = (
        f"the probability of {shown(name_of(item))} is {shown(name_of(value))}, which is not a number from 0 to 1."
    )
    if 1 < (number := number_of(value)) <= 100 and "%" not in str(value):
        return f"{problem} A percentage is written {number:g}%."
    return problem


def numbers(values: pl.Series, ticks: bool = False) -> Floats:
    """`number_of` for a column. Only the distinct values that Polars cannot cast reach Python."""
    if values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Null):
        return values.cast(pl.Float64).to_numpy()
    values = texts(values)
    plain = values.cast(pl.Float64, strict=False)
    if plain.null_count() == values.null_count():
        return plain.to_numpy()
    codes, distinct = coded(values)
    read = distinct.str.strip_chars().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    result, odd = read.to_numpy(writable=True), read.is_null()
    result[odd.to_numpy()] = [number_of(text, ticks) for text in distinct.filter(odd)]
    return result[codes]


def texts(values: pl.Series) -> pl.Series:
    """A column as a file would spell it."""
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if values.dtype == pl.List:
        return values.cast(pl.List(pl.String)).list.join(", ")
    return values.dt.to_string() if values.dtype.is_temporal() else values.cast(pl.String)


def trimmed(values: pl.Series) -> pl.Series:
    """Without the spaces around texts, and with null for an empty one."""
    if values.dtype != pl.String:
        return values
    values = values.str.strip_chars()
    return values.set(empty, None) if (empty := values == "").any() else values


def tidy(names: pl.Series) -> pl.Series:
    """Names without the differences that nobody can see."""
    return names.str.strip_chars().str.replace_all("\N{NO-BREAK SPACE}", " ", literal=True).str.normalize("NFC")


def coded(values: pl.Series) -> tuple[Ids, pl.Series]:
    """A code for each value, and each code's text. Null counts as the empty text."""
    if isinstance(values.dtype, pl.Enum):
        distinct = pl.concat([values.dtype.categories, pl.Series([""])])
        return values.to_physical().cast(pl.Int32).fill_null(len(distinct) - 1).to_numpy(), distinct
    if not isinstance(values.dtype, pl.Categorical) or values.dtype.categories.is_global():
        values = categorical(values, pl.Categories.random())  # its own, so that the codes count from 0
    return values.to_physical().to_numpy().view(np.int32), values.dtype.categories.to_series()  # type: ignore[attr-defined]


def categorical(values: pl.Series, categories: pl.Categories) -> pl.Series:
    return texts(values).fill_null("").cast(pl.Categorical(categories))
