import pytest

from ufim.analysis.constraint_classes import describe_class
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.model.where import parse_where
from ufim.samples import SAMPLES

DB = SAMPLES["example-4.1"].load()
FORMS = [Constraint(aggregate, "Price", operator, 0) for aggregate in AGGREGATES for operator in OPERATORS]


@pytest.mark.parametrize("constraint", FORMS, ids=str)
def test_the_description_names_the_direction_of_the_order(constraint):
    values = DB.attributes["Price"][constraint.order(DB.attributes)]
    assert describe_class(constraint, DB.attributes).direction == ("rising" if values[0] < values[-1] else "falling")


@pytest.mark.parametrize(
    ("example", "where", "label"),
    [
        ("4.4", "sum(Rainfall) >= 100", "monotone (in the thesis, convertible monotone)"),
        ("4.4", "sum(Rainfall) <= 100", "anti-monotone (in the thesis, convertible anti-monotone)"),
        ("4.5", "sum(Diving) >= -200", "anti-monotone (in the thesis, convertible anti-monotone)"),
        ("4.3", "avg(Temperature) >= -10", "convertible anti-monotone"),
        ("4.3", "sum(Temperature) >= -10", "neither monotone nor anti-monotone"),
    ],
)
def test_the_usual_class_comes_first(example, where, label):
    attributes = SAMPLES[f"example-{example}"].load().attributes
    constraint = parse_where(where, attributes)
    assert describe_class(constraint, attributes).label == label
