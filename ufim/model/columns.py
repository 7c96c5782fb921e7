"""Which column of a table plays which part."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ufim.model.errors import UfimError, suggestion
from ufim.model.series import as_text, numbers
from ufim.model.times import sortable
from ufim.model.values import name_of, shown, tidy

SAMPLE_ROWS = 200
_LISTED_COLUMNS = 30

_ID = "(id|no|nr|num|number|code|key|name)?"
_WORDS = {  # for each part, from the surest words to the least sure
    "transaction": (
        f"(tid|transactions?|trans|txn?|invoice|basket|order|receipt|ticket|bill|cart){_ID}",
        f"(image|img|photo|frame|visit|recording|record|session|document|doc|file|sample|case|encounter){_ID}",
        "id|index|unnamed0|",
    ),
    "item": (
        "(items?|products?|species|labels?|fault|article|contents?|itemsets?)(name|description)?|commonname",
        f"(item|product|species|label|fault|article|stock|sku|class|tag|object|diagnosis|symptom|term|word){_ID}",
        "scientificname|description|category|event|name",
    ),
    "probability": (
        "(existential|item)?(probability|probabilities|proba?)|p",
        r"\w*(confidence|probability)(score|level|pct|percent)?|conf|likelihood|certainty|chance|belief",
        "score",
    ),
    "batch": (f"batch{_ID}", r"\w*(timestamp|datetime)|time|date|ts", "day|week|period"),
}
_ANY_WORD = re.compile("|".join(f"(?P<{part}>{'|'.join(words)})" for part, words in _WORDS.items()))
_LISTS = "items|products|labels|contents?|itemsets?"


@dataclass(frozen=True)
class Columns:
    """The keywords of `ufim.read` that name columns. None leaves one to be recognised, and "" says there is none."""

    transaction: tuple[str, ...] = ()
    item: str | None = None
    probability: str | None = None
    batch: str | None = None
    remarks: tuple[str, ...] = ()
    """A wide table's columns of text."""

    @classmethod
    def of(cls, transaction: Any = None, item: Any = None, probability: Any = None, batch: Any = None) -> "Columns":
        several = transaction if isinstance(transaction, list | tuple) else [] if transaction is None else [transaction]
        one, chance, key = (None if name is None else name_of(name) for name in (item, probability, batch))
        return cls(tuple(dict.fromkeys(map(name_of, several))), one, chance, key)

    @property
    def named(self) -> tuple[str, ...]:
        return (*self.transaction, *filter(None, (self.item, self.probability, self.batch)), *self.remarks)

    def __str__(self) -> str:
        parts = {
            "transaction": " + ".join(self.transaction),
            "item": self.item,
            "probability": self.probability or (self.item and "none (every item is certain)"),
            "batch or time": self.batch,
        }
        return "; ".join(f"{part}: {name}" for part, name in parts.items() if name)


class UnclearColumns(UfimError):
    """The table's columns must be named. It carries them, and what could be recognised."""

    def __init__(self, problem: str, columns: Sequence[str], guess: Columns) -> None:
        super().__init__(problem, columns, guess)
        self.problem, self.columns, self.guess = problem, tuple(columns), guess

    def __str__(self) -> str:
        more = ", …" * (len(self.columns) > _LISTED_COLUMNS)
        return f"{self.problem} The columns are: {', '.join(self.columns[:_LISTED_COLUMNS])}{more}."


def part_of(column: str) -> str | None:
    """The part that a header word suggests."""
    match = None if column[:1].isdigit() else _ANY_WORD.fullmatch(_word(column))
    return match.lastgroup if match else None


def candidates(part: str, columns: Sequence[str]) -> list[str]:
    """The columns with the surest header words for this part."""
    columns = [name for name in columns if part_of(name)]
    for words in _WORDS[part]:
        if found := [name for name in columns if re.fullmatch(words, _word(name))]:
            return found
    return []


def lists_items(column: str) -> bool:
    """Whether this header suggests several items in each cell."""
    return bool(re.fullmatch(_LISTS, _word(column)))


