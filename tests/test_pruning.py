"""The analyses behind the Constraints page."""

from collections import Counter
from dataclasses import replace

import pytest

import ufim
from ufim.analysis.bounds import bound_stops, centred, sweep
from ufim.analysis.constraint_classes import class_story
from ufim.analysis.pruning import Fate, trials, visits
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.samples import SAMPLES

DB = SAMPLES["example-4.1"].load()
TASK = Task(DB, Query(**SAMPLES["example-4.1"].keywords))
FORMS = [Constraint(aggregate, "Price", operator, 0) for aggregate in AGGREGATES for operator in OPERATORS]


@pytest.mark.parametrize("constraint", FORMS, ids=str)
def test_the_sweep_agrees_with_mining_at_each_bound(constraint):
    bounds, counts = sweep(ufim.mine(DB, min_count=1, algorithm="uf-growth"), constraint)
    wheres = [str(replace(constraint, bound=bound)) for bound in bounds]
    assert counts.tolist() == [len(ufim.mine(DB, min_count=1, where=each, algorithm="uf-growth")) for each in wheres]


@pytest.mark.parametrize("constraint", FORMS, ids=str)
def test_the_story_names_the_direction_of_the_order(constraint):
    values = DB.attributes["Price"][constraint.order(DB.attributes)]
    assert class_story(constraint, DB.attributes).direction == ("rising" if values[0] < values[-1] else "falling")


def test_bounds_come_from_the_attribute_s_range():
    stops = bound_stops(DB, "avg", "Price")
    assert (stops[0], stops[-1]) == (9, 84) and {12, 30, 45, 72} <= set(stops)
    assert 30 <= centred(DB, Constraint("avg", "Price", "<=", 0)).bound <= 45


def test_every_itemset_has_a_fate():
    fates = {"".join(names): visit.fate for names, visit in visits(TASK, "acuf-growth").items()}
    assert [fates[name] for name in ("abd", "f", "c", "ac")] == [
        Fate.KEPT,
        Fate.INFREQUENT,
        Fate.INVALID,
        Fate.UNVISITED,
    ]
    assert Counter(fates.values()) == {Fate.KEPT: 7, Fate.INFREQUENT: 1, Fate.INVALID: 2, Fate.UNVISITED: 53}
    assert visits(TASK, "uf-growth")["a", "c"].fate == Fate.INVALID


def test_all_strategies_give_one_answer():
    results = trials(TASK)
    assert len(results) == 5 and {tuple(trial.found) for trial in results} == {tuple(results[0].found)}
