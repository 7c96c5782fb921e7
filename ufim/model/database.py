"""An uncertain database: transactions whose items each have a probability."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from ufim.model.arrays import (
    Floats,
    Ids,
    Ints,
    Mask,
    Values,
    as_texts,
    count_distinct,
    is_missing,
    offsets_of,
    row_of_cell,
    sorted_with_order,
    take_rows,
)
from ufim.model.errors import UfimError, suggestion
from ufim.model.exclusive import Groups, check_sums, checked_exclusive, groups_in, merged
from ufim.model.words import shown

if TYPE_CHECKING:
    import polars as pl

    from ufim.formats.batches import Batches

ORIGINAL_NAME = "original name"
"""The attribute in which `named_by` keeps what the items were called."""


@dataclass(frozen=True, eq=False, repr=False)
class Database:
    """Transactions stored row after row. Build one with `from_transactions`, `from_frame` or `ufim.read`.

    >>> db = Database.from_transactions([{"a": 0.9, "b": 0.8}, ["a", "c"]])
    >>> len(db), db.items, db.item_supports.tolist()
    (2, ('a', 'b', 'c'), [1.9, 0.8, 1.0])
    """

    items: tuple[str, ...]
    """Item names in sorted order. An item's id is its position here."""
    offsets: Ints
    """Transaction t owns the cells `offsets[t]:offsets[t + 1]`."""
    item_ids: Ids
    """Each cell's item, rising within a transaction."""
    probabilities: Floats
    """Each cell's probability, in (0, 1]."""
    attributes: Mapping[str, Values] = field(default_factory=dict)
    """A number or a text for each item id; NaN or None where the item has none."""
    weights: Floats | None = None
    """How much each transaction counts, when not all count once."""
    labels: pl.Series | None = None
    """Each transaction's name in its source."""
    batch_keys: pl.Series | None = None
    """Each transaction's batch or time."""
    utc_offsets: pl.Series | None = None
    """For times that state one, in minutes. The times themselves are on the clock as written."""
    transaction_info: pl.DataFrame | None = None
    """See `info`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of `ufim.read` that give this data again, with nothing left to detect."""
    origin: Mapping[str, Any] | None = field(default=None, init=False)
    """The arguments of the `ufim.read` that gave exactly this. No database that is made from it inherits them."""
    notes: tuple[str, ...] = ()
    """What loading did that a user should know."""
    name: str = ""
    """For a batch: its number, its key, or the start of its period."""
    span: int = 1
    """For a batch: how many places it slides a window. Only a long gap of empty periods has more than one."""
    exclusive: Groups = ()
    """Groups of items that never occur together, by name. They may name items that the data lacks."""

    @classmethod
    def from_transactions(
        cls, transactions: Iterable[Any], *, attributes: Any = None, exclusive: Any = None
    ) -> Database:
        """Build from mappings of item to probability, or from lists of certain items."""
        from ufim.formats.objects import from_transactions

        return from_transactions(transactions).with_attributes(attributes).with_exclusive(exclusive)

    @classmethod
    def from_frame(cls, frame: Any, *, attributes: Any = None, **options: Any) -> Database:
        """Build from a pandas, Polars or Arrow frame, which is read as `ufim.read` reads a table, with its options."""
        from ufim.formats.reading import from_frame

        return from_frame(frame, options).with_attributes(attributes).with_exclusive(options.get("exclusive"))

    @classmethod
    def from_matrix(
        cls, matrix: Any, items: Sequence[Any] | None = None, *, attributes: Any = None, exclusive: Any = None
    ) -> Database:
        """Build from NumPy or SciPy probabilities, with a row for each transaction and a column for each item."""
        from ufim.formats.objects import from_matrix

        return from_matrix(matrix, items).with_attributes(attributes).with_exclusive(exclusive)

    @classmethod
    def from_cells(
        cls, n_transactions: int, names: Sequence[str], rows: Any, codes: Any, chances: Floats, noisy_or: bool = False
    ) -> Database:
        """Build from checked cells in any order: transaction `rows[i]` holds `names[codes[i]]` with `chances[i]`.

        Zeros are absent. An item that repeats in a transaction keeps its highest probability, or 1 − Π(1 − p).
        """
        items = tuple(dict.fromkeys(sorted(names)))
        if items != tuple(names):
            id_of = {name: at for at, name in enumerate(items)}
            codes = np.array([id_of[name] for name in names], np.int32)[codes]
        if not chances.all():
            rows, codes, chances = (each[chances > 0] for each in (rows, codes, chances))
        id_bits = len(items).bit_length()
        keys = np.asarray(rows, np.int64) << id_bits | codes
        if (keys[1:] <= keys[:-1]).any():
            keys, order = sorted_with_order(keys)
            chances = chances.take(order)
            if (again := keys[1:] == keys[:-1]).any():
                new = np.flatnonzero(np.r_[True, ~again])
                highest = np.maximum.reduceat(chances, new)
                either = np.where(np.diff(new, append=len(keys)) > 1, 1 - np.multiply.reduceat(1 - chances, new), 0)
                keys, chances = keys[new], np.maximum(highest, either) if noisy_or else highest
        offsets = offsets_of(np.bincount(keys >> id_bits, minlength=n_transactions))
        return cls(items, offsets, (keys & (1 << id_bits) - 1).astype(np.int32), np.array(chances, np.float64))

    @classmethod
    def concat(cls, parts: Sequence[Database]) -> Database:
        """The parts' transactions one after another. Where their attributes differ, the later part's hold."""
        if not parts:
            return cls((), np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0))
        items = parts[0].items
        if any(part.items is not items for part in parts):
            items = tuple(sorted(set().union(*(part.items for part in parts))))
        parts = [part.over(items) for part in parts]
        attributes: dict[str, Values] = {}
        for part in parts:
            for name, values in part.attributes.items():
                attributes[name] = _updated(attributes.get(name, values), values)
        weighted = any(part.weights is not None for part in parts)
        whole = cls(
            items,
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.item_ids for part in parts]),
            np.concatenate([part.probabilities for part in parts]),
            attributes,
            np.concatenate([part.row_weights for part in parts]) if weighted else None,
            exclusive=parts[0].exclusive,
        )
        if any(part.exclusive != whole.exclusive for part in parts):
            whole = replace(whole, exclusive=merged(group for part in parts for group in part.exclusive))
            check_sums(whole)
        return whole

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[dict[str, float]]:
        """Each transaction as a mapping of item name to probability."""
        return map(self.transaction, range(len(self)))

    def __repr__(self) -> str:
        return f"<Database: {len(self):,} transactions, {len(self.items):,} items, {len(self.item_ids):,} cells>"

    def transaction(self, row: int) -> dict[str, float]:
        cells = slice(self.offsets[row], self.offsets[row + 1])
        names = map(self.items.__getitem__, self.item_ids[cells].tolist())
        return dict(zip(names, self.probabilities[cells].tolist(), strict=True))

    def label(self, row: int) -> str:
        """A transaction's name in its source, or t1, t2, …"""
        label = None if self.labels is None else self.labels[int(row)]
        return f"t{row + 1}" if label is None else str(label)

    @property
    def info(self) -> pl.DataFrame:
        """A row for each transaction: its id columns, its time, and the other columns that are constant within it."""
        import polars as pl

        return pl.DataFrame(height=len(self)) if self.transaction_info is None else self.transaction_info

    @property
    def numeric_attributes(self) -> dict[str, Floats]:
        return {name: values for name, values in self.attributes.items() if values.dtype != object}

    @cached_property
    def item_columns(self) -> dict[str, Values]:
        """What `where` can name: the attributes, and `item`."""
        return {"item": self.attributes.get(ORIGINAL_NAME, np.array(self.items, object)), **self.attributes}

    @cached_property
    def exclusive_codes(self) -> Ints:
        """For each item, its group's place in `exclusive`, or else a higher number of its own."""
        numbered = enumerate(self.items, len(self.exclusive))
        return np.array([self._group_of.get(name, own) for own, name in numbered], np.int64)

    def are_exclusive(self, *names: str) -> bool:
        """Whether two of these items are in one exclusive group."""
        groups = [self._group_of[name] for name in names if name in self._group_of]
        return len(set(groups)) < len(groups)

    @cached_property
    def _group_of(self) -> dict[str, int]:
        return {name: at for at, group in enumerate(self.exclusive) for name in group}

    def possible(self, offsets: Ints, item_ids: Ids) -> Mask:
        """Which of these itemsets hold no two items of an exclusive group."""
        if not self.exclusive:
            return np.ones(len(offsets) - 1, bool)
        return np.equal(count_distinct(offsets, self.exclusive_codes[item_ids]), np.diff(offsets))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def total_weight(self) -> float:
        """The number of transactions that a share refers to."""
        return len(self) if self.weights is None else float(self.weights.sum())

    @cached_property
    def item_supports(self) -> Floats:
        """Each item's expected support."""
        shares = self.probabilities
        if self.weights is not None:
            shares = shares * np.repeat(self.weights, self.lengths)
        return np.bincount(self.item_ids, shares, len(self.items)).astype(np.float64, copy=False)

    def ids_of(self, names: Iterable[Any]) -> tuple[int, ...]:
        """The rising ids of these items. After `named_by` either name will do. An unknown one is an error."""
        ids = set()
        for name in map(str, names):
            at = bisect_left(self.items, name)
            if self.items[at : at + 1] != (name,):
                if name not in (originals := list(self.attributes.get(ORIGINAL_NAME, ()))):
                    raise UfimError(f'The data has no item "{name}".{suggestion(name, self.items)}')
                at = originals.index(name)
            ids.add(at)
        return tuple(sorted(ids))

    def names_of(self, ids: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.items[item] for item in ids)

    def chances_of(self, ids: Iterable[int]) -> tuple[Ints, Floats]:
        """The transactions that may hold all these items, and the probability that each does."""
        wanted = np.zeros(len(self.items), bool)
        wanted[list(ids)] = True
        if self.are_exclusive(*self.names_of(np.flatnonzero(wanted))):
            return np.zeros(0, np.int64), np.zeros(0)
        cells = np.flatnonzero(wanted[self.item_ids])
        rows = np.searchsorted(self.offsets, cells, side="right") - 1
        size = int(wanted.sum())
        whole = np.bincount(rows, minlength=len(self))[rows] == size
        return rows[whole][::size], self.probabilities[cells[whole]].reshape(-1, size).prod(axis=1)

    def take(self, rows: Any) -> Database:
        """The transactions at these positions (an array or a range), over the same items and attributes."""
        rows = np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else np.asarray(rows, np.int64)
        offsets, cells = take_rows(self.offsets, rows)
        return Database(
            self.items,
            offsets,
            self.item_ids[cells],
            self.probabilities[cells],
            self.attributes,
            None if self.weights is None else self.weights[rows],
            None if self.labels is None else self.labels.gather(rows),
            None if self.batch_keys is None else self.batch_keys.gather(rows),
            None if self.utc_offsets is None else self.utc_offsets.gather(rows),
            None if self.transaction_info is None else self.transaction_info[rows],
            exclusive=self.exclusive,
        )

    def filter(self, predicate: str) -> Database:
        """The transactions whose row of `info` meets a predicate, such as `site == '14_19'`."""
        from ufim.formats.tables import meeting

        return self.take(np.flatnonzero(meeting(self.info, predicate)))

    def batches(self, size: int | None = None, *, period: str | None = None, window: int | None = None) -> Batches:
        """Cut into batches, in time order: by size, by period (day, week, 10min, …), or else by the batch column.

        A short last batch is kept, and an empty period is an empty batch. Once a `window` has emptied, the rest of a
        gap is one batch with a note, whose `span` slides across it. Without `window`, so is a gap of over 100 periods.

        >>> [len(batch) for batch in Database.from_transactions([["a"]] * 5).batches(size=2)]
        [2, 2, 1]
        """
        from ufim.formats.batches import cut

        return cut(self, size, period, window)

    def over(self, items: tuple[str, ...]) -> Database:
        """The same transactions over other item names, in sorted order. Items that are not among them drop out."""
        if items is self.items or items == self.items:
            return self
        position = {name: at for at, name in enumerate(items)}
        new_id = np.array([position.get(name, -1) for name in self.items], np.int32)
        attributes = {name: np.full(len(items), None, values.dtype) for name, values in self.attributes.items()}
        for name, values in attributes.items():
            values[new_id[new_id >= 0]] = self.attributes[name][new_id >= 0]
        ids = new_id[self.item_ids]
        renamed = replace(self, items=items, item_ids=ids, attributes=attributes)
        return renamed if (new_id >= 0).all() else renamed.with_probabilities(self.probabilities * (ids >= 0))

    def with_probabilities(self, probabilities: Floats) -> Database:
        """The same cells with other probabilities. Cells given a zero drop out."""
        kept = probabilities > 0
        offsets = offsets_of(np.bincount(row_of_cell(self.offsets)[kept], minlength=len(self)))
        return replace(self, offsets=offsets, item_ids=self.item_ids[kept], probabilities=probabilities[kept])

    def with_attributes(self, attributes: Any) -> Database:
        """The same transactions with these item attributes too: `{attribute: {item: value}}`, or a frame."""
        if attributes is None:
            return self
        from ufim.formats.attributes import joined

        return joined(self, attributes)

    def set_origin(self, arguments: Mapping[str, Any]) -> None:
        object.__setattr__(self, "origin", arguments)

    def with_exclusive(self, exclusive: Any) -> Database:
        """The same transactions, with groups of items that never occur together.

        `exclusive` is an attribute whose values are the groups, a list of groups, `"all"` for one group, or False.

        >>> db = Database.from_transactions([{"cat": 0.6, "dog": 0.4}]).with_exclusive("all")
        >>> db.chances_of([0, 1])[1].tolist()
        []
        """
        if exclusive is None:
            return self
        db = replace(self, exclusive=groups_in(self, checked_exclusive(exclusive)))
        if db.exclusive:
            check_sums(db)
        absent = sorted({name for group in db.exclusive for name in group}.difference(db.items))
        return db.with_notes(f"In exclusive=, but not in the data: {', '.join(map(shown, absent))}.") if absent else db

    def rollup(self, attribute: str) -> Database:
        """With each item replaced by its category, whose probability is 1 − Π(1 − p), or Σp within an exclusive group.

        >>> families = {"family": {"tit": "Paridae", "chickadee": "Paridae"}}
        >>> list(Database.from_transactions([{"tit": 0.5, "chickadee": 0.5}], attributes=families).rollup("family"))
        [{'Paridae': 0.75}]
        """
        from ufim.model.categories import rollup

        return rollup(self, attribute)

    def named_by(self, attribute: str) -> Database:
        """With each item shown by its value of an attribute, such as a description. No two items merge.

        `include`, `exclude` and `item` in `where` still take the original names, and `named_by("item")` restores them.
        """
        from ufim.model.categories import named_by

        return named_by(self, attribute)

    def with_notes(self, *notes: str) -> Database:
        return replace(self, notes=(*self.notes, *notes)) if notes else self

    def calibrate(self, scores: Any, correct: Any = None, *, items: Any = None) -> Database:
        """The data with its scores mapped through an isotonic fit to detections that someone has checked.

        Give each one's score and whether it was correct. With `items`, an item that has 50 checks or more gets a fit
        of its own. Or give only a file or frame that has those columns.

        >>> db = Database.from_transactions([{"owl": 0.3}, {"owl": 0.9}])
        >>> list(db.calibrate([0.3, 0.3, 0.3, 0.3, 0.9], [False, False, False, True, True]))
        [{'owl': 0.25}, {'owl': 1.0}]
        """
        from ufim.formats.checked import checked_of, read_checked
        from ufim.model.calibration import Calibration

        is_table = correct is None and items is None and not isinstance(scores, list | tuple | np.ndarray)
        checked = read_checked(scores, self.items) if is_table else checked_of(scores, correct, items)
        calibrated = Calibration.fit(checked).applied_to(self)
        if self.origin and "calibrate" not in self.origin and isinstance(scores, str | PathLike):
            calibrated.set_origin({**self.origin, "calibrate": str(scores)})
        return calibrated


def _updated(earlier: Values, later: Values) -> Values:
    """The later values, and the earlier ones where it has none. If either is of text, so is the result."""
    if earlier.dtype != later.dtype:
        earlier, later = as_texts(earlier), as_texts(later)
    return np.where(is_missing(later), earlier, later)
