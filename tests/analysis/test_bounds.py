from dataclasses import replace

import pytest

import ufim
from ufim.analysis.bounds import slider_bounds, sweep, with_median_bound
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.samples import SAMPLES

DB = SAMPLES["example-4.1"].load()
FORMS = [Constraint(aggregate, "Price", operator, 0) for aggregate in AGGREGATES for operator in OPERATORS]


@pytest.mark.parametrize("constraint", FORMS, ids=str)
def test_the_sweep_agrees_with_mining_at_each_bound(constraint):
    bounds, counts = sweep(ufim.mine(DB, min_count=1, algorithm="uf-growth"), constraint)
    wheres = [str(replace(constraint, bound=bound)) for bound in bounds]
    assert counts.tolist() == [len(ufim.mine(DB, min_count=1, where=each, algorithm="uf-growth")) for each in wheres]


def test_bounds_come_from_the_attribute_s_range():
    stops = slider_bounds(DB, "avg", "Price")
    assert (stops[0], stops[-1]) == (9, 84) and {12, 30, 45, 72} <= set(stops)
    assert 30 <= with_median_bound(DB, Constraint("avg", "Price", "<=", 0)).bound <= 45
