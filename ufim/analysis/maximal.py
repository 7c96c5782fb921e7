"""What maximal itemsets stand for, and how frequent by probability differs from frequent by expected support."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, combinations, islice

import numpy as np

from ufim.analysis.comparisons import compare
from ufim.model.arrays import Floats, Ints, Mask
from ufim.model.distribution import normal_estimate
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.textbook.probabilistic import FrequencyTester

Names = tuple[str, ...]

_OWN_ITEMS_VARIED, _ITEMS_VARIED = 3, 5
_FEWEST_AGREEING, _MOST_DIFFERING = 20, 200


class BorderSide(StrEnum):
    """Where an itemset lies relative to the border between the frequent itemsets and the rest."""

    COVERED = "Frequent: covered"
    MAXIMAL = "Maximal"
    JUST_OUTSIDE = "Just outside the border"
    OUTSIDE = "Infrequent"


def covered_subsets(maximal: Itemsets, names: Names, most: int) -> Itemsets:
    """The longest subsets of an itemset, itself included, with their supports in the result's data."""
    from ufim.engine import supports

    ids = maximal.task.db.ids_of(names)
    subsets = islice(chain.from_iterable(combinations(ids, size) for size in range(len(ids), 0, -1)), most)
    listed = Itemsets.from_pairs(maximal.task, ((subset, 0) for subset in subsets), measure=maximal.measure)
    return replace(listed, expected_support=supports(maximal.task.db, listed)).in_order()


def border_around(maximal: Itemsets, names: Names) -> tuple[Names, dict[Names, BorderSide]]:
    """A small lattice that the border runs through: some items of this itemset, and some that often go with them.

    Returns the itemset's other items, which every node holds too, and the side of each node.
    """
    db = maximal.task.db
    ids = db.ids_of(names)
    fixed = ids[: max(0, len(ids) - _OWN_ITEMS_VARIED)]
    co_occurrences = np.bincount(maximal.item_ids, np.repeat(maximal.count_of(ids), maximal.lengths), len(db.items))
    others = [item for item in np.lexsort((-db.item_supports, -co_occurrences)).tolist() if item not in ids]
    varied = sorted([*ids[len(fixed) :], *others][:_ITEMS_VARIED])
    near = maximal.take(maximal.count_of(fixed) == len(fixed))
    sides: dict[tuple[int, ...], BorderSide] = {}
    for subset in chain.from_iterable(combinations(varied, size) for size in range(not fixed, len(varied) + 1)):
        if len(lengths := near.lengths[near.count_of(subset) == len(subset)]):
            sides[subset] = BorderSide.MAXIMAL if lengths[0] == len(fixed) + len(subset) else BorderSide.COVERED
        else:
            below = (sides.get(smaller, BorderSide.COVERED) for smaller in combinations(subset, len(subset) - 1))
            sides[subset] = (
                BorderSide.JUST_OUTSIDE
                if {BorderSide.COVERED, BorderSide.MAXIMAL}.issuperset(below)
                else BorderSide.OUTSIDE
            )
    return db.names_of(fixed), {db.names_of(subset): side for subset, side in sides.items()}


def estimate_errors(found: Itemsets, progress: Progress = silent) -> Ints:
    """By how much APMFIM's normal estimate misses each itemset's probabilistic support."""
    tester, estimates = FrequencyTester(found.task), []
    for done, names in enumerate(found):
        progress(done / len(found), "Estimating probabilistic supports")
        estimates.append(normal_estimate(tester.chances(names), tester.tau))
    return np.array(estimates, np.int64) - found.probabilistic_support


@dataclass(frozen=True, eq=False)
class DefinitionComparison:
    """An even sample of the itemsets on which the definitions differ, and the rarest of those on which they agree."""

    only_expected: int
    only_probable: int
    both: int
    names: list[Names]
    expected_support: Floats
    deviation: Floats
    probability: Floats
    by_expectation: Mask
    by_probability: Mask


def compare_definitions(by_expectation: Itemsets, by_probability: Itemsets) -> DefinitionComparison:
    """Compare two results on the same data and threshold, mined without and with `min_probability`."""
    from ufim.engine import supports

    task, sides = by_probability.task, compare(by_expectation, by_probability)
    parts = [side[:: 1 + len(side) // (_MOST_DIFFERING + 1)] for side in (sides.only_left, sides.only_right)]
    parts.append(sides.shared[-max(_FEWEST_AGREEING, sum(map(len, parts))) :])
    pairs = [(part.ids(row), part.expected_support[row]) for part in parts for row in range(len(part))]
    shown = Itemsets.from_pairs(task, pairs, measure=by_probability.measure)
    squares = supports(replace(task.db, probabilities=task.db.probabilities**2), shown)
    return DefinitionComparison(
        len(sides.only_left),
        len(sides.only_right),
        len(sides.shared),
        list(shown),
        shown.expected_support,
        np.sqrt(np.maximum(shown.expected_support - squares, 0)),
        shown.frequent_probability,
        shown.positions_in(by_expectation) >= 0,
        shown.positions_in(by_probability) >= 0,
    )
