"""Association rules, measured by ratios of expected supports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ufim.analysis.counting import exact_supports
from ufim.model.arrays import Floats, Ids, Ints, Mask
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.query import DEFAULT_LIMIT, names_in
from ufim.model.tolerances import least_reaching, support_rank
from ufim.model.words import counted

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_PREVIEW_ROWS = 10
_SAME_CONFIDENCE = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules by falling confidence, then support. A slice, a mask or an array of positions gives `Rules`."""

    itemsets: Itemsets
    """Every itemset that some rule refers to."""
    places: Ids
    """For each rule, the places in `itemsets` of both sides together, the antecedent and the consequent."""
    transactions: float
    extra: Mapping[str, Floats] = field(default_factory=dict)
    """Further columns."""
    asked: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of `rules` that gave them, and the algorithm that found their itemsets."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: Any) -> Any:
        """One rule's antecedent and consequent, or several rules."""
        places = self.places[chosen]
        if places.ndim == 1:
            return self.itemsets[places[1]], self.itemsets[places[2]]
        return replace(self, places=places, extra={name: values[chosen] for name, values in self.extra.items()})

    def containing(self, names: Iterable[str]) -> Mask:
        """Which rules hold all these items, on either side."""
        return self.itemsets.containing(names)[self.places[:, 0]]

    def sort(self, by: str) -> Rules:
        """By a measure, highest first. Ties keep their order."""
        if by not in (measures := self._measures()):
            raise UfimError(f'Rules have no measure "{by}". There are: {", ".join(measures)}.')
        return cast(Rules, self[np.argsort(-measures[by], kind="stable")])

    @property
    def lengths(self) -> Ints:
        """The number of items on both sides together."""
        return self.itemsets.lengths[self.places[:, 0]]

    @property
    def antecedents(self) -> Itemsets:
        return self.itemsets.take(self.places[:, 1])

    @property
    def consequents(self) -> Itemsets:
        return self.itemsets.take(self.places[:, 2])

    @property
    def support(self) -> Floats:
        return self._shares(0)

    @property
    def confidence(self) -> Floats:
        return np.minimum(self.support / self._shares(1), 1.0)

    @property
    def lift(self) -> Floats:
        return self.confidence / self._shares(2)

    @property
    def leverage(self) -> Floats:
        return self.support - self._shares(1) * self._shares(2)

    @property
    def conviction(self) -> Floats:
        """Infinite for a rule that always holds."""
        confidence = self.confidence
        can_fail = confidence < least_reaching(1)
        return np.divide(1 - self._shares(2), 1 - confidence, out=np.full(len(self), np.inf), where=can_fail)

    def to_pandas(self) -> pd.DataFrame:
        """A frame with mlxtend's column names. The sides are frozensets."""
        import pandas as pd

        used, at = np.unique(self.places[:, 1:], return_inverse=True)
        sides = self.itemsets.take(used).to_pandas()["itemsets"].to_numpy()[at]
        return pd.DataFrame({"antecedents": sides[:, 0], "consequents": sides[:, 1], **self._measures()})

    def to_polars(self) -> pl.DataFrame:
        """A frame with mlxtend's column names. The sides are lists of names."""
        import polars as pl

        sides = {"antecedents": self.antecedents, "consequents": self.consequents}
        return pl.DataFrame({name: side.to_polars()["itemsets"] for name, side in sides.items()} | self._measures())

    def __repr__(self) -> str:
        first = self[:_PREVIEW_ROWS]
        rows = (f"{value:8.4f}  {list(a)} → {list(c)}" for (a, c), value in zip(first, first.confidence, strict=True))
        return "\n".join([self._caption(), *rows])

    def _repr_html_(self) -> str:
        table = self[:_PREVIEW_ROWS].to_pandas().to_html(index=False, formatters=dict.fromkeys(_SIDES, _sorted_names))
        return f"<div class='tex2jax_ignore mathjax_ignore'><p>{escape(self._caption())}</p>{table}</div>"

    def _caption(self) -> str:
        shown = f"; the first {_PREVIEW_ROWS}:" if len(self) > _PREVIEW_ROWS else ""
        return f"{counted(len(self), 'rule')}{shown}"

    def _shares(self, side: int) -> Floats:
        return self.itemsets.expected_support[self.places[:, side]] / self.transactions

    def _measures(self) -> dict[str, Any]:
        sides = {"antecedent support": self._shares(1), "consequent support": self._shares(2)}
        measures = {name: getattr(self, name) for name in ("support", "confidence", "lift", "leverage", "conviction")}
        return {**sides, **measures, **self.extra}