def choose_columns(frame: pl.DataFrame, given: Columns, shape: str | None = None) -> Columns:
    """Complete the columns that a user named. The table is wide when the answer has no item column."""
    sample = frame.head(SAMPLE_ROWS)
    item, probability, batch = (
        name and _existing(name, sample.columns, given) for name in (given.item, given.probability, given.batch)
    )
    chosen = Columns(
        tuple(_existing(name, sample.columns, given) for name in given.transaction), item, probability, batch
    )
    if shape == "wide" or (shape is None and not chosen.item and not chosen.probability):
        wide = _wide(sample, chosen)
        if shape == "wide" or _is_wide(sample, wide):
            return wide
        long = _long(sample, chosen)
        if _may_be_either(sample, wide, long):
            advice = 'name it with item=. If each column is an item, use format="wide", or rename it'
            problem = f"The table may be long or wide. If the column {shown(long.item)} names the items, {advice}."
            raise UnclearColumns(problem, sample.columns, long)
        return long
    return _long(sample, chosen)


def _word(column: str) -> str:
    return re.sub(r"[\W_]+", "", re.sub(r"\((?![\d.,]+%?\)).*\)|\[.*\]", "", column[:100]).casefold()) or column.strip()


def _existing(name: str, columns: list[str], given: Columns) -> str:
    alike = [known for known in columns if tidy(known).casefold() == tidy(name).casefold()]
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise UnclearColumns(f"There is no column {shown(name)}.{suggestion(name, columns)}", columns, given)


def _holds_chances(values: pl.Series, fractions: bool = False) -> bool:
    """Whether most values lie from 0 to 1, and, if asked, some strictly between."""
    read = numbers(values)
    read = read[~np.isnan(read)]
    inside = read[(read >= 0) & (read <= 1)]
    mostly = 2 * len(inside) > len(read) or not len(read)
    return mostly and (not fractions or bool((inside % 1).any()))


def _is_text(values: pl.Series) -> bool:
    read = numbers(values)
    return bool(np.isinf(read).sum() > np.isfinite(read).sum())


def _wide(sample: pl.DataFrame, chosen: Columns) -> Columns:
    """An id and a time column, where there are any. A column of probabilities is an item, whatever it is called."""

    def exceeds_one(name: str) -> bool:
        return bool((numbers(sample[name]) > 1).any())  # text counts as infinite

    def is_id(name: str) -> bool:
        read = numbers(sample[name])
        rising = sample[name].dtype != pl.Boolean and np.array_equal(read, np.sort(read).round())
        return exceeds_one(name) or rising or _word(name).startswith(("tid", "trans"))

    def counts(name: str) -> bool:
        read = numbers(sample[name])
        return np.array_equal(read, np.arange(len(read))) or np.array_equal(read - 1, np.arange(len(read)))

    free = [name for name in sample.columns if name not in chosen.named]
    batch = chosen.batch
    if batch is None:
        keys = (name for name in candidates("batch", free) if _word(name) == "batch" or exceeds_one(name))
        batch = next(keys, None)
    transaction = chosen.transaction or tuple(name for name in candidates("transaction", free) if is_id(name))[:1]
    if not transaction and len(free) > 1 and (first := free[0]) != batch:
        if batch is None and sortable(sample[first]).dtype == pl.Datetime:
            batch = first
        elif (len(sample) and np.isinf(numbers(sample[first])).all()) or (len(sample) > 2 and counts(first)):
            transaction = (first,)
    rest = [name for name in free if name not in (*transaction, batch)]
    return Columns(
        transaction, batch=batch, remarks=tuple(name for name in rest[:SAMPLE_ROWS] if _is_text(sample[name]))
    )


