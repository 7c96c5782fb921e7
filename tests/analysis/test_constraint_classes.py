import pytest

from ufim.analysis.constraint_classes import describe_class
from ufim.model.constraints import AGGREGATES, OPERATORS, Constraint
from ufim.samples import SAMPLES

DB = SAMPLES["example-4.1"].load()
FORMS = [Constraint(aggregate, "Price", operator, 0) for aggregate in AGGREGATES for operator in OPERATORS]


@pytest.mark.parametrize("constraint", FORMS, ids=str)
def test_the_description_names_the_direction_of_the_order(constraint):
    values = DB.attributes["Price"][constraint.order(DB.attributes)]
    assert describe_class(constraint, DB.attributes).direction == ("rising" if values[0] < values[-1] else "falling")
