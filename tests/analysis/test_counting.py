import numpy as np
import pytest
from hypothesis import given

import ufim
from tests import oracle, strategies
from tests.analysis.surveys import database
from ufim.engine import tiers, trie
from ufim.samples import SAMPLES


@given(strategies.transactions, strategies.transactions)
def test_itemsets_are_counted_in_other_data_by_their_names(mined, rows):
    found, db = ufim.mine(ufim.Database.from_transactions(mined), top=20), ufim.Database.from_transactions(rows)
    expected = [[np.prod([float(row.get(name, 0)) for name in names]) for names in found] for row in rows]
    assert found.transform(db).toarray() == pytest.approx(np.reshape(expected, (len(rows), len(found))))
    totals = [float(sum(oracle.chances(rows, names))) for names in found]
    assert ufim.supports(db, found).tolist() == pytest.approx(totals)
    assert ufim.supports(db, list(found)).tolist() == pytest.approx(totals)


def test_features_keep_the_order_of_a_result_that_takes_several_chunks(monkeypatch):
    monkeypatch.setattr(trie, "_MAX_NODES", 50)
    db = SAMPLES["wildlife"].load()
    with tiers.forced(interpreted=False):
        found = ufim.mine(db, min_count=1, min_len=2)
        found = found[np.r_[0, np.arange(len(found))[::-1]]]
        matrix = found.transform(db)
    assert matrix.sum(axis=0) == pytest.approx(found.expected_support)
    assert matrix.has_canonical_format and matrix.indices.dtype == np.int32


def test_one_weak_item_makes_a_transactions_part_weak():
    db = ufim.Database.from_transactions([{"a": 1, "b": 0.2}, {"a": 0.5, "b": 0.6}])
    assert ufim.weak_share(db, [["a"], ["a", "b"]]).tolist() == pytest.approx([0, 0.4])


@pytest.mark.parametrize("itemsets", ["a", ["a", "b"], [[]], 3, [None]])
def test_an_itemset_is_a_list_of_names(itemsets):
    with pytest.raises(ufim.UfimError, match="list of names"):
        ufim.supports(ufim.Database.from_transactions([["a", "b"]]), itemsets)


def test_items_that_exclude_each_other_meet_nowhere():
    plain = database(np.array([[0.5, 0.5, 1], [0.3, 0.6, 1], [0, 0, 1], [0, 0, 0]]), site=[1, 1, 2, 2])
    db = plain.with_exclusive([["a", "b"]])
    found = ufim.mine(plain, min_count=0.1, min_len=2)
    clash = found.containing("ab")
    supports = found.expected_support * ~clash
    assert ufim.supports(db, found) == pytest.approx(supports)
    assert found.transform(db).sum(axis=0) == pytest.approx(supports)
    assert ufim.compare(db, found, by="site").expected_support[::2] == pytest.approx(supports)
    assert np.isnan(ufim.significance(db, found)["p_value"]).tolist() == clash.tolist()
    assert not ufim.summarise(db, found).containing("ab").any()
    assert not ufim.rules(db, found, min_confidence=0, min_improvement=-1).containing("ab").any()
    assert db.calibrate([0.1, 0.3], [0, 1]).transaction(0) == {"a": 0.5, "b": 0.5, "c": 1}
