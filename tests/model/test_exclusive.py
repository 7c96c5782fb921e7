import numpy as np
import polars as pl
import pytest

import ufim
from ufim.analysis.worlds import possible_worlds
from ufim.formats import Ambiguous

make = ufim.Database.from_transactions
SOFTMAX = b"cat,dog,fox\n0.5,0.25,0.25\n0.34,0.33,0.34\n"
ROWS = [{"cat": 0.6, "dog": 0.4, "day": 0.9, "night": 0.1, "rain": 0.5}] * 4
HEADS = {"head": {"cat": "animal", "dog": "animal", "day": "time", "night": "time"}}


def test_the_refusal_of_softmax_rows_offers_one_group():
    with pytest.raises(Ambiguous) as refusal:
        ufim.read(SOFTMAX)
    one_group, independent = (ufim.read(SOFTMAX, **choice.options) for choice in refusal.value.choices)
    assert len(ufim.mine(one_group, min_count=0.01)) == 3
    assert len(ufim.mine(independent, min_count=0.01)) == 7
    assert ufim.read(SOFTMAX, **one_group.options).exclusive == one_group.exclusive


@pytest.mark.parametrize("exclusive", ["head", [["dog", "cat"], ("day", "night")]])
def test_every_way_in_takes_the_groups(exclusive):
    frame, given = pl.DataFrame(ROWS), {"attributes": HEADS, "exclusive": exclusive}
    databases = [
        make(ROWS, **given),
        ufim.Database.from_frame(frame, **given),
        ufim.Database.from_matrix(frame.to_numpy(), frame.columns, **given),
        ufim.read(frame.write_csv().encode(), **given),
    ]
    results = [ufim.mine(db, min_count=0.01) for db in databases]
    results.append(ufim.mine(make(ROWS, attributes=HEADS), min_count=0.01, exclusive=exclusive))
    assert [len(each) for each in results] == [3 * 3 * 2 - 1] * 5


def test_explanations_and_rules_know_the_groups():
    db = make(ROWS, attributes=HEADS, exclusive="head")
    why = ufim.explain(db, ["cat", "dog", "day"], min_count=0.1)
    assert why.sentence == "{cat, day, dog} never occurs: cat and dog are in one exclusive group."
    assert (why.expected_support, why.distribution.tolist(), why.in_result) == (0, [1], False)
    assert ufim.explain(db, ["cat", "day"], min_count=0.1).expected_support == pytest.approx(4 * 0.54)
    rules = ufim.rules(db, ufim.mine(db, min_count=0.1), min_confidence=0.01).to_pandas()
    assert len(rules) and not any(
        {"cat", "dog"} <= each for each in map(frozenset.union, rules.antecedents, rules.consequents)
    )


def test_groups_survive_cutting_and_joining():
    db = make(ROWS, attributes=HEADS, exclusive="head")
    assert ufim.Database.concat(list(db.batches(size=3))).over(("cat", "dog")).exclusive == db.exclusive
    parts = [make([row], exclusive="all") for row in ({"a": 0.5, "b": 0.5}, {"b": 0.5, "c": 0.5})]
    assert ufim.Database.concat(parts).exclusive == (("a", "b", "c"),)
    with pytest.raises(ufim.UfimError, match="add up to 2"):
        ufim.Database.concat([parts[0], make([["a", "b"]])])


@pytest.mark.parametrize(
    ("exclusive", "message"),
    [
        ([["cat", "day"]], '"t1".* add up to 1.5, which is over 1: "day" 0.9, "cat" 0.6'),
        ([["cat", "dog"], ["dog", "night"]], '"dog" is in two'),
        (["cat", "dog"], "a list of groups"),
        (3, "a list of groups"),
        ("heads", 'Did you mean "head"'),
    ],
)
def test_wrong_groups_are_refused(exclusive, message):
    with pytest.raises(ufim.UfimError, match=message):
        make(ROWS, attributes=HEADS, exclusive=exclusive)


def test_a_name_that_the_data_lacks_is_noted():
    assert make(ROWS, exclusive=[["cat", "dgo"]]).notes[-1] == 'In exclusive=, but not in the data: "dgo".'


def test_many_classes_never_pair_up():
    scores = np.random.default_rng(0).dirichlet(np.ones(40), (2, 30))
    groups = [range(40), range(40, 80)]
    found = ufim.mine(ufim.Database.from_matrix(np.hstack(scores), exclusive=groups), min_count=1e-30)
    assert len(found) == 41 * 41 - 1


def test_no_possible_world_has_two_of_a_group():
    db = make([{"cat": 0.5, "dog": 0.3, "day": 0.5}], exclusive=[["cat", "dog"]])
    _, chances, supports = possible_worlds(db, ["cat", "dog"])
    assert (chances.sum(), chances @ supports) == pytest.approx((1, 0))
