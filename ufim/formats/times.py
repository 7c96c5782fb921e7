"""Times as files spell them, and the periods that they fall into."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from ufim.formats.errors import Ambiguous
from ufim.formats.values import MISSING, texts, trimmed
from ufim.model.arrays import Ints
from ufim.model.errors import Choice, UfimError
from ufim.model.words import shown

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DATES = {  # where a pattern has two spellings, the day comes first in the first
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}": ("%Y-%m-%d",),
    r"[0-9]{4}/[0-9]{1,2}/[0-9]{1,2}": ("%Y/%m/%d",),
    r"[0-9]{4}\.[0-9]{1,2}\.[0-9]{1,2}": ("%Y.%m.%d",),
    r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{4}": ("%d.%m.%Y",),
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{4}": ("%d/%m/%Y", "%m/%d/%Y"),
    r"[0-9]{1,2}-[0-9]{1,2}-[0-9]{4}": ("%d-%m-%Y", "%m-%d-%Y"),
    r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}": ("%d/%m/%y", "%m/%d/%y"),
    rf"[0-9]{{1,2}} {_MONTH} [0-9]{{4}}": ("%d %B %Y",),
    rf"[0-9]{{1,2}}-{_MONTH}-[0-9]{{4}}": ("%d-%B-%Y",),
    rf"[0-9]{{1,2}}-{_MONTH}-[0-9]{{2}}": ("%d-%B-%y",),
    rf"{_MONTH} [0-9]{{1,2}},? [0-9]{{4}}": ("%B %d %Y",),
    r"[0-9]{8}[T_ ][0-9]{6}": ("%Y%m%d %H%M%S",),
}
_CLOCKS = (" %H:%M:%S", " %H:%M", "", " %H:%M:%S%.f", " %I:%M:%S %p", " %I:%M %p")
_OFFSET = r" ?(?:Z|UTC|([+-])([0-9]{2}):?([0-9]{2})?)"
CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?(?:Z|UTC|[AaPp][Mm])\b|[+-][0-9]{2}(?::?[0-9]{2})?)?"
DATE_AND_TIME = rf"(?:{'|'.join(_DATES)})(?:[T ]{CLOCK})?"
"""Like `CLOCK`, a pattern that both Python and Polars read."""

_COMPACT = {8: "%Y%m%d", 10: "%Y%m%d%H%M", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_SERIAL_OF_1970, _SERIAL_OF_2100 = 25_569, 73_051
_ADVICE = "Write times like 2024-01-31 or 2024-01-31 18:30."
_A_MONDAY = np.datetime64("1970-01-05", "us")
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "w": 604_800}
_MONTHS = {"mo": 1, "y": 12}
_UNITS = {"second": "s", "minute": "min", "hour": "h", "day": "d", "week": "w", "month": "mo", "year": "y"}


class Keys(NamedTuple):
    """A batch column, read."""

    values: pl.Series
    """Times on the clock as written, or numbers, or else the texts as they are."""
    utc_offsets: pl.Series | None = None
    """For times that state one, in minutes."""

    def gather(self, rows: Any) -> "Keys":
        return Keys(*(None if each is None else each.gather(rows) for each in self))  # type: ignore[arg-type]

    @property
    def instants(self) -> pl.Series:
        """What to sort by. When summer time ends the clock goes back, and these do not."""
        if self.utc_offsets is None:
            return self.values
        return self.values - (self.utc_offsets.fill_null(0) * 60_000_000).cast(pl.Duration("us"))


def keys_of(column: pl.Series, day_first: bool | None = None) -> Keys:
    """Times or numbers if all values clearly are that, and otherwise text."""
    if column.dtype in (pl.Date, pl.Datetime):
        return Keys(column.cast(pl.Datetime("us")))
    if column.dtype.is_numeric():
        return Keys(column)
    runs = texts(column).alias("key").rle().struct.unnest()  # the rows of a transaction mostly share their time
    values = _without_gaps(runs["value"])
    readings = [keys for keys in _readings(values, day_first) if keys.values.null_count() == values.null_count()]
    is_clear = readings and all(readings[0].values.equals(other.values) for other in readings)
    keys = readings[0] if is_clear else Keys(_numbers_or_texts(values))
    return keys.gather(np.repeat(np.arange(len(runs), dtype=np.uint32), runs["len"].to_numpy()))


def with_offsets(times: pl.Series, minutes: pl.Series) -> pl.Series:
    """Times as text that states their offsets from UTC."""
    distinct = minutes.drop_nulls().unique()
    spelled = [f"{'-' if each < 0 else '+'}{abs(each) // 60:02}:{abs(each) % 60:02}" for each in distinct]
    return times.dt.to_string("%Y-%m-%d %H:%M:%S%.f") + minutes.replace_strict(distinct, spelled, default="")


def is_day_first(column: pl.Series) -> bool | None:
    """For dates like 01/02/2024, what some date in the column shows. None if there is nothing to tell."""
    if column.dtype != pl.String or len(_spellings(_without_gaps(column.head(1000)))) < 2:
        return None
    day_first, month_first = (
        keys.values.null_count() for keys in _readings(_without_gaps(column.unique(maintain_order=True)), None)
    )
    return None if day_first == month_first else day_first < month_first


def looks_like_dates(keys: pl.Series) -> bool:
    return keys.dtype == pl.String and bool(_spellings(keys))


def as_times(keys: pl.Series) -> pl.Series:
    """Keys as times, or the reason why they are none. Numbers may be dates like 20240131, serial days or Unix times."""
    if keys.dtype == pl.Datetime or keys.null_count() == len(keys):
        return keys.cast(pl.Datetime("us"))
    if keys.dtype.is_numeric():
        return _numbered_times(keys)
    readings = sorted((each.values for each in _readings(keys, None)), key=pl.Series.null_count)
    if len(readings) > 1 and readings[1].null_count() == keys.null_count():
        unclear = keys.filter(readings[0].ne_missing(readings[1])).first()
        raise Ambiguous(
            f"The date {shown(unclear)} may have its day or its month first.",
            Choice("The day comes first", {"day_first": True}),
            Choice("The month comes first", {"day_first": False}),
        )
    bad = (keys.filter(readings[0].is_null()) if readings else keys).drop_nulls().first()
    problem = f"{shown(bad)} is not a time." if bad else "The dates do not fit day_first=."
    raise UfimError(f"{problem} {_ADVICE}")


@dataclass(frozen=True)
class Period:
    """A length of time that cuts the calendar into numbered periods. Weeks start on Monday.

    >>> Period.of("10min"), Period.of("Month")
    (Period(seconds=600, months=0), Period(seconds=0, months=1))
    """

    seconds: int
    months: int

    @classmethod
    def of(cls, text: str) -> Self:
        match = re.fullmatch(r"([1-9][0-9]{0,3})? ?([a-z]+?)s?", str(text).strip().lower())
        unit = match and _UNITS.get(match[2], match[2])
        if not match or (unit not in _SECONDS and unit not in _MONTHS):
            raise UfimError(
                f"A period is hour, day, week or month, or like 10min, 6h, 1d, 2w or 1mo, not {shown(text)}."
            )
        count = int(match[1] or 1)
        return cls(count * _SECONDS.get(unit, 0), count * _MONTHS.get(unit, 0))

    def numbers(self, times: pl.Series) -> Ints:
        """Each time's period."""
        if self.months:
            return times.to_numpy().astype("datetime64[M]").astype(np.int64) // self.months
        return (times.to_numpy() - _A_MONDAY).astype(np.int64) // (self.seconds * 1_000_000)

    def starts(self, numbers: Ints) -> Any:
        if self.months:
            return (numbers * self.months).astype("datetime64[M]").astype("datetime64[us]")
        return _A_MONDAY + numbers * np.timedelta64(self.seconds, "s")

    def names(self, numbers: Ints) -> list[str]:
        unit: Any = "M" if self.months else "s" if self.seconds % 60 else "m" if self.seconds % 86_400 else "D"
        return [name.replace("T", " ") for name in np.datetime_as_string(self.starts(numbers), unit).tolist()]


