"""Which itemsets are more frequent than chance. docs/statistics.md gives the method."""

from dataclasses import replace
from math import comb

import numpy as np

from ufim.analysis.counting import Given, can_occur, counted_in
from ufim.analysis.grouping import Columns, Grouping, check_unweighted, clusters_of, group_by, interval_width
from ufim.analysis.p_values import FALSE_DISCOVERY_RATE, q_values
from ufim.model.arrays import Floats, Ints
from ufim.model.database import Database
from ufim.model.itemsets import Itemsets
from ufim.model.progress import Progress, silent
from ufim.model.tolerances import least_reaching
from ufim.model.words import counted

LONGEST_TESTED = 8
COLUMNS = ("chance_support", "lift", "lift_low", "lift_high", "p_value", "q_value")

_MANY_CLUSTERS = 30
_OPENING = "Chance here means"


def significance(
    db: Database, found: Given, *, within: Columns = None, cluster: Columns = None, progress: Progress = silent
) -> Itemsets:
    """The itemsets with the columns `chance_support`, `lift`, `lift_low`, `lift_high`, `p_value` and `q_value`.

    An itemset is tested in every way that it splits in two, and counts by its weakest split. Single items, and
    itemsets of more than 8, get no values. The result's last note says what chance means.

    Args:
        within: Columns of `db.info`, or hour, weekday, date, week or month. Chance pairs items at random only among
            transactions that agree in these.
        cluster: The same kind of names. Transactions that agree in these are not independent of each other.

    >>> db = Database.from_transactions([["a", "b"]] * 20 + [["c"]] * 20)
    >>> significance(db, [["a", "b"]])["lift"].tolist()
    [2.0]
    """
    from ufim.engine import against_chance

    result = counted_in(db, found, progress)
    check_unweighted(db)
    strata, clusters = group_by(db, within), clusters_of(db, cluster)
    is_tested = (result.lengths >= 2) & (result.lengths <= LONGEST_TESTED) & can_occur(db, result)
    tested = result.take(is_tested)
    chance, p_value, variance = against_chance(
        result.task.db, tested, strata.codes, clusters.codes if clusters else None, progress
    )
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        lift = tested.expected_support / chance
        error = np.sqrt(variance) / tested.expected_support
        reach = np.exp(interval_width(len(clusters.sizes) if clusters else len(db)) * error)
    if clusters and len(clusters.sizes) < _MANY_CLUSTERS:
        p_value = _for_few_clusters(p_value, len(clusters.sizes))
    hypotheses = _hypotheses(tested.lengths, _frequent_items(db, result, found))
    columns = np.full((len(COLUMNS), len(result)), np.nan)
    columns[:, is_tested] = chance, lift, lift / reach, lift * reach, p_value, q_values(p_value, hypotheses)
    notes = (*(note for note in result.notes if not note.startswith(_OPENING)), _meaning(strata, clusters))
    return replace(result.with_columns(**dict(zip(COLUMNS, columns, strict=True))), notes=notes)


def directions(tested: Itemsets) -> Ints:
    """For tested pairs: 1 if more than chance, −1 if less, and else 0.

    Less is judged from the lift's interval, at the same false discovery rate among these pairs.
    """
    from scipy.special import ndtr

    with np.errstate(divide="ignore", invalid="ignore"):
        errors = np.log(tested["lift_high"] / tested["lift"]) / interval_width(np.inf)
        p_values = np.nan_to_num(ndtr(np.log(tested["lift"]) / errors), nan=1)
    is_less = q_values(p_values) <= FALSE_DISCOVERY_RATE
    return np.where(tested["q_value"] <= FALSE_DISCOVERY_RATE, 1, -is_less.astype(np.int64))


def _for_few_clusters(p_values: Floats, clusters: int) -> Floats:
    """The design effect is then a rough estimate itself, which Student's t allows for."""
    from scipy.special import ndtri, stdtr

    return np.maximum(p_values, stdtr(clusters - 1, ndtri(p_values.clip(np.finfo(float).tiny))))


def _frequent_items(db: Database, result: Itemsets, given: Given) -> int:
    """How many items the itemsets were chosen from."""
    least = float(result.expected_support.min(initial=np.inf))
    if isinstance(given, Itemsets) and given.task.min_count:
        least = min(least, given.task.min_count * len(db) / (given.task.db.total_weight or 1))
    is_frequent = (db.item_supports >= least_reaching(least)) & (db.item_supports > 0)
    return max(int(is_frequent.sum()), len(np.unique(result.item_ids)))


def _hypotheses(lengths: Ints, items: int) -> Floats:
    """Each length gets an equal part of the false discovery rate, so that the many long itemsets do not drown pairs."""
    possible = np.array([float(comb(items, length)) for length in range(LONGEST_TESTED + 1)])
    return possible[lengths] * len(np.unique(lengths))


def _meaning(strata: Grouping, clusters: Grouping | None) -> str:
    if strata.columns:
        sentence = f"that items meet at random among transactions of the same {strata.title}."
        if alone := int((strata.sizes == 1).sum()):
            sentence += f" That leaves {counted(alone, 'transaction')} with no other to compare with."
    else:
        sentence = (
            "that items meet at random among all transactions, so sharing a place or a time is enough to beat it."
        )
    if clusters:
        independent = f"The independent units are {counted(len(clusters.sizes), 'cluster')}, by {clusters.title}."
    else:
        independent = "Each transaction counts as independent."
    return f"{_OPENING} {sentence} {independent}"
