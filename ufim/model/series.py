"""Whole columns of names and numbers. Tidy values stay in Polars, and only the distinct odd ones reach Python."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from ufim.model.arrays import Floats
from ufim.model.errors import UfimError
from ufim.model.values import TRUTHS, name_of, number_of, shown

_FEW = 200  # values, which Python reads faster than Polars starts


def polars_frame(frame: Any) -> pl.DataFrame:
    """A pandas or Polars frame as a Polars one. An index that says something becomes a column."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        frame = frame.lazy().collect()
        check_names(frame.columns)
        return frame.with_columns(as_text(column).alias(column.name) for column in frame if column.dtype == pl.Object)
    if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
        raise UfimError(f"Expected a pandas or Polars data frame, not {type(frame).__name__}.")
    columns = [(name_of(name), values) for name, values in frame.items()]
    for level, name in reversed(list(enumerate(frame.index.names))):
        values = frame.index.get_level_values(level)
        if name not in frame.columns and (name is not None or (level == 0 and values.dtype.kind not in "iu")):
            columns.insert(0, ("" if name is None else name_of(name), values))
    check_names([name for name, _ in columns])
    return pl.DataFrame({name: _from_pandas(values) for name, values in columns})


def check_names(columns: list[str]) -> None:
    for name, count in Counter(columns).items():
        if count > 1:
            raise UfimError(f"{count} columns are named {shown(name)}. Give each its own name.")
        if name.startswith("^") and name.endswith("$"):  # Polars would take it for a pattern
            raise UfimError(f"A column's name cannot start with ^ and end in $, as {shown(name)} does. Rename it.")


def _from_pandas(values: Any) -> pl.Series:
    import pyarrow as pa

    try:
        return pl.Series(pa.array(np.asarray(values) if "Sparse" in str(values.dtype) else values, from_pandas=True))
    except (pa.ArrowException, OverflowError):  # objects of mixed types
        return pl.Series([None if gap else name_of(each) for each, gap in zip(values, values.isna(), strict=True)])


def as_text(values: pl.Series) -> pl.Series:
    if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary):
        return pl.Series([None if each is None else str(each) for each in values.to_list()], dtype=pl.String)
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.dt.to_string() if values.dtype == pl.Duration else values.cast(pl.String)


def new_dictionary() -> pl.Categorical:
    """A type that numbers its distinct texts from 0, apart from all other columns."""
    return pl.Categorical(pl.Categories.random())


def categorical(values: pl.Series, dictionary: pl.Categorical) -> pl.Series:
    """The values as texts of the dictionary."""
    return as_text(values).fill_null("").cast(dictionary)


def numbers(values: pl.Series) -> Floats:
    """Each value as `number_of` reads it: NaN where it is empty, and infinite where it is no number."""
    if values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Null):
        return values.cast(pl.Float64).to_numpy()
    texts = as_text(values)
    sample = list(filter(None, texts.head(50).to_list()))
    if len(texts) > _FEW and sample and all(text.lower() in TRUTHS for text in sample):
        return _by_distinct(texts)
    first = "".join(sample)
    if "," in first:
        texts = texts.str.replace(",", ".", literal=True)
    are_percentages = "%" in first and texts.str.ends_with("%").all()
    plain = _hundredths(texts) if are_percentages else texts.cast(pl.Float64, strict=False)
    if plain.null_count() == texts.null_count():
        return plain.to_numpy()
    result = plain.to_numpy(writable=True)
    odd = np.flatnonzero(np.isnan(result))
    result[odd] = _odd_numbers(texts.gather(odd))
    return result


def _odd_numbers(texts: pl.Series) -> Floats:
    if len(texts) <= _FEW:
        return _one_by_one(texts.to_list())
    mended = texts.str.replace(",", ".", literal=True).str.strip_chars().cast(pl.Float64, strict=False)
    result, rest = mended.to_numpy(writable=True), mended.is_null()
    result[rest.to_numpy()] = _by_distinct(texts.filter(rest))
    return result


def _by_distinct(texts: pl.Series) -> Floats:
    codes = categorical(texts, dictionary := new_dictionary())
    return _one_by_one(list(dictionary.categories)).take(codes.to_physical().to_numpy())


def _one_by_one(texts: Sequence[str | None]) -> Floats:
    return np.array([np.inf if number is None else number for number in map(number_of, texts)])


def _hundredths(texts: pl.Series) -> pl.Series:
    # Polars would multiply by 0.01, which rounds differently.
    return pl.Series(texts.str.head(-1).cast(pl.Float64, strict=False).to_numpy() / 100, nan_to_null=True)


def first_improper(chances: Floats) -> int | None:
    """The position of the first value outside 0 to 1. Empty ones pass."""
    outside = (chances < 0) | (chances > 1)
    return int(outside.argmax()) if outside.any() else None


def has_improper(chances: pl.Series) -> bool:
    """Whether `first_improper` would find any in a column of floats, which this does not copy."""
    return first_improper(np.array([chances.min(), chances.max()], float)) is not None
