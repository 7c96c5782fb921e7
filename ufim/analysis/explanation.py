"""Why an itemset is in a result, or is not."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import combinations
from typing import Any

import numpy as np

from ufim.analysis.loosening import Loosening, smallest_loosening
from ufim.mining import answer
from ufim.model import distribution
from ufim.model.arrays import Floats, Ints
from ufim.model.conditions import allowed
from ufim.model.constraints import Count
from ufim.model.database import Database
from ufim.model.errors import UfimError
from ufim.model.predicates import Logic
from ufim.model.progress import Progress, silent
from ufim.model.query import Query, names_in
from ufim.model.task import Task
from ufim.model.tolerances import least_reaching
from ufim.model.where import Formula, condition_of
from ufim.model.words import braces, counted
from ufim.textbook.registry import choose_algorithm


@dataclass(frozen=True)
class Verdict:
    """One condition on validity, tried on the itemset."""

    condition: str
    value: float | None
    """The aggregate, or the number of items. None where there is none."""
    holds: bool
    reason: str
    lacks_value: bool = False
    """Whether an item has no value to aggregate, which no `or` and no `not` can make up for."""
    parts: tuple["Verdict", ...] = ()
    """For an `and`, an `or` or a `not`: the verdict on each part."""

    def lines(self, words: tuple[str, str] = ("Breaks", "Meets")) -> list[str]:
        """One for itself, and indented ones for its parts."""
        line = f"{words[self.holds]} {self.condition}: {self.reason}."
        return [line, *(f"  {each}" for part in self.parts for each in part.lines(words))]


@dataclass(frozen=True)
class Contribution:
    """One transaction's part in an expected support."""

    row: int
    transaction: str
    probabilities: dict[str, float]
    chance: float
    """The product of the probabilities."""


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    task: Task
    items: tuple[str, ...]
    rows: Ints
    """The transactions that may hold the itemset."""
    chances: Floats
    """The probability that each of them does."""
    verdicts: tuple[Verdict, ...] = ()
    in_result: bool = False
    sentence: str = ""
    loosening: Loosening | None = None
    """If `where` leaves no itemset at all: the smallest change of one bound that brings some back."""

    @property
    def expected_support(self) -> float:
        weights = self.task.db.weights
        return float(self.chances.sum() if weights is None else self.chances @ weights[self.rows])

    @property
    def support(self) -> float:
        return self.expected_support / (self.task.db.total_weight or 1)

    @cached_property
    def distribution(self) -> Floats:
        """The probability that exactly i transactions hold the itemset, for each i."""
        return distribution.support_distribution(self.chances, self.task.query.min_probability or 1.0)

    @property
    def frequent_probability(self) -> float:
        """The probability that at least ⌈min_count⌉ transactions hold it; with `top`, at least one."""
        return min(1.0, float(self.distribution[self.task.whole_count :].sum()))

    @property
    def is_frequent(self) -> bool:
        tau = self.task.query.min_probability
        if tau is None:
            return self.expected_support >= self.task.least_support
        return self.frequent_probability >= least_reaching(tau)

    def contributions(self, count: int = 10) -> list[Contribution]:
        """The transactions that are likeliest to hold the itemset."""
        db, shown = self.task.db, []
        for place in np.argsort(-self.chances, kind="stable")[:count]:
            row, chance = int(self.rows[place]), float(self.chances[place])
            transaction = db.transaction(row)
            shown.append(Contribution(row, db.label(row), {name: transaction[name] for name in self.items}, chance))
        return shown

    def verdict_lines(self) -> list[str]:
        lines = [line for each in self.verdicts for line in each.lines()]
        return [*lines, f"No itemset is left. {self.loosening}"] if self.loosening else lines

    def __repr__(self) -> str:
        lines = [
            self.sentence,
            f"Expected support {self.expected_support:.6g} ({self.support:.2%}), "
            f"from {counted(len(self.rows), 'transaction')}.",
            *self.verdict_lines(),
        ]
        for each in self.contributions(5):
            factors = " × ".join(f"{chance:g}" for chance in each.probabilities.values())
            lines.append(f"  {each.transaction}: {factors} = {each.chance:.6g}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def explain(
    db: Database,
    items: Iterable[Any],
    *,
    exclusive: Any = None,
    algorithm: str = "auto",
    progress: Progress = silent,
    **keywords: Any,
) -> Explanation:
    """Why these items are, or are not, in the exact result of `ufim.mine` with the same keywords.

    >>> db = Database.from_transactions([{"a": 0.9, "b": 0.8, "c": 0.2}, {"a": 0.5, "b": 1.0}])
    >>> explain(db, ["a", "c"], min_count=1).sentence
    '{a, c} is too rare: its expected support 0.18 is below 1, and its subset {c}, at 0.2, already is.'
    """
    task, ids = Task(db, Query.of(keywords), exclusive), db.ids_of(names_in(items))
    if choose_algorithm(algorithm, task).approximate:
        raise UfimError(f"{algorithm} is approximate, and only an exact result can be explained. Leave algorithm out.")
    if not ids:
        raise UfimError("Name at least one item to explain.")
    explanation = replace(_measure(task, ids), verdicts=tuple(_verdicts(task, ids)))
    in_result, reason = _reason(explanation, ids, progress)
    loosening = None if in_result else smallest_loosening(task, progress)
    sentence = f"{braces(explanation.items)} {reason}."
    return replace(explanation, in_result=in_result, sentence=sentence, loosening=loosening)


def _measure(task: Task, ids: Iterable[int]) -> Explanation:
    return Explanation(task, task.db.names_of(sorted(ids)), *task.db.chances_of(ids))