_SIDES = ("antecedents", "consequents")


def _sorted_names(names: frozenset[str]) -> str:
    return str(sorted(names))


def rules(
    db: Database,
    found: Itemsets,
    *,
    min_confidence: float = 0.6,
    consequent: Iterable[str] | None = None,
    min_lift: float | None = None,
    min_improvement: float | None = None,
    limit: int = DEFAULT_LIMIT,
    progress: Progress = silent,
) -> Rules:
    """Every way to split an itemset into "if these, then those" with at least this confidence.

    Subsets that the result lacks, as a constrained or a maximal one may, are counted in the data.

    Args:
        consequent: The only items that may stand on the right.
        min_lift: How many times likelier, at least, the left side must make the right.
        min_improvement: By how much, at least, the confidence must exceed that of every rule that has the same right
            side and only part of the left, or none of it. Adds the column `improvement`.

    >>> import ufim
    >>> db = Database.from_transactions([{"a": 1, "b": 0.8}, {"a": 1}])
    >>> list(rules(db, ufim.mine(db, min_count=0.5), min_confidence=0.9))
    [(('b',), ('a',))]
    """
    if not isinstance(db, Database) or not isinstance(found, Itemsets):
        raise UfimError("rules takes a Database and the Itemsets that were mined from it.")
    if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
        raise UfimError(f"min_confidence is a share from 0 to 1, not {min_confidence!r}.")
    if not isinstance(limit, Integral) or limit < 1:
        raise UfimError(f"limit must be a whole number of 1 or more, not {limit!r}.")
    if min_lift is not None and not (isinstance(min_lift, Real) and 0 <= min_lift < np.inf):
        raise UfimError(f"min_lift is a number of 0 or more, not {min_lift!r}.")
    if min_improvement is not None and not (isinstance(min_improvement, Real) and -1 <= min_improvement <= 1):
        raise UfimError(f"min_improvement is a difference of confidences, from -1 to 1, not {min_improvement!r}.")
    from ufim.engine.rules import Demands, split, too_many_rules

    allowed = found.task.db.ids_of(names_in(consequent))
    demands = Demands(
        float(least_reaching(min_confidence)),
        np.isin(np.arange(len(found.items)), allowed) | (not allowed),
        float(least_reaching(min_lift or 0)),
        -np.inf if min_improvement is None else float(min_improvement) - _SAME_CONFIDENCE,
        float(db.total_weight or 1),
    )
    asked: dict[str, Any] = {"min_confidence": min_confidence, "min_lift": min_lift, "min_improvement": min_improvement}
    asked |= {"consequent": list(names_in(consequent)), "algorithm": found.algorithm}
    found = Itemsets(found.task, found.offsets, found.item_ids, exact_supports(db, found, progress))
    is_plain = not allowed and not min_lift and min_improvement is None
    if is_plain and _fewest_rules(db, found, demands.confidence) > limit:
        raise too_many_rules(limit)
    itemsets, places, improvements = split(db, found, demands, int(limit), progress)
    made = Rules(
        itemsets, places, demands.transactions, {} if min_improvement is None else {"improvement": improvements}, asked
    )
    return made[_descending_order(made.confidence)]


def _fewest_rules(db: Database, found: Itemsets, least: float) -> float:
    """If one item alone implies the rest of a long itemset, so does every subset that holds it."""
    long = found.take(found.lengths > 16)
    if not len(long):
        return 0
    rarest = np.minimum.reduceat(db.over(found.items).item_supports[long.item_ids], long.offsets[:-1])
    implied = (long.expected_support >= least * rarest) & (long.expected_support > 0)
    return float((np.exp2(long.lengths[implied].clip(max=100) - 1) - 1).sum())


def _descending_order(values: Floats) -> Any:
    """A stable order, by one plain sort of each value's rank with its position in the low bits."""
    ranks = support_rank(values)
    ranks, position_bits = ranks.max(initial=0) - ranks, len(values).bit_length()
    ranks >>= max(0, int(ranks.max(initial=0)).bit_length() + position_bits - 63)
    return np.sort(ranks << position_bits | np.arange(len(values))) & ((1 << position_bits) - 1)
