"""What a chapter can ask for: data, lessons, and numbers that come from running the algorithms."""

from collections.abc import Iterable, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from ufim.lessons.maximal.distribution import distribution_lesson
from ufim.lessons.stage.lesson import Lesson
from ufim.lessons.streams.pointer import pointer_lesson
from ufim.lessons.what_if import changed, what_if_lesson
from ufim.lessons.worlds import worlds_lesson
from ufim.model import distribution
from ufim.model.arrays import Floats
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.model.words import braces, number
from ufim.samples import SAMPLES
from ufim.textbook import run
from ufim.textbook.projection import build_tree, by_descending_support, whole_database
from ufim.textbook.puf_growth import caps
from ufim.textbook.registry import ALGORITHMS
from ufim.textbook.steps import NodeReached
from ufim.window import Window

_OTHER_LESSONS: dict[str, Any] = {
    "worlds": worlds_lesson,
    "what-if": what_if_lesson,
    "distribution": distribution_lesson,
    "pointer": pointer_lesson,
}


def worded(value: object) -> object:
    """A number or an itemset, as a sentence has it."""
    if isinstance(value, tuple):
        return braces(sorted(value))
    return number(float(value)) if isinstance(value, int | float | np.number) else value


@cache
def sample(name: str) -> Database:
    return SAMPLES[name].load()


def data(*rows: str, **attributes: dict[str, float]) -> Database:
    """
    >>> list(data("a:0.5 b", ""))
    [{'a': 0.5, 'b': 1.0}, {}]
    """
    cells = ([each.partition(":") for each in row.split()] for row in rows)
    transactions = [{item: float(p or 1) for item, _, p in row} for row in cells]
    return Database.from_transactions(transactions, attributes=attributes or None)


def with_second_decimal(db: Database) -> Database:
    hundredths = np.random.default_rng(0).integers(-4, 5, len(db.probabilities))
    return db.with_probabilities(np.minimum(db.probabilities + hundredths / 100, 1).round(2))


def lesson(name: str, *given: Any, **keywords: Any) -> Lesson:
    made: Lesson = (_OTHER_LESSONS.get(name) or resolve_name(str(ALGORITHMS[name].lesson)))(*given, **keywords)
    return made


def mine(algorithm: str, db: Database, **keywords: Any) -> Itemsets:
    return run(algorithm, Task(db, Query(**keywords)))


def mine_stream(algorithm: str, batches: Iterable[Database], size: int, min_count: float, **early: Any) -> Itemsets:
    window = Window(size, algorithm=algorithm, **early)
    for batch in batches:
        window.add(batch)
    return window.mine(min_count=min_count)


def supports(found: Itemsets) -> dict[tuple[str, ...], float]:
    return dict(zip(map(tuple, found), found.expected_support.tolist(), strict=True))


def chances(db: Database, itemset: Iterable[str]) -> Floats:
    return db.chances_of(db.ids_of(itemset))[1]


def support(db: Database, itemset: Iterable[str]) -> float:
    return float(chances(db, itemset).sum())


def working(db: Database, itemset: Sequence[str]) -> str:
    """
    >>> working(sample("example-3.1"), "bc")
    '0.8 × 0.7 + 0.9 × 0.5 = 1.01'
    """
    products = (" × ".join(number(row[item]) for item in itemset) for row in db if set(itemset) <= row.keys())
    return f"{' + '.join(products)} = {number(support(db, itemset))}"


def tree_nodes(db: Database, min_count: float, change: str = "As given") -> int:
    """The size of the UF-tree after one of `what_if.CHANGES`, with the items and the order that it had before."""
    least = Task(db, query := Query(min_count=min_count)).least_support
    order = by_descending_support(
        {item: each for item, each in zip(db.items, db.item_supports, strict=True) if each >= least}
    )
    steps = build_tree(whole_database(Task(changed(db, change), query)), order)
    return sum(step.is_new for step in steps if isinstance(step, NodeReached))


def tail(chances: Sequence[float], least: int) -> float:
    """P(support ≥ `least`)."""
    return float(distribution.support_distribution(np.asarray(chances, float))[least:].sum())


def of_chances(function: Any) -> Any:
    return lambda chances, *rest: function(np.asarray(chances, float), *rest)


FUNCTIONS = {
    **{each.__name__: each for each in (sample, data, lesson, mine, mine_stream, supports, chances, support, working)},
    **{each.__name__: each for each in (tree_nodes, tail, with_second_decimal, changed, distribution.chernoff_bounds)},
    "caps": lambda db: list(caps(list(db.transaction(0).items()))),
    "masses": of_chances(distribution.support_distribution),
    "probabilistic_support": of_chances(distribution.probabilistic_support),
    "normal_estimate": of_chances(distribution.normal_estimate),
}
