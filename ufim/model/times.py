"""Times and batch numbers, as files spell them."""

import re
from functools import partial

import polars as pl

from ufim.model.errors import UfimError
from ufim.model.parallel import by_parts
from ufim.model.series import as_text
from ufim.model.values import shown

_MONTH_NAMES = ("%d %B %Y", "%B %d %Y", "%d-%B-%Y")
_DATES = (  # the spellings in one group look alike
    (r"^\d{4}-\d", ("%Y-%m-%d",)),
    (r"^\d{4}/\d", ("%Y/%m/%d",)),
    (r"^\d{4}\.\d+\.", ("%Y.%m.%d",)),
    (r"^\d\d?\.\d\d?\.\d{4}", ("%d.%m.%Y",)),
    (r"^\d\d?/\d\d?/\d{4}", ("%d/%m/%Y", "%m/%d/%Y")),
    (r"^\d\d?-\d\d?-\d{4}", ("%d-%m-%Y", "%m-%d-%Y")),
    (r"^\d\d?/\d\d?/\d\d\b", ("%d/%m/%y", "%m/%d/%y")),
    (r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d{4}", _MONTH_NAMES),
)
_CLOCKS = (" %H:%M:%S", " %H:%M", "", " %H:%M:%S%.f", " %H:%M:%S%.f%#z", " %H:%M%#z", " %I:%M:%S %p", " %I:%M %p")
_SERIAL_OF_1970, _SERIAL_DAYS = 25_569, (25_569, 73_051)  # from 1970 to 2100
_LONGEST_TIME = 80
_ADVICE = "Write times like 2024-01-31 or 2024-01-31 18:30."


def sortable(keys: pl.Series) -> pl.Series:
    """The keys as times or as numbers if all of them clearly are that, and otherwise as text."""
    if keys.dtype in (pl.Date, pl.Datetime):
        # Days begin at midnight on the clock where the data was recorded.
        return (keys.dt.replace_time_zone(None) if keys.dtype == pl.Datetime else keys).cast(pl.Datetime("us"))
    if keys.dtype.is_numeric():
        return keys.fill_nan(None) if keys.dtype.is_float() else keys
    texts = as_text(keys).str.strip_chars().replace("", None)
    for kind in (pl.Int64, pl.Float64):
        may_fit = not texts.drop_nulls().head(1).cast(kind, strict=False).has_nulls()
        if may_fit and (numbers := texts.cast(kind, strict=False)).null_count() == texts.null_count():
            return sortable(numbers)
    readings = [times for times in _readings(texts) if times.null_count() == texts.null_count()]
    return readings[0] if readings and all(readings[0].equals(other) for other in readings) else texts


def as_times(keys: pl.Series) -> pl.Series:
    """Keys from `sortable` as times. Numbers may be Unix times, a spreadsheet's serial days, or dates like 20240131."""
    if keys.dtype == pl.Datetime or not len(keys):
        return keys.cast(pl.Datetime("us"))
    if keys.dtype.is_numeric():
        days = as_text(keys).str.to_datetime("%Y%m%d", time_unit="us", strict=False)
        if keys.is_between(1e7, 3e7).all() and not days.has_nulls():
            return days
        if keys.is_between(*_SERIAL_DAYS).all():  # to the second, since 06:00 may be stored as 05:59:59.9999
            return (((keys.cast(pl.Float64) - _SERIAL_OF_1970) * 86_400).round() * 1e6).cast(pl.Int64).cast(days.dtype)
        for least, microseconds in ((1e8, 1e6), (1e11, 1e3)):
            if (keys >= least).any() and (keys.cast(pl.Float64).abs() < least * 1e3).all():
                return (keys * microseconds).cast(pl.Int64).cast(pl.Datetime("us"))
        raise UfimError(f"A period needs times, and {shown(keys[0])} is a plain number. {_ADVICE}")
    readings = sorted(_readings(keys), key=pl.Series.null_count)
    if readings and not readings[0].has_nulls():
        unclear = keys.filter(readings[0].ne_missing(readings[1]))[0]
        raise UfimError(f"The date {shown(unclear)} may have its day or its month first. {_ADVICE}")
    bad = keys.filter(readings[0].is_null())[0] if readings else keys[0]
    raise UfimError(f"A period needs times, and {shown(bad)} is not one. {_ADVICE}")


def _readings(texts: pl.Series) -> list[pl.Series]:
    """The times under each spelling that the first value suggests; null where a value does not fit it."""
    first = "".join(texts.drop_nulls().head(1))[:_LONGEST_TIME]
    spellings = next((group for start, group in _DATES if re.search(start, first)), ())
    return [pl.concat(by_parts(partial(_parsed, texts, date), len(texts))) for date in spellings]


def _parsed(texts: pl.Series, date: str, part: slice) -> pl.Series:
    texts = texts[part]
    if texts.str.contains_any(["T", ","]).any():
        texts = texts.str.replace(r"(\d)T(\d)", "$1 $2").str.replace(",", "", literal=True).str.strip_suffix(" UTC")
    times = pl.Series(dtype=pl.Datetime("us")).extend_constant(None, len(texts))
    first = texts.drop_nulls().head(1)
    likeliest = next((clock for clock in _CLOCKS if not _read(first, date + clock).has_nulls()), _CLOCKS[0])
    for clock in (likeliest, *_CLOCKS):
        if times.null_count() > texts.null_count():
            times = times.fill_null(_read(texts, date + clock))
    return times


def _read(texts: pl.Series, spelling: str) -> pl.Series:
    return texts.str.to_datetime(spelling, time_unit="us", strict=False).dt.replace_time_zone(None)
