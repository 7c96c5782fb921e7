"""The algorithms that go by expected support, against the oracle."""

from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ufim
from tests import oracle, strategies
from ufim.model.errors import TooManyItemsets
from ufim.model.query import Query
from ufim.model.task import Task
from ufim.textbook import trace
from ufim.textbook.drain import drain
from ufim.textbook.growth import ByName, Growth
from ufim.textbook.projection import insert_path
from ufim.textbook.tree import Tree, transaction_paths

PLAIN = ["uf-growth", "u-apriori", "puf-growth"]
CONSTRAINED = ["acuf-growth", "cbs-checking", "cbs-computing", "u-fps"]
LONG = ufim.Database.from_transactions(
    [[f"i{n:02}" for n in range(60)]], attributes={"price": {f"i{n:02}": n for n in range(60)}}
)


@pytest.mark.parametrize("algorithm", PLAIN)
@given(rows=strategies.transactions, min_count=strategies.min_counts)
def test_plain(algorithm, rows, min_count):
    found = strategies.check_against_oracle(rows, algorithm=algorithm, min_count=min_count)
    assert found.algorithm == algorithm


@pytest.mark.parametrize("algorithm", PLAIN + CONSTRAINED)
@given(rows=strategies.transactions, min_count=strategies.min_counts, attributes=strategies.attributes, data=st.data())
def test_constraints(algorithm, rows, min_count, attributes, data):
    aggregates = ("min", "max") if algorithm == "u-fps" else ("min", "max", "avg", "sum")
    conditions = data.draw(st.just({}) | strategies.conditions(rows))
    strategies.check_against_oracle(
        rows,
        algorithm=algorithm,
        min_count=min_count,
        attributes=attributes,
        constraints=data.draw(strategies.constraints(aggregates, min_size=1)),
        maximal=data.draw(st.booleans()),
        **conditions,
    )


@pytest.mark.parametrize("aggregate", ["min", "max", "avg", "sum"])
@pytest.mark.parametrize("values", [(0, 1, 1, 2, 3), (-3, -2, -1, -1, 0), (-2, -1, 0, 1, 3)])
def test_acuf_growth_on_every_form_and_bound(aggregate, values):
    attributes = {"price": dict(zip("cadbe", values, strict=True))}
    for operator in oracle.COMPARE:
        for bound in range(-4, 5):
            constraints = [(aggregate, "price", operator, bound)]
            rows = [dict.fromkeys("abcde", 1)]
            strategies.check_against_oracle(
                rows, algorithm="acuf-growth", min_count=1, attributes=attributes, constraints=constraints
            )


@pytest.mark.parametrize("algorithm", PLAIN)
@given(rows=strategies.transactions, min_count=strategies.min_counts)
def test_weights(algorithm, rows, min_count):
    weights = [0.5 ** (row % 3) for row in range(len(rows))]
    db = replace(ufim.Database.from_transactions(rows), weights=np.array(weights))
    expected = oracle.mine(rows, min_count=min_count, weights=weights)
    oracle.assert_same(ufim.mine(db, min_count=min_count, algorithm=algorithm), expected)


@given(rows=strategies.transactions, min_count=strategies.min_counts)
def test_mining_a_standing_tree_of_all_items(rows, min_count):
    task = Task(ufim.Database.from_transactions(rows), Query(min_count=min_count))
    tree = Tree()
    for path in transaction_paths(task.db):
        list(insert_path(tree, path, path.cells))
    oracle.assert_same(drain(Growth(task, ByName()).steps_from(tree), task), oracle.mine(rows, min_count=min_count))


@pytest.mark.parametrize("algorithm", PLAIN)
def test_a_long_transaction_is_refused_before_it_is_listed(algorithm):
    with pytest.raises(TooManyItemsets, match="maximal, top or max_len"):
        ufim.mine(LONG, min_count=1, algorithm=algorithm)
    with pytest.raises(ufim.UfimError, match='"auto"'):
        ufim.mine(LONG, min_count=1, maximal=True, algorithm=algorithm)
    assert len(ufim.mine(LONG, min_count=1, max_len=2, algorithm=algorithm)) == 60 + 60 * 59 // 2


@pytest.mark.parametrize("algorithm", ["acuf-growth", "u-fps"])
def test_a_pushed_constraint_makes_a_long_transaction_minable(algorithm):
    assert len(ufim.mine(LONG, min_count=1, where="max(price) < 4", algorithm=algorithm)) == 15
    with pytest.raises(ufim.UfimError, match="more than"):
        ufim.mine(LONG, min_count=1, where="max(price) > 4", algorithm=algorithm)


def test_the_limit_is_on_the_answer():
    db = ufim.Database.from_transactions([list("abcd")])
    assert len(ufim.mine(db, min_count=1, limit=15, algorithm="uf-growth")) == 15
    assert len(ufim.mine(db, min_count=1, limit=1, maximal=True, algorithm="uf-growth")) == 1
    with pytest.raises(TooManyItemsets):
        ufim.mine(db, min_count=1, limit=3, min_len=3, algorithm="uf-growth")


@pytest.mark.parametrize("algorithm", PLAIN)
def test_raising_in_progress_cancels(algorithm):
    def cancel(share, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ufim.mine(LONG, min_count=1, max_len=5, algorithm=algorithm, progress=cancel)


def test_steps_are_immutable_and_the_engine_has_none():
    with pytest.raises(FrozenInstanceError):
        next(trace(LONG, min_count=1)).share = 1
    with pytest.raises(ufim.UfimError, match="uf-growth"):
        trace(LONG, min_count=1, algorithm="auto")


def test_puf_growth_refuses_too_many_candidates_but_not_a_small_limit():
    db = ufim.Database.from_transactions([{f"i{n:02}": 0.5 for n in range(40)}] * 4)
    with pytest.raises(ufim.UfimError, match="candidates"):
        ufim.mine(db, min_count=1, algorithm="puf-growth")
    assert len(ufim.mine(db.over(db.items[:6]), min_count=1, limit=21, algorithm="puf-growth")) == 21
