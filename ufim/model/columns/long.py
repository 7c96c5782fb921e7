"""A table read as long, with a row for each item of a transaction."""

from dataclasses import replace

import polars as pl

from ufim.model.columns.contents import holds_fractions, holds_times
from ufim.model.columns.parts import Columns, UnclearColumns
from ufim.model.columns.words import candidates, lists_items, word_of
from ufim.model.series import as_text
from ufim.model.values import shown

_UNNAMED = ("", "unnamed0")  # how pandas writes its index, and how it reads that back
_ASK_TRANSACTION = "the transaction (transaction=, which can be several)"
_ASK_ITEM = "the item (item=)"
_ASK_PROBABILITY = 'the probability (probability=, or probability="" if all items are certain)'


def long_columns(sample: pl.DataFrame, given: Columns) -> Columns:
    """Header words go first. A part that is still open then takes a column only if no other is left for it."""
    chosen, worded_chances = _by_words(sample, given)
    chances: list[str] = []
    if chosen.probability is None:
        free = chosen.others(sample.columns)
        chances = worded_chances or [name for name in free if holds_fractions(sample[name])]
        if len(chances) == 1 and len(free) == (1 if chosen.item else 2):
            chosen = replace(chosen, probability=chances.pop())
    free = chosen.others(sample.columns)
    if not chosen.item and chosen.transaction and len(free) == 1:
        chosen = replace(chosen, item=free[0])
    needs_transaction = not (chosen.item and _lists_transactions(sample[chosen.item]))
    if chosen.item and needs_transaction and not chosen.transaction:
        chosen = replace(chosen, transaction=_remaining_key(free, chosen.batch))

    is_open = {
        _ASK_TRANSACTION: needs_transaction and not chosen.transaction,
        _ASK_ITEM: not chosen.item,
        _ASK_PROBABILITY: bool(chances),
    }
    if asked := [question for question in is_open if is_open[question]]:
        raise UnclearColumns(f"Say which column holds {' and '.join(asked)}.", sample.columns, chosen)
    if chosen.item in (*chosen.transaction, chosen.probability):
        raise UnclearColumns(f"{shown(chosen.item)} cannot be the item and another part too.", sample.columns, chosen)
    return chosen


def _by_words(sample: pl.DataFrame, chosen: Columns) -> tuple[Columns, list[str]]:
    """The parts that header words settle, and the columns whose words suggest probabilities."""
    names = sample.columns
    if not chosen.item:
        chosen = replace(chosen, item=next(iter(candidates("item", chosen.others(names))), None))
    chances = candidates("probability", chosen.others(names))
    if chosen.probability is None and len(chances) == 1:
        chosen = replace(chosen, probability=chances[0])
    if not chosen.transaction:
        chosen = replace(chosen, transaction=_transaction(sample, chosen.others(names)))
    if chosen.batch is None:  # it may be a part of the transaction too
        others = [name for name in names if name not in (chosen.item, chosen.probability)]
        times = candidates("batch", others) or [name for name in others if holds_times(sample[name])]
        chosen = replace(chosen, batch=times[0] if times else None)
    return chosen, chances


def _transaction(sample: pl.DataFrame, free: list[str]) -> tuple[str, ...]:
    found = candidates("transaction", [name for name in free if len(free) == 1 or not _is_index(sample[name])])
    return (found[0],) if len(found) == 1 else ()


def _is_index(column: pl.Series) -> bool:
    """An exported index numbers the rows, not the transactions."""
    return word_of(column.name) in (*_UNNAMED, "id", "index") and as_text(column).is_unique().all()


def _lists_transactions(items: pl.Series) -> bool:
    return lists_items(items.name) or items.dtype == pl.List


def _remaining_key(free: list[str], batch: str | None) -> tuple[str, ...]:
    """One last column, a time, or both (who and when), can only be the transaction."""
    rest = [name for name in free if word_of(name) not in _UNNAMED]
    return (*([batch] if batch else []), *rest) if len(rest) <= 1 else ()