def _verdicts(task: Task, ids: tuple[int, ...]) -> Iterable[Verdict]:
    db, query = task.db, task.query
    yield from (_verdict(part, db, ids) for part in task.parts)
    for keyword, named in (("include", task.required), ("exclude", task.excluded)):
        for item in named:
            reason = f"it {'holds' if item in ids else 'lacks'} {db.items[item]}"
            yield Verdict(f"{keyword} {db.items[item]}", None, (item in ids) == (keyword == "include"), reason)
    length = f"it has {counted(len(ids), 'item')}"
    if query.min_len > 1:
        yield Verdict(f"length >= {query.min_len}", len(ids), len(ids) >= query.min_len, length)
    if query.max_len:
        yield Verdict(f"length <= {query.max_len}", len(ids), len(ids) <= query.max_len, length)


def _verdict(formula: Formula, db: Database, ids: tuple[int, ...]) -> Verdict:
    itemset, columns = (np.array([0, len(ids)]), np.array(ids, np.int32)), db.item_columns
    holds = bool(allowed(condition_of(formula, columns), *itemset)[0])
    if isinstance(formula, Logic):
        parts = tuple(_verdict(part, db, ids) for part in formula.parts)
        lacking = [each for each in parts if each.lacks_value]
        # The parts that settle it: for an `or` that holds, those that hold.
        deciding = lacking or [each for each in parts if each.holds == holds] or parts
        reason = ", and ".join(dict.fromkeys(each.reason for each in deciding))
        return Verdict(str(formula), None, holds, reason, bool(lacking), parts)
    values, value = formula.column(columns)[itemset[1]], float(formula.values(columns, *itemset)[0])
    if np.isnan(value):
        without = db.items[ids[np.isnan(values).argmax()]]
        return Verdict(str(formula), None, False, f"{without} has no {formula.attribute}", lacks_value=True)
    if not isinstance(formula, Count):
        return Verdict(str(formula), value, holds, f"its {formula.label} is {value:.6g}")
    is_all = formula.function == "all"
    named = db.names_of(itemset[1][values != is_all])
    if named:
        verb = ("does not meet", "do not meet") if is_all else ("meets", "meet")
        reason = f"{', '.join(named)} {verb[len(named) > 1]} {formula.predicate}"
    else:
        reason = f"{'each' if is_all else 'none'} of its items meets {formula.predicate}"
    return Verdict(str(formula), float(values.sum()), holds, reason)


def _reason(explanation: Explanation, ids: tuple[int, ...], progress: Progress) -> tuple[bool, str]:
    task, query = explanation.task, explanation.task.query
    broken = next((each for each in explanation.verdicts if not each.holds), None)
    if pair := next((pair for pair in combinations(explanation.items, 2) if task.db.are_exclusive(*pair)), None):
        return False, f"never occurs: {pair[0]} and {pair[1]} are in one exclusive group"
    if not explanation.is_frequent:
        return False, _why_infrequent(explanation, ids) + (f"; it also breaks {broken.condition}" if broken else "")
    if broken:
        return False, f"{'' if query.top else 'is frequent, but '}breaks {broken.condition}: {broken.reason}"
    if query.top:
        best = answer(task, progress=progress)
        places = np.flatnonzero(best.containing(explanation.items) & (best.lengths == len(ids)))
        if len(places):
            place = f"number {places[0] + 1:,} of the top {query.top:,}"
            return True, f"is in the result: {_measure_in_words(explanation)} is {place}"
        last = f"{braces(best[-1])} at {best.expected_support[-1]:.6g}"
        return (
            False,
            f"is not among the top {query.top:,}: at {_value(explanation)} it comes after the last of them, {last}",
        )
    also = ", and it meets every condition" if explanation.verdicts else ""
    if query.maximal:
        covering = answer(Task(task.db, replace(query, include=explanation.items)), progress=progress)
        if covering[0] != explanation.items:
            return False, f"is frequent, but not maximal: {braces(covering[0])} covers it"
        also = f", and no {'valid ' * bool(also)}superset is frequent"
    return True, f"is in the result: {_measure_in_words(explanation)} reaches {_threshold(task)}{also}"


def _why_infrequent(explanation: Explanation, ids: tuple[int, ...]) -> str:
    """Names a subset that is too rare although all of its own subsets are frequent."""
    task, smallest, kept = explanation.task, explanation, set(ids)
    for item in sorted(ids, key=lambda item: -task.db.item_supports[item]):
        if len(kept) > 1 and not (smaller := _measure(task, kept - {item})).is_frequent:
            smallest, kept = smaller, kept - {item}
    if len(explanation.rows):
        reason = f"is too rare: {_measure_in_words(explanation)} is below {_threshold(task)}"
    else:
        reason = "is too rare: no transaction holds it"
    if smallest is not explanation:
        return f"{reason}, and its subset {braces(smallest.items)}, at {_value(smallest)}, already is"
    return reason + (", although each of its subsets is frequent" if len(ids) > 1 and not task.query.top else "")


def _measure_in_words(explanation: Explanation) -> str:
    if explanation.task.query.min_probability is None:
        return f"its expected support {_value(explanation)}"
    count = explanation.task.whole_count
    return f"its probability of occurring in {count:,} or more transactions, {_value(explanation)},"


def _value(explanation: Explanation) -> str:
    by_expectation = explanation.task.query.min_probability is None
    return f"{explanation.expected_support if by_expectation else explanation.frequent_probability:.6g}"


def _threshold(task: Task) -> str:
    return f"{task.query.min_probability or task.min_count:.6g}"
