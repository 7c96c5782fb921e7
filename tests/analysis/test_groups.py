import numpy as np
import pytest

import ufim
from tests.analysis.surveys import database, scores, survey
from ufim.analysis.shares import Sums, difference_p_values
from ufim.engine import tiers
from ufim.samples import SAMPLES


@pytest.fixture(autouse=True)
def compiled():
    with tiers.forced(interpreted=False):
        yield


def test_a_row_for_each_itemset_and_group():
    db = SAMPLES["wildlife"].load()
    found = ufim.mine(db, min_support=0.15, min_len=2)
    rows = ufim.compare(db, found, by="site")
    assert len(rows) == 3 * len(found)
    pond = rows.filter("group == 'pond'")
    inside, outside = db.filter("site == 'pond'"), db.filter("site != 'pond'")
    assert pond.to_pandas()["support"].tolist() == pytest.approx(ufim.supports(inside, found) / len(inside))
    assert pond["ratio"] == pytest.approx(pond.support / (ufim.supports(outside, found) / len(outside)))
    assert list(pond.filter("q_value <= 0.05")) == [("mallard", "moorhen")]


def test_clusters_that_cross_groups_follow_the_formula():
    rng = np.random.default_rng(0)
    visits = np.arange(300) // 6
    groups = np.where(rng.random(300) < 0.8, visits % 3, 3)
    chances = scores(rng, (rng.random((50, 1)) < 0.4)[visits])
    expected = []
    for inside in (groups == each for each in range(4)):
        r = (inside - inside.mean()) * (chances[:, 0] - chances.mean())
        d = max(1, (np.bincount(visits, r - r.mean()) ** 2).sum() / ((r - r.mean()) ** 2).sum())
        sides = (Sums(side.sum(), *((chances[side] ** k).sum(axis=0) for k in (1, 2, 3))) for side in (inside, ~inside))
        expected += difference_p_values(*sides, d).tolist()
    rows = ufim.compare(database(chances, team=groups, visit=visits), [["a"]], by="team", cluster="visit")
    assert rows["p_value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "cluster"),
    [({}, None), ({"certain": True, "rate": 0.03}, None), ({"visits": 100}, "visit"), ({"visits": 20}, "visit")],
    ids=str,
)
def test_false_alarms_are_rare(kind, cluster):
    def raises_an_alarm(seed, cluster):
        db = survey(seed, **kind)
        return (ufim.compare(db, ufim.mine(db, min_count=1), by="team", cluster=cluster)["q_value"] <= 0.05).any()

    assert np.mean([raises_an_alarm(seed, cluster) for seed in range(100)]) <= 0.06
    assert not cluster or raises_an_alarm(0, None)


@pytest.mark.parametrize(("rate", "visit"), [(0.3, 1), (0.03, 1), (0.3, 5)])
def test_the_interval_covers_the_true_share(rate, visit):
    rng, visits = np.random.default_rng(0), np.arange(900) // visit
    db = database(scores(rng, (rng.random((900, 400)) < rate)[visits]), team=visits % 3, visit=visits)
    rows = ufim.compare(db, [[name] for name in db.items], by="team", cluster="visit" if visit > 1 else None)
    share = rate * 0.4
    assert 0.93 <= ((rows["support_low"] <= share) & (share <= rows["support_high"])).mean() <= 0.985


@pytest.mark.parametrize(
    ("by", "first", "count"),
    [
        ("hour", "0", 24),
        ("weekday", "Monday", 7),
        ("date", "2025-03-31", 28),
        ("week", "2025-03-31", 4),
        ("month", "2025-03", 2),
        (["site", "week"], "meadow, 2025-03-31", 12),
    ],
)
def test_parts_of_the_time(by, first, count):
    rows = ufim.compare(SAMPLES["wildlife"].load(), [["robin"]], by=by)
    assert (rows["group"][0], len(rows)) == (first, count)


def test_missing_values_are_one_group_but_many_clusters():
    db = database(np.eye(4), shop=[1.0, None, None, np.nan], customer=[None, None, None, None])
    rows = ufim.compare(db, [["a"]], by="shop", cluster="customer")
    assert (rows["group"].tolist(), rows["transactions"].tolist()) == (["1", "(no value)"], [1, 3])


@pytest.mark.parametrize("by", [None, "site", "nothing"])
def test_there_must_be_groups(by):
    with pytest.raises(ufim.UfimError):
        ufim.compare(survey(0), [["a"]], by=by)
