"""The answer to a query, stored in columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ufim.model.arrays import Floats, Ids, Ints, Mask, offsets_of, row_of_cell, take_rows
from ufim.model.categories import names_by
from ufim.model.constraints import QUANTIFIERS
from ufim.model.errors import UfimError
from ufim.model.predicates import leaves
from ufim.model.progress import Progress, silent
from ufim.model.task import Task
from ufim.model.tolerances import support_rank
from ufim.model.words import counted

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from scipy.sparse import csr_array

    from ufim.model.database import Database

_PROBABILITY_COLUMNS = ("frequent_probability", "probabilistic_support")
_OWN_COLUMNS = ("itemsets", "items", "support", "expected_support", "length", *_PROBABILITY_COLUMNS)
_PREVIEW_ROWS = 10
_ROWS_WITHOUT_ARROW = 20_000  # so few are grouped in less time than importing pyarrow takes


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets:
    """Itemsets with their expected supports, in result order.

    `found[3]` is one itemset's names, and `found["lift"]` a column. A slice, a mask or an array of positions gives
    `Itemsets`.
    """

    _ROW: ClassVar[str] = "itemset"

    task: Task
    offsets: Ints
    """Itemset i owns `item_ids[offsets[i]:offsets[i + 1]]`."""
    item_ids: Ids
    """Positions in `items`, rising within an itemset."""
    expected_support: Floats
    algorithm: str = "auto"
    approximate: bool = False
    notes: tuple[str, ...] = ()
    work: Mapping[str, int] = field(default_factory=dict)
    """What the algorithm counted as it ran: supports computed, trees built and so on."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The columns that `with_columns` added."""
    undecided: Itemsets | None = None
    """From UF-streaming: itemsets that may or may not be frequent."""
    measure: Callable[[Itemsets], tuple[Floats, Ints]] | None = None
    """Computes `frequent_probability` and `probabilistic_support` when they are first asked for."""

    @classmethod
    def from_pairs(cls, task: Task, pairs: Iterable[tuple[Iterable[int], float]], **details: Any) -> Itemsets:
        """Build from pairs of item ids and expected support, in any order."""
        listed = [(sorted(ids), support) for ids, support in pairs]
        offsets = offsets_of(np.array([len(ids) for ids, _ in listed], np.int64))
        item_ids = np.fromiter(chain.from_iterable(ids for ids, _ in listed), np.int32)
        supports = np.array([support for _, support in listed], np.float64)
        return cls(task, offsets, item_ids, supports, **details).in_order()

    def in_order(self) -> Itemsets:
        """In result order: expected support falling, then length, then names."""
        keys = list(zip((-support_rank(self.expected_support)).tolist(), self.lengths.tolist(), self, strict=True))
        return self.take(np.array(sorted(range(len(self)), key=keys.__getitem__), np.int64))

    def take(self, chosen: Any) -> Self:
        """The itemsets that a slice, a mask or an array of positions picks."""
        rows = np.arange(*chosen.indices(len(self))) if isinstance(chosen, slice) else np.arange(len(self))[chosen]
        offsets, cells = take_rows(self.offsets, rows)
        extra = {name: values[rows] for name, values in self.extra.items()}
        supports = self.expected_support[rows]
        return replace(self, offsets=offsets, item_ids=self.item_ids[cells], expected_support=supports, extra=extra)

    def with_columns(self, **columns: Any) -> Self:
        """The same itemsets with further columns, which every table and export then has. NaN stands for no value.

        >>> import ufim
        >>> found = ufim.mine(ufim.Database.from_transactions([["a", "b"], ["a"]]), min_count=1)
        >>> list(found.with_columns(profit=[1, 9, 5]).filter("profit > 2").sort("profit"))
        [('b',), ('a', 'b')]
        """
        arrays = {name: np.asarray(values) for name, values in columns.items()}
        for name, values in arrays.items():
            if name in _OWN_COLUMNS:
                raise UfimError(f'"{name}" is a column of every result. Choose another name.')
            if values.shape != (len(self),):
                raise UfimError(f'The column "{name}" needs one value for each of {counted(len(self), "itemset")}.')
        return replace(self, extra={**self.extra, **arrays})

    def column(self, name: str) -> Any:
        columns = self._columns(probabilities=name in _PROBABILITY_COLUMNS)
        if name not in columns:
            raise UfimError(f'The result has no column "{name}". The columns are: {", ".join(columns)}.')
        return columns[name]

    def filter(self, predicate: str) -> Self:
        """The itemsets whose columns meet a predicate, such as `q_value <= 0.05 and lift > 1.2`."""
        from ufim.formats.tables import meeting

        return self.take(np.flatnonzero(meeting(self._frame(self.task.query.min_probability is not None), predicate)))

    def sort(self, by: str, *, descending: bool = True) -> Self:
        """In the order of a column. Itemsets without a value come last, and ties keep their order."""
        rows = _series(by, self.column(by)).to_frame("key").with_row_index("row")
        return self.take(
            rows.sort("key", descending=descending, nulls_last=True, maintain_order=True)["row"].to_numpy()
        )

    def transform(self, db: Database, progress: Progress = silent) -> csr_array:
        """Features for a model: a sparse matrix of each itemset's chance (a column) in each transaction (a row)."""
        from ufim.analysis.counting import features

        return features(db, self, progress)

    def __len__(self) -> int:
        return len(self.expected_support)

    def __getitem__(self, chosen: Any) -> Any:
        if isinstance(chosen, str):
            return self.column(chosen)
        return (
            self.task.db.names_of(self.ids(int(chosen))) if isinstance(chosen, int | np.integer) else self.take(chosen)
        )

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        """Each itemset's names."""
        names = np.array(self.items, object)[self.item_ids].tolist()
        return (tuple(names[start:end]) for start, end in pairwise(self.offsets.tolist()))

    def ids(self, row: int) -> tuple[int, ...]:
        row = range(len(self))[row]
        return tuple(self.item_ids[self.offsets[row] : self.offsets[row + 1]].tolist())

    @property
    def items(self) -> tuple[str, ...]:
        return self.task.db.items

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def support(self) -> Floats:
        """Expected support as a share of the transactions."""
        return self.expected_support / (self.task.db.total_weight or 1)

    @cached_property
    def aggregates(self) -> dict[str, Floats]:
        """The value of each aggregate in `where`, under its name: `avg(price)`."""
        measured = {each.label: each for each in leaves(self.task.where) if each.function not in QUANTIFIERS}
        columns = self.task.db.item_columns if measured else {}
        return {label: each.values(columns, self.offsets, self.item_ids) for label, each in measured.items()}

    @property
    def frequent_probability(self) -> Floats:
        """Each itemset's probability of occurring in at least ⌈min_count⌉ transactions."""
        return self._measured[0]

    @property
    def probabilistic_support(self) -> Ints:
        """The highest count that each itemset reaches with at least `min_probability`."""
        return self._measured[1]

    def count_of(self, ids: Iterable[int]) -> Ints:
        """How many of these items each itemset holds."""
        wanted = np.zeros(len(self.items), np.int32)
        wanted[list(ids)] = 1
        return np.add.reduceat(wanted[self.item_ids], self.offsets[:-1], dtype=np.int64)

    def containing(self, names: Iterable[str]) -> Mask:
        """Which itemsets hold all these items."""
        ids = self.task.db.ids_of(names)
        return np.equal(self.count_of(ids), len(ids))

    def positions_in(self, other: Itemsets) -> Ints:
        """Where each itemset stands in another result, matched by names; −1 where it is not there."""
        import polars as pl

        position = {name: at for at, name in enumerate(other.items)}
        their_id = np.array([position.get(name, -1) for name in self.items], np.int32)
        ours = pl.DataFrame({"ids": _lists(self.offsets, their_id[self.item_ids])})
        theirs = pl.DataFrame({"ids": _lists(other.offsets, other.item_ids)}).with_row_index("at")
        return (
            ours.join(theirs, on="ids", how="left", maintain_order="left")["at"].cast(pl.Int64).fill_null(-1).to_numpy()
        )

    def named_by(self, attribute: str) -> Itemsets:
        """The same rows, with each item shown by its value of an attribute. See `Database.named_by`."""
        db, measure = self.task.db.named_by(attribute), self.measure
        new_id = np.argsort(np.argsort(np.array(names_by(self.task.db, attribute), object)))
        include, exclude = (db.names_of(new_id[list(ids)]) for ids in (self.task.required, self.task.excluded))
        rising = np.sort(row_of_cell(self.offsets) * len(db.items) + new_id[self.item_ids]) % len(db.items)
        return replace(
            self,
            task=Task(db, replace(self.task.query, include=include, exclude=exclude)),
            item_ids=rising.astype(np.int32),
            undecided=None if self.undecided is None else self.undecided.named_by(attribute),
            measure=None if measure is None else lambda renamed: measure(renamed.named_by("item")),
        )

    def to_dict(self) -> dict[frozenset[str], float]:
        return dict(zip(map(frozenset, self), self.expected_support.tolist(), strict=True))

    def to_pandas(self, *, probabilities: bool = False) -> pd.DataFrame:
        """A frame whose itemsets are frozensets, as in mlxtend. `probabilities` adds the probabilistic columns."""
        import pandas as pd

        itemsets = pd.Series(list(map(frozenset, self)), dtype=object)
        return pd.DataFrame({"itemsets": itemsets, **self._columns(probabilities)})

    def to_polars(self, *, probabilities: bool = False) -> pl.DataFrame:
        """A frame whose itemsets are lists of names. `probabilities` adds the two probabilistic columns."""
        import polars as pl

        names = pl.Series(self.items, dtype=pl.String).gather(self.item_ids)
        return self._frame(probabilities).insert_column(0, _lists(self.offsets, names).alias("itemsets"))

    def __repr__(self) -> str:
        head = self.take(slice(_PREVIEW_ROWS))
        columns = head._preview()
        widths = [max(12, len(name)) if self.extra else 12 for name in columns]
        lines = [
            [*map(_cell, values), str(list(names))] for *values, names in zip(*columns.values(), head, strict=True)
        ]
        if self.extra:
            lines.insert(0, [*columns, "itemset"])
        rows = ("  ".join(map(str.rjust, cells, [*widths, 0])) for cells in lines)
        return "\n".join([self._caption(), *rows, *self.notes])

    def _repr_html_(self) -> str:
        head = self.take(slice(_PREVIEW_ROWS))
        columns = head._columns(probabilities=False)
        header = "".join(f"<th>{escape(name)}</th>" for name in ["itemsets", *columns])
        rows = "".join(
            f"<tr><td style='text-align:left'>{' '.join(f'<code>{escape(name)}</code>' for name in names)}</td>"
            + "".join(f"<td>{escape(_cell(values[row]))}</td>" for values in columns.values())
            + "</tr>"
            for row, names in enumerate(head)
        )
        text = "".join(f"<p>{escape(line)}</p>" for line in (self._caption(), *self.notes))
        return f"<div class='tex2jax_ignore mathjax_ignore'>{text}<table><tr>{header}</tr>{rows}</table></div>"

    def _preview(self) -> dict[str, Any]:
        return {"expected_support": self.expected_support, **self.extra}

    def _caption(self) -> str:
        shown = f"; the first {_PREVIEW_ROWS}:" if len(self) > _PREVIEW_ROWS else ""
        return f"{counted(len(self), self._ROW)} by {self.algorithm}{' (approximate)' * self.approximate}{shown}"

    def _columns(self, probabilities: bool) -> dict[str, Any]:
        columns = {"support": self.support, "expected_support": self.expected_support, "length": self.lengths}
        if probabilities:
            columns |= {"frequent_probability": self._measured[0], "probabilistic_support": self._measured[1]}
        return {**columns, **self.aggregates, **self.extra}

    def _frame(self, probabilities: bool) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame([_series(name, values) for name, values in self._columns(probabilities).items()])

    @cached_property
    def _measured(self) -> tuple[Floats, Ints]:
        if self.measure is None or self.task.query.min_probability is None:
            raise UfimError("Probabilities of being frequent need a result that was mined with min_probability.")
        return self.measure(self)


def _cell(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.6g}"
    return "" if value is None else str(value)


def _series(name: str, values: Any) -> pl.Series:
    import polars as pl

    return pl.Series(name, values.tolist() if values.dtype == object else values, nan_to_null=True)


def _lists(offsets: Ints, values: Any) -> pl.Series:
    """Ragged rows as a Polars list column, without a Python object for each."""
    import polars as pl

    if len(offsets) <= _ROWS_WITHOUT_ARROW:
        cells = pl.DataFrame({"row": row_of_cell(offsets), "values": values})
        return cells.group_by("row", maintain_order=True).agg("values")["values"].rename("")
    import pyarrow as pa

    flat = pl.Series(values).to_arrow(compat_level=pl.CompatLevel.newest())
    ends = pa.Array.from_buffers(pa.int64(), len(offsets), [None, pa.py_buffer(offsets)])  # pa.array imports pandas
    return pl.Series(pa.LargeListArray.from_arrays(ends, flat))
