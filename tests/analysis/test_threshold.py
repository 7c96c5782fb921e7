from hypothesis import given

import ufim
from tests import strategies
from ufim.analysis.threshold import useful_min_count


@given(strategies.transactions.filter(any))
def test_the_starting_threshold_finds_something(rows):
    db = ufim.Database.from_transactions(rows)
    assert len(ufim.mine(db, min_count=useful_min_count(db))) > 0


def test_the_starting_threshold_avoids_a_flood():
    db = ufim.Database.from_transactions([range(60)] * 2 + [[item] for item in range(10)] * 3)
    assert len(ufim.mine(db, min_count=useful_min_count(db))) == 10