def _is_wide(sample: pl.DataFrame, wide: Columns) -> bool:
    items = [name for name in sample.columns if name not in wide.named]
    if len(items) <= len(wide.remarks) or (wide.transaction and candidates("probability", items) == items):
        return False
    if wide.remarks and (
        candidates("item", wide.remarks)
        or candidates("probability", items)
        or not all(_holds_chances(sample[name]) for name in items)
    ):
        return False
    if (worded := candidates("item", items)) and not _holds_chances(sample[worded[0]], fractions=True):
        other_parts = wide.transaction and (len(items) == 1 or candidates("probability", items))
        if other_parts or not len(sample) or not _holds_chances(sample[worded[0]]):
            return False
    first = sample[(wide.transaction or items)[0]]
    repeated_ids = as_text(first).is_duplicated().any() and not _holds_chances(first)
    return not repeated_ids or all(_holds_chances(sample[name]) for name in items)


def _may_be_either(sample: pl.DataFrame, wide: Columns, long: Columns) -> bool:
    """Whether only header words make a table long: it has a row for each id, and nothing but values from 0 to 1."""
    items = [name for name in sample.columns if name not in wide.named]
    return (
        len(sample) > 1
        and long.item in items
        and not _word(long.probability or "").startswith("prob")
        and all(np.nanmax(np.abs(numbers(sample[name])), initial=0) <= 1 for name in items)
        and bool(wide.transaction and sample.select(wide.transaction).is_unique().all())
    )


def _long(sample: pl.DataFrame, chosen: Columns) -> Columns:
    def free() -> list[str]:
        return [name for name in sample.columns if name not in chosen.named]

    doubts = []
    if not chosen.item:
        chosen = replace(chosen, item=next(iter(candidates("item", free())), None))
    if chosen.probability is None:
        worded = candidates("probability", free())
        chosen = replace(chosen, probability=worded[0] if len(worded) == 1 else None)
    if not chosen.transaction:
        chosen = replace(chosen, transaction=_transaction(sample, free()))
    if chosen.batch is None:
        others = [name for name in sample.columns if name not in (chosen.item, chosen.probability)]
        times = candidates("batch", others) or [name for name in others if sortable(sample[name]).dtype == pl.Datetime]
        chosen = replace(chosen, batch=times[0] if times else None)
    if chosen.probability is None:
        likely = worded or [name for name in free() if _holds_chances(sample[name], fractions=True)]
        if len(likely) == 1 and len(free()) == 1 + (not chosen.item):
            chosen = replace(chosen, probability=likely[0])
        elif likely:
            doubts.append('the probability (probability=, or probability="" if all items are certain)')
    if not chosen.item and chosen.transaction and len(free()) == 1:
        chosen = replace(chosen, item=free()[0])
    if not chosen.item:
        doubts.insert(0, "the item (item=)")
    elif not chosen.transaction and not (lists_items(chosen.item) or sample[chosen.item].dtype == pl.List):
        chosen = replace(chosen, transaction=_remaining_key(free(), chosen.batch))
        if not chosen.transaction:
            doubts.insert(0, "the transaction (transaction=, which can be several)")
    if not chosen.item and not chosen.transaction:
        doubts.insert(0, "the transaction (transaction=, which can be several)")
    if doubts:
        raise UnclearColumns(f"Say which column holds {' and '.join(doubts)}.", sample.columns, chosen)
    if chosen.item in (*chosen.transaction, chosen.probability):
        raise UnclearColumns(f"{shown(chosen.item)} cannot be the item and another part too.", sample.columns, chosen)
    return chosen


def _transaction(sample: pl.DataFrame, free: list[str]) -> tuple[str, ...]:
    # An exported index numbers the rows, not the transactions.
    def numbers_rows(name: str) -> bool:
        return _word(name) in ("", "id", "index", "unnamed0") and as_text(sample[name]).is_unique().all()

    found = candidates("transaction", [name for name in free if len(free) == 1 or not numbers_rows(name)])
    return (found[0],) if len(found) == 1 else ()


def _remaining_key(free: list[str], batch: str | None) -> tuple[str, ...]:
    """One last column, a time, or both (who and when), can only be the transaction."""
    rest = [name for name in free if _word(name) not in ("", "unnamed0")]
    return (*([batch] if batch else []), *rest) if len(rest) <= 1 else ()