def _without_gaps(values: pl.Series) -> pl.Series:
    """With null for NA and its kin."""
    values = trimmed(values)
    return values.set(values.str.to_lowercase().is_in(list(MISSING)), None)


def _numbers_or_texts(values: pl.Series) -> pl.Series:
    casts = (values.cast(kind, strict=False) for kind in (pl.Int64, pl.Float64))
    return next((cast for cast in casts if cast.null_count() == values.null_count()), values)


def _spellings(values: pl.Series) -> tuple[str, ...]:
    first = str(values.drop_nulls().first())[:80]
    return next((spellings for pattern, spellings in _DATES.items() if re.match(pattern, first)), ())


def _readings(values: pl.Series, day_first: bool | None) -> Iterator[Keys]:
    """The times under each spelling that the first value suggests; null where a value does not fit it."""
    if not (spellings := _spellings(values)):
        return
    if len(spellings) == 2 and day_first is not None:
        spellings = (spellings[not day_first],)
    offsets, ending = None, rf":[0-9]{{2}}(?:\.[0-9]+)?{_OFFSET}$"
    if (has_offset := values.str.contains(ending).fill_null(False)).any():
        sign, hours, minutes = values.str.extract_groups(ending).struct.unnest()
        offsets = (sign + hours).cast(pl.Int64) * 60 + (sign + minutes).cast(pl.Int64).fill_null(0)
        values = values.str.replace(f"{_OFFSET}$", "").zip_with(has_offset, values)
    if values.str.contains_any(["T", "_", ","]).any():
        values = values.str.replace(r"(\d)[T_](\d)", "$1 $2").str.replace(",", "", literal=True)
    for date in spellings:
        times = values.clear(len(values)).cast(pl.Datetime("us"))
        for clock in _CLOCKS if "%H" not in date else [""]:
            if times.null_count() > values.null_count():
                times = times.fill_null(values.str.to_datetime(date + clock, time_unit="us", strict=False))
        yield Keys(times, offsets)


def _numbered_times(keys: pl.Series) -> pl.Series:
    digits = texts(keys)
    if spelling := _COMPACT.get(length := len(str(digits.drop_nulls().first()))):
        times = (digits + "00" * (length == 10)).str.to_datetime(spelling, time_unit="us", strict=False)
        # Ten digits that start with 1 are Unix seconds, as that year would lie before 2000.
        if (
            times.null_count() == keys.null_count()
            and times.dt.year().is_between(1900 + 100 * (length == 10), 2100).all()
        ):
            return times
    amounts = keys.cast(pl.Float64)
    if amounts.is_between(_SERIAL_OF_1970, _SERIAL_OF_2100).all():  # rounded, as 06:00 may be stored as 05:59:59.9999
        return (((amounts - _SERIAL_OF_1970) * 86_400).round() * 1e6).cast(pl.Int64).cast(pl.Datetime("us"))
    for per_second in (1, 1e3, 1e6, 1e9):
        if (amounts >= 1e8 * per_second).any() and (amounts.abs() < 1e11 * per_second).all():
            return (amounts * (1e6 / per_second)).cast(pl.Int64).cast(pl.Datetime("us"))
    raise UfimError(f"A period needs times, and {shown(digits.drop_nulls().first())} is a plain number. {_ADVICE}")
